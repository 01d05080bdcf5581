#include "ops/guided_bytes.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "devices/parallel_loop.h"
#include "ops/sliding.h"
#include "ops/windows.h"
#include "pipelines/guided_blend.h"
#include "pipelines/guided_fit.h"

namespace bromide::detail {

namespace {

VariantKey fit_key(const RawView& image) {
    return {"guided_fit", SampleType::uint8, SampleType::int32, image.channels};
}

VariantKey blend_key(const RawView& image) {
    return {"guided_blend", SampleType::uint8, SampleType::uint8, image.channels};
}

/// The finest fixed point in which a window's sums of slopes and of offsets fit 31 bits.
struct FixedPoint {
    FixedPoint(const RawView& image, int radius, float epsilon)
        // A slope is at most sd(image) x sd(guide) / (var(guide) + epsilon), and sd(image) is at most a half.
        : steepest(0.25F / std::sqrt(epsilon)),
          scale(0.999F * 0x1p31F / (128 * (1 + steepest) * static_cast<float>(window_area(image, radius)))) {}

    /// The most that rounding both can change a result, as a share of white.
    float error() const { return 1 / (255 * scale); }

    float steepest;
    float scale;  ///< Steps in a level.
};

Box relative_to(const Box& outer, const Box& inner) {
    return {inner.x - outer.x, inner.y - outer.y, inner.width, inner.height};
}

/// The host's tiles keep their fits in its cache. A GPU's only bound its scratch memory.
std::vector<Box> tiles_of(const RawView& image, int radius) {
    const bool on_host = image.device.backend() == Backend::host;
    const int width = on_host ? std::max(1536 / image.channels, 16 * radius) : image.width;
    RawView strip = image;
    strip.width = std::min(width, image.width);
    std::vector<Box> tiles;
    for (const Band& band : bands_of(strip, 2 * int64_t{radius}, {1 << 18})) {
        for (int64_t x = 0; x < image.width; x += width) {
            const auto left = static_cast<int>(x);
            tiles.push_back({left, band.top, std::min(width, image.width - left), band.height});
        }
    }
    return tiles;
}

}  // namespace

bool can_guide_bytes(const RawView& image, int radius, float epsilon) {
    // The rest of the bound in docs/blur.md is for the rounding of floats.
    const float allowed = std::min(0.75F * (1e-6F + 1e-7F / epsilon), 1e-4F);
    return FixedPoint(image, radius, epsilon).error() <= allowed &&
           can_slide(fit_key(image), image, radius) && can_slide(blend_key(image), image, radius);
}

void guide_bytes(const RawView& image, const RawView& guide, int radius, float epsilon, const RawView& out) {
    const FixedPoint fixed(image, radius, epsilon);
    const bool one_for_all = guide.channels != image.channels;
    const auto filter = [&](const Box& tile, const RawView& scratch) {
        const Box fitted = with_margin(tile, radius, image.width, image.height);
        const Box source = with_margin(fitted, radius, image.width, image.height);
        const RawView slopes = scratch.region({0, 0, fitted.width, fitted.height});
        const RawView offsets = scratch.region({0, scratch.height / 2, fitted.width, fitted.height});
        SlidingCall(fit_key(image), image.region(source), radius, relative_to(source, fitted), false)
            .input("guide", guide.region(source))
            .scalar("one_for_all", one_for_all)
            .scalar("scale", fixed.scale)
            .input("input", image.region(source))
            .scalar("epsilon", std::min(epsilon, 1e30F) * 255 * 255)
            .scalar("steepest", fixed.steepest)
            .whole_output("fits.0", slopes)
            .whole_output("fits.1", offsets)
            .run();
        SlidingCall(blend_key(image), slopes, radius, relative_to(fitted, tile), false)
            .input("guide", guide.region(fitted))
            .scalar("one_for_all", one_for_all)
            .scalar("scale", fixed.scale)
            .input("slopes", slopes)
            .input("offsets", offsets)
            .output("output", out.region(tile))
            .run();
    };

    const std::vector<Box> tiles = tiles_of(image, radius);
    std::atomic<std::size_t> next{0};
    const auto take_tiles = [&](int /*thread*/) {
        const auto with_reach = [&](int side, int limit) {
            return side + std::min(2 * radius, limit - side);
        };
        const Storage scratch(with_reach(tiles[0].width, image.width),
                              2 * with_reach(tiles[0].height, image.height), image.channels, sizeof(int32_t),
                              image.device);
        for (std::size_t i = next++; i < tiles.size(); i = next++) {
            filter(tiles[i], scratch.view());
        }
    };
    const std::size_t threads = image.device.backend() == Backend::host ? host_threads() : 1;
    for_each_in_parallel(static_cast<int>(std::min(threads, tiles.size())), take_tiles);
}

}  // namespace bromide::detail
