#pragma once

#include "fixtures.h"

// Files and metadata as other programs write them, made without Bromide's writers.

namespace bromide::test {

Bytes joined(Bytes first, const Bytes& second);
Bytes deflated(const Bytes& bytes);

/// The start of a zlib stream, which is quick to make however much it inflates to.
Bytes deflated_zeros(int megabytes);

enum class JpegCoding { baseline, progressive, arithmetic, ycck };

struct JpegRecipe {
    JpegCoding coding = JpegCoding::baseline;
    ChromaSubsampling subsampling{};
    int restart_interval = 0;
    Bytes icc_profile{};
};

/// From one plain libjpeg encoder at quality 95. Four channels are CMYK, with 255 for no ink.
Bytes libjpeg_file(const Image<uint8_t>& pixels, const JpegRecipe& recipe = {});

/// One middle-grey pixel.
Bytes lossless_jpeg_file(uint8_t bits);

std::size_t find_jpeg_marker(const Bytes& jpeg, uint8_t marker);
Bytes with_jpeg_segment(Bytes jpeg, uint8_t marker, const Bytes& data);
Bytes with_jpeg_exif(const Bytes& jpeg, const Bytes& exif);

struct PngRecipe {
    uint32_t width = 1;
    uint32_t height = 1;
    uint8_t depth = 8;
    uint8_t colour_type = 2;
    Bytes scanlines{0, 10, 20, 30};  ///< Each begins with its filter type.
    std::vector<PngChunk> before_pixels{};
    std::vector<PngChunk> after_pixels{};
};

/// Where the data of the first chunk after the header begins.
inline constexpr std::size_t first_png_chunk_data = 41;

Bytes png_file(const PngRecipe& recipe);
Bytes png_chunk(const PngChunk& chunk);
Bytes png_numbers(const std::vector<uint32_t>& values);

struct ExifRecipe {
    int orientation = 1;
    int width = 0;
    int height = 0;
    bool big_endian = false;
    bool has_thumbnail = false;
    bool maker_note_last = false;  ///< After the thumbnail's place, which otherwise ends the block.
};

Bytes exif_block(const ExifRecipe& recipe);

/// As a camera marks its colour space: "R98" is sRGB, and "R03" is Adobe RGB.
Bytes camera_exif_block(const std::string& interoperability_index);

/// A packet with a rating and a creator, and these further attributes and elements.
std::string xmp_packet(const std::string& attributes = "", const std::string& elements = "");
Bytes with_jpeg_xmp(const Bytes& jpeg, const std::string& xmp);
PngChunk xmp_chunk(const std::string& xmp, const std::string& name = "iTXt", bool compressed = false);

PngChunk text_chunk(const std::string& keyword, const std::string& text, const std::string& name = "tEXt",
                    bool compressed = false);

/// A block of metadata as hexadecimal text, as GIMP and ImageMagick write it.
PngChunk raw_profile_chunk(const std::string& type, const Bytes& block, const std::string& name = "zTXt");

PngChunk profile_chunk(const Bytes& icc);

/// Adds a Multi-Picture Format segment, which lists the JPEG itself and further pictures of these types.
Bytes with_jpeg_picture_list(const Bytes& jpeg, const std::vector<uint32_t>& further_types);

/// Adds Photoshop's segment, with a thumbnail and these IPTC records.
Bytes with_jpeg_iptc(const Bytes& jpeg, const Bytes& iptc);
Bytes iptc_caption(const std::string& caption);

Metadata with_profile(const Bytes& icc);
Metadata with_chunks(const std::vector<PngChunk>& chunks);
PngChunk gamma_chunk(double gamma);

Bytes display_p3_profile();
Bytes srgb_profile();

/// A CMYK profile unlike any ideal inks: cyan prints black, and the others print nothing.
Bytes cyan_only_press_profile();

}  // namespace bromide::test
