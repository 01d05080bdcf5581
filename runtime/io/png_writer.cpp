#include <algorithm>
#include <cmath>

#include "codecs.h"
#include "png_bands.h"
#include "png_session.h"
#include "png_text.h"
#include "text.h"

namespace bromide::io {
namespace {

/// The profile with the length that PNG asks for, or nothing if it cannot describe these pixels. From 1.6.47
/// libpng leaves that to its caller.
Bytes profile_for_png(Bytes profile, int channels) {
    const auto says = [&](std::size_t at, std::string_view word) {
        return std::equal(word.begin(), word.end(), profile.data() + at);
    };
    constexpr std::size_t least_size = 132;
    if (profile.size() < least_size || !says(36, "acsp") || !says(16, channels < 3 ? "GRAY" : "RGB ")) {
        return {};
    }
    const png_uint_32 size = png_get_uint_32(profile.data());
    if (size < least_size || size > profile.size()) {
        return {};
    }
    const bool is_version_4 = profile[8] >= 4;
    profile.resize(size);
    profile.resize(is_version_4 ? (profile.size() + 3) / 4 * 4 : size);
    png_save_uint_32(profile.data(), static_cast<png_uint_32>(profile.size()));
    return profile;
}

/// Warns of a block that PNG readers, Bromide's among them, would pass over.
bool is_readable(const Bytes& block, const std::string& name, Warnings& warnings) {
    // Compression makes noise a little larger, and the limit holds for the chunk as well as for its contents.
    constexpr std::size_t room_to_grow = 10'000;
    const bool fits = block.size() + room_to_grow <= most_png_chunk_bytes;
    if (!fits) {
        warnings.push_back("the " + name + " takes " + in_megabytes(block.size()) +
                           ", but PNG readers stop at about " + in_megabytes(most_png_chunk_bytes) +
                           ", so it was dropped");
    }
    return fits;
}

/// The chunks that libpng writes without looking inside them.
std::vector<PngChunk> unparsed_chunks(const Metadata& metadata, Warnings& warnings) {
    std::vector<PngChunk> chunks = metadata.png_colour_chunks;
    const auto add = [&](PngChunk chunk, const std::string& name) {
        if (is_readable(chunk.data, name, warnings)) {
            chunks.push_back(std::move(chunk));
        }
    };
    if (!metadata.exif.empty()) {
        add({"eXIf", metadata.exif}, "EXIF");
    }
    if (!metadata.xmp.empty()) {
        add(xmp_text_chunk(metadata.xmp), "XMP");
    }
    if (!metadata.iptc.empty()) {
        add(iptc_text_chunk(metadata.iptc), "IPTC");
    }
    for (const PngChunk& text : metadata.png_text_chunks) {
        add(text, "text \"" + plain_ascii(keyword_of(text)) + '"');
    }
    bool has_binary_comment = false;
    for (const std::string& comment : metadata.comments) {
        if (std::optional<PngChunk> text = comment_text_chunk(comment)) {
            add(std::move(*text), "comment");
        } else {
            has_binary_comment = true;
        }
    }
    if (has_binary_comment) {
        warnings.emplace_back("PNG cannot hold a comment that is binary data, so it was dropped");
    }
    return chunks;
}

class PngWriter final : PngSession {
public:
    explicit PngWriter(ByteSink& sink)
        : PngSession(png_create_write_struct, "cannot encode the PNG"), sink_(sink) {}
    ~PngWriter() { png_destroy_write_struct(&png_, &info_); }

    void write(ConstPixelView pixels, const PixelFormat& format, const Metadata& metadata, int threads,
               Warnings& warnings) {
        const bool has_profile =
            !metadata.icc_profile.empty() && is_readable(metadata.icc_profile, "colour profile", warnings);
        const Bytes profile =
            has_profile ? profile_for_png(metadata.icc_profile, format.channel_count()) : Bytes();
        const std::vector<PngChunk> chunks = unparsed_chunks(metadata, warnings);
        guarded([&] {
            configure(pixels.width(), pixels.height(), format);
            write_header(profile, metadata.density);
            for (const PngChunk& chunk : chunks) {
                write_chunk(chunk.name, chunk.data);
            }
        });
        deflate_png_rows(pixels, format, threads,
                         [&](const Bytes& piece) { guarded([&] { write_chunk("IDAT", piece); }); });
        const Bytes nothing;
        guarded([&] { write_chunk("IEND", nothing); });
        if (has_profile && png_get_valid(png_, info_, PNG_INFO_iCCP) == 0) {
            warnings.emplace_back("the colour profile is not valid for this PNG, and was dropped");
        }
    }

private:
    static void on_write(png_structp png, png_bytep bytes, std::size_t count) {
        auto& writer = *static_cast<PngWriter*>(png_get_io_ptr(png));
        writer.in_callback([&] { writer.sink_.write(bytes, count); });
    }

    void configure(int width, int height, const PixelFormat& format) {
        constexpr std::array colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                          PNG_COLOR_TYPE_RGB_ALPHA};
        set_common_options();
        png_set_write_fn(png_, this, on_write, [](png_structp) {});
        png_set_IHDR(png_, info_, width, height, static_cast<int>(8 * sample_bytes(format.type)),
                     colour_types[format.channel_count() - 1], PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    }

    void write_header(const Bytes& profile, const std::optional<PixelDensity>& density) {
        if (!profile.empty()) {
            png_set_iCCP(png_, info_, "ICC profile", PNG_COMPRESSION_TYPE_BASE, profile.data(),
                         profile.size());
        }
        if (density) {
            set_density(*density);
        }
        png_write_info(png_, info_);
    }

    void set_density(const PixelDensity& density) {
        const auto whole = [&](double value) {
            const long rounded = std::lround(density.per_inch ? value * inches_per_metre : value);
            return static_cast<png_uint_32>(std::clamp<long>(rounded, 1, PNG_UINT_31_MAX));
        };
        png_set_pHYs(png_, info_, whole(density.x), whole(density.y),
                     density.per_inch ? PNG_RESOLUTION_METER : PNG_RESOLUTION_UNKNOWN);
    }

    void write_chunk(std::string_view name, const Bytes& data) {
        if (name.size() != 4) {
            png_error(png_, "a chunk's name must have four letters");
        }
        png_write_chunk(png_, reinterpret_cast<png_const_bytep>(name.data()), data.data(), data.size());
    }

    ByteSink& sink_;
};

}  // namespace

void write_png(ByteSink& sink, OutgoingPhoto& photo) {
    photo.turn_upright();  // Many viewers ignore a PNG's orientation.
    const SampleType type = photo.has_8_bit_samples() ? SampleType::uint8 : SampleType::uint16;
    PngWriter(sink).write(photo.pixels(), photo.plain_format(type, true), photo.metadata,
                          photo.options.threads, photo.warnings);
}

}  // namespace bromide::io
