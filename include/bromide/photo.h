#pragma once

#include <bromide/image.h>
#include <bromide/pixels.h>
#include <bromide/warnings.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// A photo as its file holds it. Part of bromide::io.

namespace bromide {

namespace detail {
struct TiffOrigin;
}

using Bytes = std::vector<uint8_t>;

/// What a viewer must do to stored pixels to show them upright. The values are EXIF's.
enum class Orientation {
    upright = 1,
    mirror_left_right,
    rotate_180,
    mirror_top_bottom,
    transpose,
    rotate_clockwise,
    transverse,  ///< Mirror about the diagonal through the top right corner.
    rotate_anticlockwise,
};

/// The pixels that share one JPEG chroma sample: 1 x 1 is 4:4:4, 2 x 1 is 4:2:2 and 2 x 2 is 4:2:0.
struct ChromaSubsampling {
    int x = 1;
    int y = 1;

    /// Whether a baseline JPEG can have it.
    bool valid() const { return x >= 1 && x <= 4 && y >= 1 && y <= 4 && x * y <= 8; }
};

struct PixelDensity {
    double x = 1;
    double y = 1;
    bool per_inch = false;  ///< Otherwise only the ratio counts.
};

struct PngChunk {
    std::string name;
    Bytes data;
};

struct Metadata {
    Bytes icc_profile;
    Bytes exif;                               ///< From the TIFF header on. Saving removes the thumbnail.
    std::vector<PngChunk> png_colour_chunks;  ///< gAMA, cHRM, sRGB, cICP, mDCV and cLLI, unparsed.
    ChromaSubsampling subsampling;
    std::optional<PixelDensity> density;
    std::string xmp{};  ///< The packet. Saving removes its thumbnail, and pointers to attached data.
    Bytes iptc{};       ///< IIM records, as a JPEG's Photoshop segment holds them.
    std::vector<std::string> comments{};  ///< A JPEG's comments, as their bytes.

    /// tEXt, zTXt and iTXt, unparsed. Those that hold a profile, EXIF, XMP or IPTC fill the fields above
    /// instead.
    std::vector<PngChunk> png_text_chunks{};

    /// What else the file held, in words, such as "an MP4 video". Saving names these in one warning.
    std::vector<std::string> not_kept{};

    /// Whether the file's compression had lost detail. WebP, which has both kinds, is then written lossy.
    bool is_lossy = false;

    /// The sample value that stands for a missing measurement, in the pixels' own levels. It may be NaN. Only
    /// a TIFF keeps it.
    std::optional<double> nodata{};

    /// How many of the pixels' levels one of the file's spans: about 16 for a TIFF of 12 bits, whose samples
    /// are stretched to 16.
    double level_step = 1;

    /// Whether `tiff` has GeoTIFF's tags, which place the pixels on a map.
    bool is_on_map = false;

    /// For a page of a TIFF: its other tags, and how it was stored, so that a TIFF written from it is alike.
    std::shared_ptr<const detail::TiffOrigin> tiff{};

    /// What `exif` says; upright if it says nothing.
    Orientation orientation() const;
};

struct Photo {
    /// Grey, grey and alpha, RGB or RGBA, the way up that the file stores them. Alpha is not premultiplied.
    std::variant<Image<uint8_t>, Image<uint16_t>> pixels;
    Metadata metadata;
    Warnings warnings;  ///< From loading.

    int width() const;
    int height() const;
    int channels() const;
    bool has_alpha() const { return channels() % 2 == 0; }
    bool is_grey() const { return channels() < 3; }

    /// The pixels, whichever depth they have.
    PixelView view();
    ConstPixelView view() const;
};

/// Turns the pixels, which must be on the host, and resets the orientation. Here and below, 0 threads means
/// host_threads().
void make_upright(Photo& photo, int threads = 0);

/// Host pixels of the orientation `from`, as a file of the orientation `to` would store the same picture.
/// Only the strides change: no pixel is copied.
ConstPixelView reoriented(ConstPixelView pixels, Orientation from, Orientation to = Orientation::upright);

/// "srgb", "display-p3", "adobe-rgb", "rec709", "rec1886", "rec2020" and "prophoto". "rec709" and "rec2020"
/// have the camera's tone curve, and "rec1886" is Rec. 709 with a display's gamma of 2.4.
std::vector<std::string> colour_space_names();

/// Metadata that holds only that colour space. The name may have any letter case; an unknown one throws.
Metadata colour_space_named(std::string_view name);

/// Whether equal samples mean the same colour in both, as near as the eye can tell. Untagged means sRGB.
bool same_colour_space(const Metadata& a, const Metadata& b);

/// Converts host pixels, and their metadata, to the colour space of `destination`; colours beyond it are
/// clipped. Channels, depth and alpha stay: where one side is grey, only its tone curve counts. An unusable
/// profile counts as sRGB, and a space that cannot be converted leaves the photo as it is. Both give a
/// warning, which names no file. So does a conversion for the sake of a PNG tag that many viewers ignore.
Warnings convert_colour_space(Photo& photo, const Metadata& destination, int threads = 0);

}  // namespace bromide
