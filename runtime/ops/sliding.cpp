#include "ops/sliding.h"

#include <bromide/detail/window_constants.h>

#include <algorithm>
#include <string>

namespace bromide::detail {

namespace {

int divide_up(int count, int divisor) {
    return (count - 1) / divisor + 1;
}

/// The columns that a block sums, in the form that the device's profile chooses.
int strip_columns(const VariantKey& key, const Device& device) {
    constexpr std::string_view name = "block_threads=";
    const std::string_view parameters = select_variant(key, device).parameters;
    const std::size_t at = parameters.find(name);
    const int usual = key.input == SampleType::uint8 ? strip_threads : wide_strip_threads;
    return strip_thread_columns * (at == std::string_view::npos
                                       ? usual
                                       : std::stoi(std::string(parameters.substr(at + name.size()))));
}

std::optional<Strips> strips_of(const VariantKey& key, const RawView& image, int radius, const Box& box) {
    return strips_for(key, image.device, box.width, 2 * int64_t{radius_within(radius, image.width)} + 1,
                      box.height, image.channels);
}

}  // namespace

int64_t window_area(const RawView& image, int radius) {
    const int64_t side = 2 * int64_t{radius} + 1;
    return std::min<int64_t>(side, image.width) * std::min<int64_t>(side, image.height);
}

int host_band_rows(const RawView& out) {
    constexpr std::size_t least_band_samples = 1 << 16;
    const auto worthwhile = static_cast<int64_t>(out.row_samples() * out.height / least_band_samples);
    return divide_up(out.height, static_cast<int>(std::clamp<int64_t>(worthwhile, 1, host_threads())));
}

std::optional<Strips> strips_for(const VariantKey& key, const Device& device, int columns, int64_t margins,
                                 int rows, int layers) {
    const int summed = strip_columns(key, device);
    if (margins > summed * 2 / 3) {
        return std::nullopt;
    }
    // Strips of a multiple of 4 words start on memory sectors.
    const int widest = (summed - static_cast<int>(margins)) / 4 * 4, strips = divide_up(columns, widest);
    // Each band sums a first window, so there are no more blocks than can run at once.
    constexpr int blocks_per_unit = 4;
    const int bands = std::max(device.info().compute_units * blocks_per_unit / strips / layers, 1);
    return Strips{divide_up(divide_up(columns, strips), 4) * 4, divide_up(rows, bands)};
}

bool can_slide(const VariantKey& key, const RawView& image, int radius) {
    return image.device.backend() == Backend::host ||
           strips_of(key, image, radius, {0, 0, image.width, image.height});
}

SlidingCall::SlidingCall(const VariantKey& key, const RawView& image, int radius, const Box& box,
                         bool in_parallel)
    : PipelineCall(key, image.device) {
    const Strips strips =
        image.device.backend() != Backend::host
            ? strips_of(key, image, radius, box).value()
            : Strips{box.width, in_parallel ? host_band_rows(image.region(box)) : box.height};
    scalar("across", radius_within(radius, image.width))
        .scalar("down", radius_within(radius, image.height))
        .scalar("left", box.x)
        .scalar("top", box.y)
        .scalar("strip_pixels", strips.width)
        .scalar("band_rows", strips.band_rows);
}

}  // namespace bromide::detail
