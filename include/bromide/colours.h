#pragma once

#include <bromide/histogram.h>
#include <bromide/look.h>
#include <bromide/progress.h>

#include <memory>
#include <optional>
#include <vector>

namespace bromide {

enum class Method {
    histogram,  ///< Gives each channel the reference's distribution, exactly.
    linear,     ///< Matches the mean and the covariance with the least movement: the Monge-Kantorovich map.
    distribution,  ///< Matches the joint distribution of all three channels with a smooth grid.
    light,         ///< For the same place or subject under other light: white balance, exposure and a curve.
    natural,       ///< For unlike scenes: the reference's mood, with believable skin, black and white.
    local,         ///< For the same picture after upscaling or inpainting: a smooth field of corrections.
    pair,          ///< For one frame before and after an edit: learns the edit.
    automatic,     ///< Whichever of `local`, `light` and `natural` suits the two pictures.
};

/// Which pixels are measured. Fully transparent ones never are, nor floats that are not finite.
struct MeasureOptions {
    std::optional<View<const uint8_t>> mask;  ///< One channel. Pixels where it is 0 are left out.
    std::optional<float> nodata;              ///< So are those whose colours all have this value.
    bool as_grey = false;                     ///< Measures luma: for the reference of a grey source.

    /// Makes a mask value of 51 count as a fifth of a pixel, and not as a whole one. It takes several times
    /// as long.
    bool weigh_by_mask = false;

    Progress progress{};
};

/// Some pixels of nearly one colour.
struct ColourCell {
    Colour colour;
    float count;
};

/// Some samples of one channel that have nearly one value.
struct ValueCount {
    float value;  ///< The least that they may have, or the one that most of them share. White is 1.
    uint64_t count;
};

/// Every `step`-th pixel of every `step`-th row of a picture, from `step / 2` on, or from its middle if it is
/// thinner than that. Pooling pictures leaves one row of samples from them all, and a `picture_width` of 0.
struct Thumbnail {
    int width = 0;
    int height = 0;
    std::vector<Colour> colours;  ///< Row by row. Grey is three equal values.
    std::vector<float> weights;   ///< 0 for a pixel that is not measured.
    int picture_width = 0;
    int picture_height = 0;
    int step = 1;
};

/// All that one method needs to know of a picture, or of several. It is on the host, and small.
struct Colours {
    Method method = Method::histogram;
    Histogram levels{SampleType::uint8, 1};  ///< Of 1 or 3 channels. Floats count as uint16, clamped to 0..1.

    /// For `linear` in colour: the sums of (R - G)^2, (G - B)^2 and (B - R)^2, where white is 1.
    std::array<double, 3> squared_differences{};

    /// For `distribution` in colour.
    std::vector<ColourCell> cells;

    /// For samples that `levels` cannot tell apart, such as HDR floats or negative integers: each channel's
    /// values in rising order. Otherwise it is empty.
    std::vector<std::vector<ValueCount>> ranks{};

    /// For `light` and the methods after it.
    Thumbnail thumbnail{};

    /// For a picture of two bands, or of more than three: each band, measured as a grey picture. `levels` is
    /// then the first band's.
    std::vector<Colours> bands{};

    /// What a whole pixel adds to the counts and sums: 255 under `weigh_by_mask`.
    int pixel_weight = 1;

    uint64_t count() const { return levels.total(); }
    bool is_grey() const { return levels.channels() == 1 && bands.empty(); }

    /// Whether all the pixels, if there are any, have one colour.
    bool is_flat() const;

    /// The same, with grey as three equal channels.
    Colours in_colour() const;

    /// Pools pictures, pixel for pixel. They may differ in depth, and grey may meet colour.
    Colours& operator+=(const Colours& other);
};

/// Measures pixels of any layout, as sRGB-encoded straight colour. The result is the same on every backend,
/// but for the rounding of floats.
Colours measure(ConstPixelView pixels, Method method = Method::histogram, const MeasureOptions& options = {});

/// The same for a uint8, uint16 or float image of 1 to 4 channels, of which a second or fourth is alpha.
template <class In, class T = ElementOf<In>>
Colours measure(const In& image, Method method = Method::histogram, const MeasureOptions& options = {}) {
    return measure(
        detail::photo_pixels("measure", detail::readable<T>(image), detail::photo_sample_type<T>()), method,
        options);
}

/// 255 for the pixels that `measure` would count and 0 for the rest, on the pixels' device. Of a picture that
/// is measured band by band, it goes by the first band.
Image<uint8_t> measured_pixels(ConstPixelView pixels, const MeasureOptions& options = {});

template <class In, class T = ElementOf<In>>
Image<uint8_t> measured_pixels(const In& image, const MeasureOptions& options = {}) {
    return measured_pixels(
        detail::photo_pixels("measure", detail::readable<T>(image), detail::photo_sample_type<T>()), options);
}

/// What a ColourAccumulator has gathered in one pass, as plain numbers that another process can be sent.
/// Their meaning may change from one release to the next.
struct PassCounts {
    PixelFormat format{};
    int64_t pixels = 0;
    std::vector<uint64_t> counts{};
    std::vector<Range> ranges{};
    std::vector<float> samples{};

    /// For other tiles of the same picture, in the same pass.
    PassCounts& operator+=(const PassCounts& other);
};

/// Measures a picture tile by tile, and gives exactly what `measure` gives for the whole of it. Some methods
/// and ranges need to see the tiles again, four times at most:
///
///     do {
///         for (const Box& box : tiles) accumulator.add(picture.region(box), box.x, box.y);
///     } while (accumulator.next_pass());
///
/// Tiles may come in any order and from any thread. They all have one format, and are on one device.
class ColourAccumulator {
public:
    /// `options` has no mask, since that comes with each tile. Its `progress` is not called.
    ColourAccumulator(int picture_width, int picture_height, Method method = Method::histogram,
                      const MeasureOptions& options = {});
    ColourAccumulator(ColourAccumulator&& other) noexcept;
    ColourAccumulator& operator=(ColourAccumulator&& other) noexcept;
    ~ColourAccumulator();

    /// Counts the tile whose first pixel is (x, y) of the picture. `mask` has the tile's size.
    void add(ConstPixelView tile, int x, int y, const std::optional<View<const uint8_t>>& mask = {});

    /// These let several accumulators share a picture, such as one in each process. In a pass, each gives the
    /// counts of its own tiles. Adding their sum to a new accumulator is as good as adding all those tiles.
    PassCounts pass_counts();
    void add(const PassCounts& counts);

    /// Ends a pass over the tiles. Returns whether the same tiles must all be added once more.
    bool next_pass();

    /// Throws unless `next_pass` has returned false.
    Colours colours() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace bromide
