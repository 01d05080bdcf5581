#include <algorithm>
#include <cmath>
#include <memory>

#include "codecs.h"
#include "colour_space.h"
#include "converted_rows.h"
#include "lcms.h"
#include "text.h"
#include "webp/webp_api.h"

namespace bromide::io {
namespace {

std::string size_in_words(ConstPixelView pixels) {
    return std::to_string(pixels.width()) + " x " + std::to_string(pixels.height()) + " pixels";
}

/// WebP stores grey as RGB, which a grey profile cannot describe. So that gives way to an RGB profile with
/// the same tone curve.
Bytes as_rgb_profile(const Bytes& icc) {
    const Profile profile = open_usable_profile(icc);
    if (!is_grey(profile)) {
        return icc;
    }
    const Colorimeter colorimeter(profile);
    std::array<cmsUInt16Number, 256> light{};
    for (std::size_t level = 0; level < light.size(); ++level) {
        const float grey = static_cast<float>(level) / 255;
        const double luminance = std::clamp(colorimeter.measure({grey, grey, grey}).Y, 0.0, 1.0);
        light[level] = static_cast<cmsUInt16Number>(std::lround(65535 * luminance));
    }
    const ToneCurve curve = own_curve(cmsBuildTabulatedToneCurve16(nullptr, light.size(), light.data()));
    return serialise(curve_profile(curve, srgb_chromaticities, false));
}

/// Most files state a screen's density by habit, and EXIF has a density of its own.
bool loses_density(const Metadata& metadata) {
    constexpr double densest_screen = 97;
    const std::optional<PixelDensity>& density = metadata.density;
    return density && metadata.exif.empty() &&
           (density->x != density->y || (density->per_inch && density->x > densest_screen));
}

void fit_to_webp(OutgoingPhoto& photo) {
    Metadata& metadata = photo.metadata;
    Warnings& warnings = photo.warnings;
    photo.turn_upright();  // Browsers ignore a WebP's orientation.
    if (!photo.has_8_bit_samples()) {
        warnings.emplace_back("WebP holds 8 bits a sample, so the depth was reduced");
    }
    if (relies_on_cicp(metadata)) {
        warnings.emplace_back("WebP cannot hold the cICP colour space, so the colours will look wrong");
    } else {
        metadata.icc_profile = effective_icc_profile(metadata, false);
    }
    metadata.icc_profile = as_rgb_profile(metadata.icc_profile);

    std::vector<std::string> dropped;
    for (const auto& [is_lost, name] : {std::pair{!metadata.iptc.empty(), "IPTC"},
                                        {!metadata.comments.empty(), "comments"},
                                        {!metadata.png_text_chunks.empty(), "PNG's texts"},
                                        {loses_density(metadata), "the pixel density"}}) {
        if (is_lost) {
            dropped.emplace_back(name);
        }
    }
    if (!dropped.empty()) {
        warnings.push_back("what WebP cannot hold was dropped: " + listed(dropped, "and"));
    }
}

/// The efforts are low. On a photo, libwebp's default takes twice the time for a lossy file that is no
/// smaller, and over four times the time to take a tenth off a lossless one.
WebPConfig settings_for(const OutgoingPhoto& photo) {
    const bool lossy = photo.metadata.is_lossy;
    const auto quality_or_effort = static_cast<float>(lossy ? photo.options.quality : 0);
    WebPConfig config;
    if (webp().WebPConfigInitInternal(&config, WEBP_PRESET_DEFAULT, quality_or_effort,
                                      WEBP_ENCODER_ABI_VERSION) == 0) {
        throw Error(ErrorCode::unavailable, "the WebP library does not match this build of Bromide");
    }
    config.lossless = lossy ? 0 : 1;
    config.exact = config.lossless;  // This keeps the colours of transparent pixels.
    config.method = lossy ? 2 : 0;
    const int threads = photo.options.threads > 0 ? photo.options.threads : host_threads();
    config.thread_level = threads > 1 ? 1 : 0;  // libwebp starts one more thread at most.
    return config;
}

/// Makes a file with no metadata.
class PixelEncoder {
public:
    PixelEncoder() { webp().WebPPictureInitInternal(&picture_, WEBP_ENCODER_ABI_VERSION); }
    PixelEncoder(const PixelEncoder&) = delete;
    PixelEncoder& operator=(const PixelEncoder&) = delete;
    ~PixelEncoder() {
        webp().WebPPictureFree(&picture_);
        webp().WebPMemoryWriterClear(&file_);
    }

