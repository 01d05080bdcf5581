#include <algorithm>

#include "codecs.h"
#include "exif.h"
#include "png_session.h"

namespace bromide::io {
namespace {

using namespace std::string_view_literals;

// Lists in libpng's form, with a zero after each name.
constexpr std::size_t name_spacing = 5;
constexpr auto colour_chunks = "gAMA\0cHRM\0sRGB\0cICP\0mDCV\0cLLI\0"sv;
constexpr auto other_unparsed_chunks = "eXIf\0acTL\0"sv;
constexpr auto text_chunks = "iTXt\0tEXt\0zTXt\0"sv;
constexpr auto other_parsed_chunks = "iCCP\0pHYs\0"sv;

class PngReader final : PngSession {
public:
    explicit PngReader(InputFile& file)
        : PngSession(png_create_read_struct, "cannot decode the PNG"), file_(file) {}
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Photo read(const LoadOptions& options) {
        read_signature();
        read_header();
        check_pixel_limit(png_get_image_width(png_, info_), png_get_image_height(png_, info_), options);
        // libpng clears a whole row before it reads a pixel.
        if (const png_uint_32 width = png_get_image_width(png_, info_); width > 1 << 26) {
            throw Error(ErrorCode::too_large,
                        "a row of " + std::to_string(width) + " pixels is over the limit of 2^26");
        }

        Photo photo;
        if (png_get_bit_depth(png_, info_) == 16) {
            photo.pixels = read_pixels<uint16_t>();
        } else {
            photo.pixels = read_pixels<uint8_t>();
        }
        photo.metadata.icc_profile = icc_profile();
        photo.metadata.density = density();
        photo.metadata.xmp = std::move(xmp_);
        take_unparsed_chunks(photo);
        report_losses(photo);
        return photo;
    }

private:
    static constexpr int signature_size = 8;

    void read_signature() {
        std::array<png_byte, signature_size> signature{};
        const std::size_t size = file_.read(signature.data(), signature.size());
        if (png_sig_cmp(signature.data(), 0, size) != 0) {
            throw Error(ErrorCode::file_format, unknown_format);
        }
    }

    static void on_read(png_structp png, png_bytep bytes, std::size_t count) {
        auto& reader = *static_cast<PngReader*>(png_get_io_ptr(png));
        reader.in_callback([&] {
            if ((png_get_io_state(png) & PNG_IO_CHUNK_HDR) != 0) {
                reader.take_text();
            }
            if (reader.file_.read(bytes, count) != count) {
                throw reader.file_.shortfall();
            }
        });
    }

    void handle_chunks(std::string_view names, int handling) {
        png_set_keep_unknown_chunks(png_, handling, reinterpret_cast<png_const_bytep>(names.data()),
                                    static_cast<int>(names.size() / name_spacing));
    }

    void read_header() {
        guarded([&] {
            set_common_options();
            png_set_read_fn(png_, this, on_read);
            png_set_sig_bytes(png_, signature_size);
            // Left to itself, libpng would merge the colour chunks and infer absent ones.
            png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
            handle_chunks(colour_chunks, PNG_HANDLE_CHUNK_ALWAYS);
            handle_chunks(other_unparsed_chunks, PNG_HANDLE_CHUNK_ALWAYS);
            handle_chunks(text_chunks, PNG_HANDLE_CHUNK_AS_DEFAULT);
            handle_chunks(other_parsed_chunks, PNG_HANDLE_CHUNK_AS_DEFAULT);
            png_read_info(png_, info_);
        });
    }

    template <class T>
    Image<T> read_pixels() {
        int passes = 1;
        guarded([&] {
            png_set_expand(png_);
            use_native_byte_order();
            passes = png_set_interlace_handling(png_);
            png_read_update_info(png_, info_);
        });
        Image<T> pixels(static_cast<int>(png_get_image_width(png_, info_)),
                        static_cast<int>(png_get_image_height(png_, info_)), png_get_channels(png_, info_),
                        Device(), uninitialized);
        guarded([&] {
            for (int pass = 0; pass < passes; ++pass) {
                for (int y = 0; y < pixels.height(); ++y) {
                    png_read_row(png_, reinterpret_cast<png_bytep>(pixels.row(y)), nullptr);
                }
            }
            png_read_end(png_, info_);
        });
        return pixels;
    }

    Bytes icc_profile() const {
        png_charp name = nullptr;
        int compression = 0;
        png_bytep bytes = nullptr;
        png_uint_32 size = 0;
        png_get_iCCP(png_, info_, &name, &compression, &bytes, &size);
        return {bytes, bytes + size};
    }

    std::optional<PixelDensity> density() const {
        png_uint_32 x = 0;
        png_uint_32 y = 0;
        int unit = PNG_RESOLUTION_UNKNOWN;
        png_get_pHYs(png_, info_, &x, &y, &unit);
        if (x == 0 || y == 0) {
            return {};
        }
        const double scale = unit == PNG_RESOLUTION_METER ? inches_per_metre : 1;
        return PixelDensity{x / scale, y / scale, unit == PNG_RESOLUTION_METER};
    }

    /// Runs between chunks, since a small file's compressed texts could together fill the memory.
    void take_text() {
        png_textp text = nullptr;
        if (png_get_text(png_, info_, &text, nullptr) != 0 && std::string_view(text->key) == xmp_keyword) {
            xmp_ = text->text;
        }
        png_free_data(png_, info_, PNG_FREE_TEXT, -1);
    }

    void take_unparsed_chunks(Photo& photo) const {
        png_unknown_chunkp chunks = nullptr;
        const int count = png_get_unknown_chunks(png_, info_, &chunks);
        std::for_each(chunks, chunks + count, [&](const png_unknown_chunk& chunk) {
            const std::string name(chunk.name, chunk.name + 4);
            if (warned_of(name)) {  // libpng hands an unparsed chunk over even if its checksum is wrong.
                return;
            }
            if (name == "eXIf") {
                // Some writers copy JPEG's prefix in.
                const std::size_t start = has_exif_prefix(chunk.data, chunk.size) ? exif_prefix.size() : 0;
                photo.metadata.exif.assign(chunk.data + start, chunk.data + chunk.size);
            } else if (name == "acTL") {
                photo.warnings.emplace_back("only the first picture of the animation was read");
            } else if ((chunk.location & PNG_AFTER_IDAT) == 0) {  // Viewers ignore later colour chunks.
                photo.metadata.png_colour_chunks.push_back({name, {chunk.data, chunk.data + chunk.size}});
            }
        });
    }

    void report_losses(Photo& photo) const {
        if (warned_of("iCCP") && photo.metadata.icc_profile.empty()) {
            photo.warnings.emplace_back("the colour profile is not valid for this PNG, and was ignored");
        }
        if (warned_of("tRNS") && !photo.has_alpha()) {
            photo.warnings.emplace_back("the tRNS chunk is damaged, so the transparency was lost");
        }
        if (warned_of("IDAT")) {
            photo.warnings.emplace_back(
                "the pixel data does not end as it should, so the picture may be damaged");
        }
        for (const std::string_view names : {colour_chunks, other_unparsed_chunks, text_chunks}) {
            for (std::size_t at = 0; at < names.size(); at += name_spacing) {
                if (const std::string name(&names[at]); warned_of(name)) {
                    photo.warnings.push_back("the " + name +
                                             " chunk is damaged or over 8 MB, and was ignored");
                }
            }
        }
    }

    InputFile& file_;
    std::string xmp_;
};

}  // namespace

Photo read_png(InputFile& file, const LoadOptions& options) {
    return PngReader(file).read(options);
}

}  // namespace bromide::io
