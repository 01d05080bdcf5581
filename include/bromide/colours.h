#pragma once

#include <bromide/histogram.h>
#include <bromide/look.h>

#include <optional>
#include <vector>

namespace bromide {

enum class Method {
    histogram,  ///< Gives each channel the reference's distribution, exactly.
    linear,     ///< Matches the mean and the covariance with the least movement: the Monge-Kantorovich map.
    distribution,  ///< Matches the joint distribution of all three channels with a smooth grid.
};

/// Which pixels are measured. Fully transparent ones never are, nor floats that are not finite.
struct MeasureOptions {
    std::optional<View<const uint8_t>> mask;  ///< One channel. Pixels where it is 0 are left out.
    std::optional<float> nodata;              ///< So are those whose colours all have this value.
    bool as_grey = false;                     ///< Measures luma: for the reference of a grey source.
};

/// Some pixels of nearly one colour.
struct ColourCell {
    Colour colour;
    float count;
};

/// All that one method needs to know of a picture, or of several. It is on the host, and small.
struct Colours {
    Method method = Method::histogram;
    Histogram levels{SampleType::uint8, 1};  ///< Of 1 or 3 channels. Floats count as uint16, clamped to 0..1.

    /// For `linear` in colour: the sums of (R - G)^2, (G - B)^2 and (B - R)^2, where white is 1.
    std::array<double, 3> squared_differences{};

    /// For `distribution` in colour.
    std::vector<ColourCell> cells;

    uint64_t count() const { return levels.total(); }
    bool is_grey() const { return levels.channels() == 1; }

    /// Whether all the pixels, if there are any, have one colour.
    bool is_flat() const;

    /// The same, with grey as three equal channels.
    Colours in_colour() const;

    /// Pools pictures, pixel for pixel. They may differ in depth, and grey may meet colour.
    Colours& operator+=(const Colours& other);
};

namespace detail {
Colours measure(const RawView& image, SampleType type, Method method, const MeasureOptions& options);
Image<uint8_t> measured_pixels(const RawView& image, SampleType type, const MeasureOptions& options);
}  // namespace detail

/// 255 for the pixels that `measure` would count and 0 for the rest, on the image's device.
template <class In, class T = ElementOf<In>>
Image<uint8_t> measured_pixels(const In& image, const MeasureOptions& options = {}) {
    return detail::measured_pixels(detail::readable<T>(image), detail::photo_sample_type<T>(), options);
}

/// Measures a uint8, uint16 or float image of 1 to 4 channels, of which a second or fourth is alpha. The
/// result is the same on every backend, but for the rounding of floats.
template <class In, class T = ElementOf<In>>
Colours measure(const In& image, Method method = Method::histogram, const MeasureOptions& options = {}) {
    return detail::measure(detail::readable<T>(image), detail::photo_sample_type<T>(), method, options);
}

}  // namespace bromide