    /// The bytes last as long as the encoder.
    WebPData encode(const OutgoingPhoto& photo) {
        WebPConfig config = settings_for(photo);
        WebPEncodingError error = attempt(photo, config);
        if (error == VP8_ENC_ERROR_PARTITION0_OVERFLOW) {
            // A lossy file has 512 KiB for the modes of all its blocks. These settings spend least on them.
            config.segments = 1;
            config.partition_limit = 100;
            error = attempt(photo, config);
        }
        switch (error) {
            case VP8_ENC_OK:
                return {file_.mem, file_.size};
            case VP8_ENC_ERROR_OUT_OF_MEMORY:
            case VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY:
            case VP8_ENC_ERROR_BAD_WRITE:
                throw std::bad_alloc();
            case VP8_ENC_ERROR_PARTITION0_OVERFLOW:
            case VP8_ENC_ERROR_PARTITION_OVERFLOW:
            case VP8_ENC_ERROR_FILE_TOO_BIG:
                throw Error(ErrorCode::too_large,
                            size_in_words(photo.pixels()) + " with this much detail is too large for WebP");
            default:
                throw Error(ErrorCode::file_format,
                            "cannot encode the WebP: libwebp gives error " + std::to_string(error));
        }
    }

private:
    WebPEncodingError attempt(const OutgoingPhoto& photo, const WebPConfig& config) {
        const ConstPixelView pixels = photo.pixels();
        webp().WebPMemoryWriterClear(&file_);
        picture_.writer = webp().WebPMemoryWrite;
        picture_.custom_ptr = &file_;
        picture_.use_argb = 1;
        picture_.width = pixels.width();
        picture_.height = pixels.height();
        if (webp().WebPPictureAlloc(&picture_) == 0) {
            return VP8_ENC_ERROR_OUT_OF_MEMORY;
        }
        // libwebp's ARGB is a 32-bit word, and Bromide runs only on little-endian processors.
        const PixelFormat bgra{SampleType::uint8, Channels::bgr, AlphaKind::straight};
        const Strides strides = Strides::interleaved(bgra, std::ptrdiff_t{4} * picture_.argb_stride);
        convert_on_threads(pixels, {picture_.argb, pixels.width(), pixels.height(), bgra, strides},
                           photo.options.threads);
        return webp().WebPEncode(&config, &picture_) != 0 ? VP8_ENC_OK : picture_.error_code;
    }

    WebPPicture picture_{};
    WebPMemoryWriter file_{};
};

void check(WebPMuxError error) {
    if (error == WEBP_MUX_MEMORY_ERROR) {
        throw std::bad_alloc();
    }
    if (error != WEBP_MUX_OK) {
        throw Error(ErrorCode::file_format,
                    "cannot add the metadata to the WebP: libwebp gives error " + std::to_string(error));
    }
}

void write_with_metadata(const WebPData& bare_file, const Metadata& metadata, ByteSink& sink) {
    const std::unique_ptr<WebPMux, decltype(WebpApi::WebPMuxDelete)> container(
        webp().WebPMuxCreateInternal(&bare_file, 0, WEBP_MUX_ABI_VERSION), webp().WebPMuxDelete);
    check(container ? WEBP_MUX_OK : WEBP_MUX_MEMORY_ERROR);
    for (const auto& [name, block] : {std::pair{"ICCP", as_text(metadata.icc_profile)},
                                      {"EXIF", as_text(metadata.exif)},
                                      {"XMP ", metadata.xmp}}) {
        if (!block.empty()) {
            const WebPData data{reinterpret_cast<const uint8_t*>(block.data()), block.size()};
            check(webp().WebPMuxSetChunk(container.get(), name, &data, 0));
        }
    }
    WebPData file{};
    check(webp().WebPMuxAssemble(container.get(), &file));
    const std::unique_ptr<void, decltype(WebpApi::WebPFree)> owner(const_cast<uint8_t*>(file.bytes),
                                                                   webp().WebPFree);
    sink.write(file.bytes, file.size);
}

}  // namespace

void write_webp(ByteSink& sink, OutgoingPhoto& photo) {
    if (const ConstPixelView pixels = photo.pixels();
        std::max(pixels.width(), pixels.height()) > WEBP_MAX_DIMENSION) {
        throw Error(ErrorCode::too_large, size_in_words(pixels) + " is over WebP's limit of 16383 a side");
    }
    fit_to_webp(photo);
    PixelEncoder encoder;
    write_with_metadata(encoder.encode(photo), photo.metadata, sink);
}

}  // namespace bromide::io
