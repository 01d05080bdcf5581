#include "ops/ycbcr.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/harness.h"

using namespace bromide;
using namespace bromide::test;

namespace {

/// BT.709 in video's range, which the layout has by default.
constexpr double red_share = 0.2126, blue_share = 0.0722, green_share = 1 - red_share - blue_share;

template <class T>
struct Frame {
    Frame(const detail::VariantKey& key, const Trial& trial)
        : layout{trial.width, trial.height, sizeof(T) == 1 ? 8 : 10, key.mode == "halved",
                 key.mode == "halved" && trial.seed % 2 == 0},
          step(1 << (layout.bits - 8)),
          samples((layout.luma_bytes() + 2 * layout.chroma_bytes()) / sizeof(T)) {}

    /// The sample that serves that pixel.
    T& at(int plane, int x, int y) {
        if (plane == 0) {
            return samples[y * layout.width + x];
        }
        const std::size_t start = (layout.luma_bytes() + (plane - 1) * layout.chroma_bytes()) / sizeof(T);
        return samples[start + (layout.halves_rows ? y / 2 : y) * layout.chroma_width() +
                       (layout.halves_columns ? x / 2 : x)];
    }

    detail::YcbcrLayout layout;
    double step;
    std::vector<T> samples;
};

const VariantCheck to_rgb_check("ycbcr_to_rgb", [](const detail::VariantKey& key, const Trial& trial) {
    with_type<uint8_t, uint16_t>(key.input, [&](auto zero) {
        using T = decltype(zero);
        Frame<T> frame(key, trial);
        const Image<T> noise = trial.noise<T>();
        std::transform(noise.data(), noise.data() + frame.samples.size(), frame.samples.begin(),
                       [&](T value) { return static_cast<T>(value % (1 << frame.layout.bits)); });
        Placed<T> out(trial.width, trial.height, 3, trial.output);
        detail::ycbcr_to_rgb(frame.layout, frame.samples.data(), out.view());
        const Image<T> result = out.result();
        double largest = 0;
        for (int y = 0; y < trial.height; ++y) {
            for (int x = 0; x < trial.width; ++x) {
                const double luma = (frame.at(0, x, y) / frame.step - 16) / 219;
                const double blue =
                    luma + 2 * (1 - blue_share) * (frame.at(1, x, y) / frame.step - 128) / 224;
                const double red = luma + 2 * (1 - red_share) * (frame.at(2, x, y) / frame.step - 128) / 224;
                const std::array rgb{red, (luma - red_share * red - blue_share * blue) / green_share, blue};
                for (int c = 0; c < 3; ++c) {
                    largest = std::max(largest, std::abs(result(x, y, c) - std::clamp(rgb[c], 0.0, 1.0) *
                                                                               full_scale(key.input)));
                }
            }
        }
        CHECK(largest < 0.55);
    });
});

const VariantCheck to_plane_check("rgb_to_plane", [](const detail::VariantKey& key, const Trial& trial) {
    with_type<uint8_t, uint16_t>(key.input, [&](auto zero) {
        using T = decltype(zero);
        Frame<T> frame(key, trial);
        const Image<T> rgb = trial.noise<T>();
        detail::rgb_to_ycbcr(frame.layout, Placed<T>(rgb, trial.input).view(), frame.samples.data());
        const auto exact = [&](int plane, int x, int y) {
            const double luma =
                red_share * rgb(x, y, 0) + green_share * rgb(x, y, 1) + blue_share * rgb(x, y, 2);
            const std::array planes{219 * luma, 112 * (rgb(x, y, 2) - luma) / (1 - blue_share),
                                    112 * (rgb(x, y, 0) - luma) / (1 - red_share)};
            return (planes[plane] / full_scale(key.input) + (plane == 0 ? 16 : 128)) * frame.step;
        };
        double largest = 0;
        for (int y = 0; y < trial.height; ++y) {
            for (int x = 0; x < trial.width; ++x) {
                const int other_x = frame.layout.halves_columns ? std::min(x ^ 1, trial.width - 1) : x;
                const int other_y = frame.layout.halves_rows ? std::min(y ^ 1, trial.height - 1) : y;
                largest = std::max(largest, std::abs(frame.at(0, x, y) - exact(0, x, y)));
                for (const int plane : {1, 2}) {
                    const double sum = exact(plane, x, y) + exact(plane, other_x, y) +
                                       exact(plane, x, other_y) + exact(plane, other_x, other_y);
                    largest = std::max(largest, std::abs(frame.at(plane, x, y) - sum / 4));
                }
            }
        }
        CHECK(largest < 0.51);
    });
});

}  // namespace
