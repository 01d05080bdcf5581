#include <algorithm>

#include "codecs.h"
#include "exif.h"
#include "not_kept.h"
#include "png_session.h"
#include "png_text.h"
#include "text.h"

namespace bromide::io {
namespace {

using namespace std::string_view_literals;

constexpr std::array colour_chunks{"gAMA"sv, "cHRM"sv, "sRGB"sv, "cICP"sv, "mDCV"sv, "cLLI"sv};
constexpr std::array text_chunks{"iTXt"sv, "tEXt"sv, "zTXt"sv};

/// Chunks that a person would miss, but that Metadata has no place for.
constexpr std::array<std::pair<std::string_view, const char*>, 5> chunks_not_kept{{
    {"caBX", content_credentials},
    {"gdAT", "a gain map"},
    {"oFFs", "the position on a page (oFFs)"},
    {"pCAL", "the samples' calibration (pCAL)"},
    {"sCAL", "the subject's scale (sCAL)"},
}};

template <class Names>
bool is_one_of(const Names& names, std::string_view name) {
    return std::find(names.begin(), names.end(), name) != names.end();
}

class PngReader final : PngSession {
public:
    explicit PngReader(ByteSource& source)
        : PngSession(png_create_read_struct, "cannot decode the PNG"), source_(source) {}
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Photo read(const LoadOptions& options) {
        read_header();
        check_size(options);
        if (png_get_bit_depth(png_, info_) == 16) {
            photo_.pixels = read_pixels<uint16_t>();
        } else {
            photo_.pixels = read_pixels<uint8_t>();
        }
        photo_.metadata.icc_profile = icc_profile();
        photo_.metadata.density = density();
        texts_.move_into(photo_);
        if (!stopped_early_) {
            note_trailer(source_.peek(most_trailer_bytes), FurtherPictures::none, photo_.metadata);
        }
        report_losses();
        return std::move(photo_);
    }

private:
    /// Thrown through libpng, to stop it from inflating data that no row needs.
    struct SurplusPixelData : std::exception {};

    static void on_read(png_structp png, png_bytep bytes, std::size_t count) {
        auto& reader = *static_cast<PngReader*>(png_get_io_ptr(png));
        reader.in_callback([&] { reader.give_bytes(bytes, count); });
        reader.pass_over_further_profiles();
    }

    /// A PNG may have one profile, but libpng 1.6.39 would inflate any number.
    void pass_over_further_profiles() {
        const auto* const name = reinterpret_cast<png_const_bytep>("iCCP");
        if ((png_get_io_state(png_) & PNG_IO_CHUNK_CRC) != 0 &&
            png_get_io_chunk_type(png_) == png_get_uint_32(name)) {
            png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, name, 1);
        }
    }

    void give_bytes(png_bytep bytes, std::size_t count) {
        if ((png_get_io_state(png_) & PNG_IO_CHUNK_CRC) != 0) {
            warned_lately_ = false;
        }
        if (is_past_last_row()) {
            surplus_bytes_ += count;
            if (surplus_bytes_ > most_surplus_bytes) {
                throw SurplusPixelData();
            }
        }
        if (source_.read(bytes, count) != count) {
            source_.refuse_as_incomplete();
        }
    }

    /// libpng inflates all the remaining pixel data within the call that gives the last row.
    bool is_past_last_row() const {
        constexpr int interlace_passes = 7;
        return reading_rows_ && (png_get_io_state(png_) & PNG_IO_CHUNK_DATA) != 0 &&
               (png_get_current_row_number(png_) >= png_get_image_height(png_, info_) ||
                png_get_current_pass_number(png_) >= interlace_passes);
    }

    static int on_chunk(png_structp png, png_unknown_chunkp chunk) {
        auto& reader = *static_cast<PngReader*>(png_get_user_chunk_ptr(png));
        if (!reader.warned_lately_) {  // libpng hands a chunk over even if its checksum is wrong.
            reader.in_callback([&] {
                reader.take_chunk({{chunk->name, chunk->name + 4}, {chunk->data, chunk->data + chunk->size}});
            });
        }
        // A capital first letter marks a chunk that a reader must understand. libpng refuses one that is left
        // to it.
        return chunk->name[0] >= 'a' ? 1 : 0;
    }

