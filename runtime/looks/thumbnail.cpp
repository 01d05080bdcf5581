#include "looks/thumbnail.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "pixels/conversion.h"
#include "pixels/working.h"

namespace bromide::detail {

namespace {

int first_sampled(int length, int step) {
    return std::min(step, length) / 2;
}

/// The samples along one axis that lie in a tile.
struct Sampled {
    int first;  ///< Its number in the thumbnail.
    int start;  ///< Its place in the tile.
    int count;

    Sampled(int origin, int length, int picture_length, int step) {
        const int offset = first_sampled(picture_length, step);
        const auto count_before = [&](int place) {
            return static_cast<int>((int64_t{place} - offset + step - 1) / step);
        };
        first = count_before(origin);
        start = offset + first * step - origin;
        count = count_before(origin + length) - first;
    }
};

/// Those pixels of a tile, as floats on the host.
Image<float> floats_of(RawPixels pixels, const Sampled& across, const Sampled& down, int step,
                       const PixelFormat& format, std::optional<float> nodata) {
    pixels = pixels.region({across.start, down.start, 1, 1});
    pixels.width = across.count;
    pixels.height = down.count;
    pixels.strides.pixel *= step;
    pixels.strides.row *= step;
    Image<float> floats(across.count, down.count, format.channel_count(), pixels.device, uninitialized);
    const RawPixels target = as_pixels(floats.view().raw(), format);
    // A few rows at a time, since one call's strides may span only so much.
    constexpr int rows_at_once = 32;
    for (int top = 0; top < down.count; top += rows_at_once) {
        const Box rows{0, top, across.count, std::min(rows_at_once, down.count - top)};
        convert_directly(pixels.region(rows), target.region(rows), {0, 1, nodata});
    }
    return pixels.device == Device() ? std::move(floats) : floats.to(Device());
}

void append_measured(const Thumbnail& from, Thumbnail& to) {
    const auto pixels_each = static_cast<float>(from.step) * static_cast<float>(from.step);
    for (std::size_t i = 0; i < from.colours.size(); ++i) {
        if (from.weights[i] > 0) {
            to.colours.push_back(from.colours[i]);
            to.weights.push_back(from.weights[i] * pixels_each);
        }
    }
}

/// About `count` samples, at equal steps of weight.
Thumbnail thinned(const Thumbnail& all, double count) {
    const double step = std::accumulate(all.weights.begin(), all.weights.end(), 0.0) / count;
    Thumbnail fewer;
    double gathered = 0;
    for (std::size_t i = 0; i < all.colours.size(); ++i) {
        gathered += all.weights[i];
        if (const double whole = std::round(gathered / step) * step; whole > 0) {
            fewer.colours.push_back(all.colours[i]);
            fewer.weights.push_back(static_cast<float>(whole));
            gathered -= whole;
        }
    }
    return fewer;
}

}  // namespace

Thumbnail blank_thumbnail(int picture_width, int picture_height, int longest_side) {
    const int step = std::max(std::max(picture_width, picture_height) - 1, 0) / longest_side + 1;
    const int width = Sampled(0, picture_width, picture_width, step).count;
    const int height = Sampled(0, picture_height, picture_height, step).count;
    const std::size_t count = static_cast<std::size_t>(width) * height;
    return {width,          height, std::vector<Colour>(count), std::vector<float>(count), picture_width,
            picture_height, step};
}

void sample_tile(const RawPixels& tile, int x, int y, const std::optional<View<const uint8_t>>& mask,
                 const MeasureOptions& options, Thumbnail& thumbnail) {
    const int step = thumbnail.step;
    const Sampled across(x, tile.width, thumbnail.picture_width, step),
        down(y, tile.height, thumbnail.picture_height, step);
    if (across.count == 0 || down.count == 0) {
        return;
    }
    constexpr SampleType real = SampleType::float32;
    const Image<float> pixels =
        floats_of(tile, across, down, step, PixelFormat::usual(real, 4), options.nodata);
    const Image<float> covers =
        mask ? floats_of(ConstPixelView(*mask).raw(), across, down, step, PixelFormat::usual(real, 1), {})
             : Image<float>();
    for (int row = 0; row < down.count; ++row) {
        const float* pixel = pixels.row(row);
        std::size_t at = static_cast<std::size_t>(down.first + row) * thumbnail.width + across.first;
        for (int column = 0; column < across.count; ++column, ++at, pixel += 4) {
            const float cover = mask ? covers(column, row) : 1;
            if (cover > 0 && pixel[3] > 0 &&
                std::all_of(pixel, pixel + 4, [](float value) { return std::isfinite(value); })) {
                const Colour colour{pixel[0], pixel[1], pixel[2]};
                const float grey = luma_of(colour);
                thumbnail.colours[at] =
                    options.as_grey && tile.format.colour_count() == 3 ? Colour{grey, grey, grey} : colour;
                thumbnail.weights[at] = options.weigh_by_mask ? cover : 1;
            }
        }
    }
}

Thumbnail pooled(const Thumbnail& first, const Thumbnail& second) {
    constexpr std::size_t most_samples = 1 << 17;
    Thumbnail all;
    append_measured(first, all);
    append_measured(second, all);
    if (all.colours.size() > most_samples) {
        all = thinned(all, most_samples);
    }
    all.width = static_cast<int>(all.colours.size());
    all.height = all.colours.empty() ? 0 : 1;
    return all;
}

}  // namespace bromide::detail
