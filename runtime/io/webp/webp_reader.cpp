#include <libexif/exif-utils.h>

#include <memory>

#include "codecs.h"
#include "exif.h"
#include "not_kept.h"
#include "text.h"
#include "webp/webp_api.h"
#include "xmp.h"

namespace bromide::io {
namespace {

using Container = std::unique_ptr<WebPDemuxer, decltype(WebpApi::WebPDemuxDelete)>;

[[noreturn]] void refuse_as_damaged(const std::string& part) {
    throw Error(ErrorCode::file_format, "the WebP's " + part + " is damaged");
}

/// A file opens with "RIFF" and the count of the bytes after these eight.
std::size_t stated_size(ByteSource& source) {
    constexpr std::size_t header_size = 8;
    const Bytes header = as_bytes(source.peek(header_size));
    return header_size + exif_get_long(&header[4], EXIF_BYTE_ORDER_INTEL);
}

/// Borrows the bytes.
Container open_container(std::string_view file) {
    const WebPData data{reinterpret_cast<const uint8_t*>(file.data()), file.size()};
    Container container(webp().WebPDemuxInternal(&data, 0, nullptr, WEBP_DEMUX_ABI_VERSION),
                        webp().WebPDemuxDelete);
    if (!container) {
        refuse_as_damaged("header");
    }
    return container;
}

/// Empty if the file has none.
std::string_view chunk_named(const Container& container, const char* name) {
    WebPChunkIterator found{};
    if (webp().WebPDemuxGetChunk(container.get(), name, 1, &found) == 0) {
        return {};
    }
    return {reinterpret_cast<const char*>(found.chunk.bytes), found.chunk.size};
}

Metadata metadata_of(const Container& container) {
    Metadata metadata;
    metadata.icc_profile = as_bytes(chunk_named(container, "ICCP"));
    metadata.exif = without_exif_prefix(as_bytes(chunk_named(container, "EXIF")));
    const std::string_view xmp = chunk_named(container, "XMP ");
    metadata.xmp = xmp.substr(starts_with(xmp, jpeg_xmp_prefix) ? jpeg_xmp_prefix.size() : 0);
    if (!chunk_named(container, "C2PA").empty()) {
        note_not_kept(content_credentials, metadata);
    }
    return metadata;
}

/// Decodes the frame into its place, which libwebp has checked to lie on the canvas. Says whether it is
/// lossy.
bool decode_frame(const WebPIterator& frame, Image<uint8_t>& canvas, int threads) {
    WebPDecoderConfig config;
    if (webp().WebPInitDecoderConfigInternal(&config, WEBP_DECODER_ABI_VERSION) == 0) {
        throw Error(ErrorCode::unavailable, "the WebP library does not match this build of Bromide");
    }
    config.options.use_threads = (threads > 0 ? threads : host_threads()) > 1 ? 1 : 0;
    config.output.colorspace = canvas.channels() == 4 ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    WebPRGBABuffer& target = config.output.u.RGBA;
    target.rgba = &canvas(frame.x_offset, frame.y_offset);
    target.stride = static_cast<int>(canvas.row_stride());
    target.size = canvas.data() + canvas.height() * canvas.row_stride() - target.rgba;

    const VP8StatusCode status = webp().WebPDecode(frame.fragment.bytes, frame.fragment.size, &config);
    if (status == VP8_STATUS_OUT_OF_MEMORY) {
        throw std::bad_alloc();
    }
    if (status != VP8_STATUS_OK) {
        refuse_as_damaged("pixel data");
    }
    constexpr int lossless_format = 2;
    return config.input.format != lossless_format;
}

}  // namespace

Photo read_webp(ByteSource& source, const LoadOptions& options) {
    const std::size_t size = stated_size(source);
    const std::string_view bytes = source.peek(size + most_trailer_bytes);
    if (bytes.size() < size) {
        source.refuse_as_incomplete();
    }
    const Container container = open_container(bytes.substr(0, size));
    const auto width = static_cast<int>(webp().WebPDemuxGetI(container.get(), WEBP_FF_CANVAS_WIDTH));
    const auto height = static_cast<int>(webp().WebPDemuxGetI(container.get(), WEBP_FF_CANVAS_HEIGHT));
    check_pixel_limit(width, height, options);
    WebPIterator frame{};
    if (webp().WebPDemuxGetFrame(container.get(), 1, &frame) == 0) {
        refuse_as_damaged("header");
    }

    Photo photo;
    photo.metadata = metadata_of(container);
    note_trailer(bytes.substr(size), FurtherPictures::none, photo.metadata);
    if (frame.num_frames > 1) {
        photo.warnings.emplace_back("only the first picture of the animation was read");
    }
    // As in a browser, the canvas is transparent where an animation's first frame does not cover it.
    const bool covers_canvas = frame.width == width && frame.height == height;
    Image<uint8_t> canvas =
        covers_canvas ? Image<uint8_t>(width, height, frame.has_alpha != 0 ? 4 : 3, Device(), uninitialized)
                      : Image<uint8_t>(width, height, 4);
    photo.metadata.is_lossy = decode_frame(frame, canvas, options.threads);
    photo.pixels = std::move(canvas);
    return photo;
}

}  // namespace bromide::io