    void take_chunk(PngChunk chunk) {
        Metadata& metadata = photo_.metadata;
        if (is_one_of(text_chunks, chunk.name)) {
            texts_.add(std::move(chunk));
        } else if (chunk.name == "eXIf") {
            metadata.exif = without_exif_prefix(chunk.data);
        } else if (chunk.name == "acTL") {
            animated_ = true;
        } else if (is_one_of(colour_chunks, chunk.name)) {
            // Viewers ignore a colour chunk that is repeated, or that follows the pixels.
            const auto same_name = [&](const PngChunk& kept) { return kept.name == chunk.name; };
            std::vector<PngChunk>& kept = metadata.png_colour_chunks;
            if (!past_header_ && std::none_of(kept.begin(), kept.end(), same_name)) {
                kept.push_back(std::move(chunk));
            }
        } else {
            note_if_missed(chunk.name);
        }
    }

    void note_if_missed(std::string_view chunk) {
        for (const auto& [name, contents] : chunks_not_kept) {
            if (name == chunk) {
                note_not_kept(contents, photo_.metadata);
            }
        }
    }

    void read_header() {
        guarded([&] {
            set_common_options();
            png_set_read_fn(png_, this, on_read);
            // Left to itself, libpng would merge the colour chunks, infer absent ones, and inflate every
            // text. So it parses only what the pixels need, and these two. The others go to `on_chunk`.
            png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
            png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_AS_DEFAULT,
                                        reinterpret_cast<png_const_bytep>("iCCP\0pHYs"), 2);
            png_set_read_user_chunk_fn(png_, this, on_chunk);
            png_read_info(png_, info_);
        });
        past_header_ = true;
    }

    /// libpng clears whole rows before it reads a pixel, so this comes first.
    void check_size(const LoadOptions& options) {
        const uint64_t width = png_get_image_width(png_, info_);
        const uint64_t height = png_get_image_height(png_, info_);
        check_pixel_limit(width, height, options);
        if (width > 1 << 26) {
            throw Error(ErrorCode::too_large,
                        "a row of " + std::to_string(width) + " pixels is over the limit of 2^26");
        }
        constexpr uint64_t best_deflate_ratio = 1032;
        require_pixel_data(source_, png_get_rowbytes(png_, info_) * height / best_deflate_ratio, width,
                           height);
    }

    template <class T>
    Image<T> read_pixels() {
        int passes = 1;
        guarded([&] {
            png_set_expand(png_);
            if constexpr (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) {
                png_set_swap(png_);  // PNG's 16-bit samples are big-endian.
            }
            passes = png_set_interlace_handling(png_);
            png_read_update_info(png_, info_);
        });
        Image<T> pixels(static_cast<int>(png_get_image_width(png_, info_)),
                        static_cast<int>(png_get_image_height(png_, info_)), png_get_channels(png_, info_),
                        Device(), uninitialized);
        try {
            guarded([&] {
                reading_rows_ = true;
                for (int pass = 0; pass < passes; ++pass) {
                    for (int y = 0; y < pixels.height(); ++y) {
                        png_read_row(png_, reinterpret_cast<png_bytep>(pixels.row(y)), nullptr);
                    }
                }
                reading_rows_ = false;
                png_read_end(png_, info_);
            });
        } catch (const SurplusPixelData&) {
            stopped_early_ = true;
        }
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

    void report_losses() {
        Warnings& warnings = photo_.warnings;
        const std::string too_large = "over " + in_megabytes(most_png_chunk_bytes);
        if (animated_) {
            warnings.emplace_back("only the first picture of the animation was read");
        }
        if (warned_of("iCCP") && photo_.metadata.icc_profile.empty()) {
            warnings.push_back("the colour profile is not valid for this PNG or is " + too_large +
                               ", and was ignored");
        }
        if (warned_of("tRNS") && !photo_.has_alpha()) {
            warnings.emplace_back("the tRNS chunk is damaged, so the transparency was lost");
        }
        if (warned_of("IDAT") || stopped_early_) {
            warnings.emplace_back("the pixel data does not end as it should, so the picture may be damaged");
        }
        for (const std::string& name : faulty_chunks()) {
            note_if_missed(name);
            if (is_one_of(colour_chunks, name) || is_one_of(text_chunks, name) || name == "eXIf" ||
                name == "acTL") {
                warnings.push_back(
                    ("the " + name).append(" chunk is damaged or " + too_large + ", and was ignored"));
            }
        }
    }

    static constexpr std::size_t most_surplus_bytes = std::size_t{32} << 10;

    ByteSource& source_;
    Photo photo_;
    PngTexts texts_;
    std::size_t surplus_bytes_ = 0;
    bool past_header_ = false;
    bool reading_rows_ = false;
    bool stopped_early_ = false;
    bool animated_ = false;
};

}  // namespace

Photo read_png(ByteSource& source, const LoadOptions& options) {
    return PngReader(source).read(options);
}

}  // namespace bromide::io
