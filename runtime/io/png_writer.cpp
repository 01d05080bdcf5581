#include <zlib.h>

#include <algorithm>
#include <cmath>

#include "codecs.h"
#include "png_session.h"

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

class PngWriter final : PngSession {
public:
    explicit PngWriter(AtomicFile& file)
        : PngSession(png_create_write_struct, "cannot encode the PNG"), file_(file) {}
    ~PngWriter() { png_destroy_write_struct(&png_, &info_); }

    void write(const detail::RawView& pixels, const Metadata& metadata, Warnings& warnings) {
        const Bytes profile = profile_for_png(metadata.icc_profile, pixels.channels);
        guarded([&] {
            configure(pixels);
            write_metadata(metadata, profile);
            use_native_byte_order();
            for (int y = 0; y < pixels.height; ++y) {
                png_write_row(png_, static_cast<png_const_bytep>(pixels.host_address(0, y, 0)));
            }
            png_write_end(png_, nullptr);
        });
        if (!metadata.icc_profile.empty() && png_get_valid(png_, info_, PNG_INFO_iCCP) == 0) {
            warnings.emplace_back("the colour profile is not valid for this PNG, and was dropped");
        }
    }

private:
    static void on_write(png_structp png, png_bytep bytes, std::size_t count) {
        auto& writer = *static_cast<PngWriter*>(png_get_io_ptr(png));
        writer.in_callback([&] { writer.file_.write(bytes, count); });
    }

    void configure(const detail::RawView& pixels) {
        constexpr std::array colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                          PNG_COLOR_TYPE_RGB_ALPHA};
        set_common_options();
        png_set_write_fn(png_, this, on_write, [](png_structp) {});
        png_set_IHDR(png_, info_, pixels.width, pixels.height, static_cast<int>(8 * pixels.element_size),
                     colour_types[pixels.channels - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                     PNG_FILTER_TYPE_DEFAULT);
        // A photo has few repeated strings, so zlib's search for them takes long and saves little.
        png_set_filter(png_, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_PAETH);
        png_set_compression_strategy(png_, Z_RLE);
        png_set_compression_buffer_size(png_, std::size_t{256} << 10);
    }

    void write_metadata(const Metadata& metadata, const Bytes& profile) {
        if (!profile.empty()) {
            png_set_iCCP(png_, info_, "ICC profile", PNG_COMPRESSION_TYPE_BASE, profile.data(),
                         profile.size());
        }
        if (metadata.density) {
            set_density(*metadata.density);
        }
        if (!metadata.xmp.empty()) {
            png_text text{};
            text.compression = PNG_ITXT_COMPRESSION_NONE;
            text.key = const_cast<png_charp>(xmp_keyword);
            text.text = const_cast<png_charp>(metadata.xmp.c_str());
            png_set_text(png_, info_, &text, 1);
        }
        png_write_info(png_, info_);
        for (const PngChunk& chunk : metadata.png_colour_chunks) {
            write_chunk(chunk.name, chunk.data);
        }
        if (!metadata.exif.empty()) {
            write_chunk("eXIf", metadata.exif);
        }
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

    AtomicFile& file_;
};

}  // namespace

void write_png(AtomicFile& file, const detail::RawView& pixels, const Metadata& metadata,
               Warnings& warnings) {
    PngWriter(file).write(pixels, metadata, warnings);
}

}  // namespace bromide::io
