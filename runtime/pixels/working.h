#pragma once

#include "ops/windows.h"
#include "pixels/layout.h"

// Ops are compiled only for working pixels: interleaved uint8, uint16 or float samples, grey or RGB,
// sRGB-encoded, with any alpha straight and last. Other pixels are converted to those and back, a band of
// rows at a time.

namespace bromide::detail {

constexpr bool is_working_type(SampleType type) {
    return type == SampleType::uint8 || type == SampleType::uint16 || type == SampleType::float32;
}

/// The working format that loses nothing of pixels in this one, which is not taken by bands.
PixelFormat working_format(const PixelFormat& format);

/// The pixels themselves, if they are already in the format `working`.
std::optional<RawView> as_working(const RawPixels& pixels, const PixelFormat& working);

/// The same if they differ from it only in being BGR.
std::optional<RawView> as_reversed_working(const RawPixels& pixels, const PixelFormat& working);

/// The same pixels labelled as sRGB-encoded, so that their samples are taken as they are stored.
inline RawPixels as_stored(RawPixels pixels) {
    pixels.format.encoding = Encoding::srgb;
    return pixels;
}

/// The size, channels and device of the pixels, with no memory.
RawView shape_of(const RawPixels& pixels);

/// Bands that stay near a cache, for work that waits for nothing between them.
constexpr BandSize small_bands{1 << 21, 1 << 23};

/// Larger ones, since each band's counts are cleared, merged and waited for.
constexpr BandSize counting_bands{1 << 23, 1 << 24};

inline std::vector<Band> one_band(int height) {
    return {{0, height, 0, height}};
}

inline RawPixels rows_of(const RawPixels& pixels, const Band& band) {
    return pixels.region({0, band.top, pixels.width, band.height});
}

/// Memory for one image at a time, which is kept for as long as it fits.
class Scratch {
public:
    /// Unset pixels with the size, channels and device of `model`.
    RawView like(const RawView& model, SampleType type);

    /// The same with another number of channels.
    RawView like(RawView model, SampleType type, int channels) {
        model.channels = channels;
        return like(model, type);
    }

private:
    Storage storage_{1};
};

/// A look's view of some pixels.
struct WorkingPixels {
    RawView view;
    PixelFormat format;
    std::optional<float> nodata;  ///< Absent if the conversion has made such pixels NaN instead.
};

/// The pixels themselves if they are in the format `working`, and otherwise a conversion of them in
/// `scratch`.
WorkingPixels to_working(const RawPixels& pixels, const PixelFormat& working, std::optional<float> nodata,
                         Scratch& scratch);

/// The same, but always in `scratch`.
WorkingPixels working_copy(const RawPixels& pixels, const PixelFormat& working, std::optional<float> nodata,
                           Scratch& scratch);

/// The very float that the pipeline makes of an int16 sample.
inline float int16_as_float(int level) {
    return level == 32767 ? 1 : static_cast<float>(level) * (1.0F / 32767);
}

/// Working floats that came from int16 samples, as those samples plus 32768, which can be counted exactly.
RawView int16_as_uint16(const RawView& floats, Scratch& scratch);

/// Working floats as uint16 samples of (value - shift) x gain, where white is 1.
RawView rescaled_to_uint16(const RawView& floats, float shift, float gain, Scratch& scratch);

}  // namespace bromide::detail
