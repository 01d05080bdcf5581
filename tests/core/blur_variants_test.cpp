// Most of these pipelines are steps of a filter, and are checked through it.

#include "core/harness.h"
#include "ops/local_statistics.h"
#include "pipeline_call.h"
#include "reference/blur.h"

using namespace bromide;
using namespace bromide::test;
using reference::largest_difference;
using reference::white;

namespace {

/// The references are slow, and a few rows of a wide image show as much as many.
Trial shrunk(Trial trial, int pixels) {
    trial.width = std::min(trial.width, 4099);
    trial.height = std::min(trial.height, std::max(3, pixels / trial.width));
    return trial;
}

/// Often small, and otherwise anything up to beyond the image.
int radius_for(const Trial& trial) {
    reference::Random random(trial.seed);
    const int limits[] = {2, 20, std::min(trial.width, trial.height),
                          std::max(trial.width, trial.height) + 2};
    return random.between(0, limits[random.between(0, 3)]);
}

/// An error of `share` of white, and then rounding.
template <class T>
double allowed(double share) {
    return share * white<T> + (std::is_integral_v<T> ? 0.5 : 0);
}

template <class T>
Placed<T> output_for(const Trial& trial) {
    return {trial.width, trial.height, trial.channels, trial.output};
}

/// `blur(image, radius, out)` must do what `box_blur` does.
template <class T, class Blur>
void check_as_box_blur(const Trial& trial, int radius, Alpha alpha, const Blur& blur) {
    CAPTURE(radius);
    const Image<T> image = trial.noise<T>();
    Placed<T> out = output_for<T>(trial);
    blur(Placed<T>(image, trial.input).view(), radius, out.view());
    const double bound = std::is_integral_v<T> ? 0 : 2e-7;
    CHECK(largest_difference(out.result(), reference::box_blur(image, radius, alpha)) <= bound);
}

template <class T>
void check_box_blur(const Trial& trial, int radius, Alpha alpha) {
    check_as_box_blur<T>(trial, radius, alpha,
                         [&](View<T> image, int same, View<T> out) { box_blur(image, same, out, alpha); });
}

Alpha alpha_if_possible(const Trial& trial) {
    return trial.channels % 2 == 0 ? Alpha::last : Alpha::none;
}

/// Called directly, because only huge images reach the wide uint8 variant, and only large ones get bands.
const VariantCheck box_blur_check("box_blur", [](const detail::VariantKey& key, const Trial& any_trial) {
    const bool fills_31_bits = key.mode == "narrow" && key.input == SampleType::uint16;
    const Trial trial = shrunk(any_trial, fills_31_bits ? 32'767 : 100'000);
    const int band_rows = reference::Random(trial.seed + 1).between(1, trial.height);
    CAPTURE(band_rows);
    const auto call = [&](const auto& image, int radius, const auto& out) {
        detail::PipelineCall(key, device())
            .input("input", image.raw())
            .scalar("radius", radius)
            .scalar("band_rows", band_rows)
            .output("output", out.raw())
            .run();
    };
    const Alpha alpha = key.mode == "alpha" ? Alpha::last : Alpha::none;
    const int radius = key.mode == "short" ? radius_for(trial) % 8 : radius_for(trial);
    with_photo_type(key.input,
                    [&](auto zero) { check_as_box_blur<decltype(zero)>(trial, radius, alpha, call); });
});

const VariantCheck byte_blur_check("byte_blur", [](const detail::VariantKey& /*key*/, const Trial& trial) {
    check_box_blur<uint8_t>(trial, radius_for(trial), Alpha::none);
});

/// Only windows that span several bands of rows are started from groups.
const VariantCheck row_groups_check("row_groups", [](const detail::VariantKey& /*key*/, const Trial& trial) {
    const Trial smaller = shrunk(trial, 30'000);
    check_box_blur<uint8_t>(smaller, smaller.height / 2 + radius_for(smaller), Alpha::none);
});

/// Only windows too wide for a strip take a table.
const VariantCheck box_mean_check("box_mean", [](const detail::VariantKey& /*key*/, Trial trial) {
    const int least_radius = 2100 / trial.channels;
    trial.width += least_radius;
    trial = shrunk(trial, 50'000);
    check_box_blur<uint8_t>(trial, least_radius + radius_for(trial) % 100, Alpha::none);
});

const VariantCheck premultiply_check("premultiply", [](const detail::VariantKey& key, const Trial& trial) {
    with_photo_type(key.input, [&](auto zero) {
        const Trial smaller = shrunk(trial, 8000);
        check_box_blur<decltype(zero)>(smaller, radius_for(smaller), alpha_if_possible(trial));
    });
});

template <class T>
void check_variable_blur(const Trial& trial) {
    const Image<T> image = trial.noise<T>();
    Image<float> radii = reference::noise<float>(trial.width, trial.height, 1, trial.seed + 1);
    const auto largest = static_cast<float>(radius_for(trial) + 1);
    reference::for_each_pixel(radii, [&](int x, int y) { radii(x, y) *= largest; });
    const Alpha alpha = trial.seed % 2 == 0 ? alpha_if_possible(trial) : Alpha::none;

    Placed<T> out = output_for<T>(trial);
    variable_blur(Placed<T>(image, trial.input).view(), Placed<float>(radii, trial.output).view(), out.view(),
                  alpha);
    CHECK(largest_difference(out.result(), reference::variable_blur(image, radii, alpha)) <=
          allowed<T>(1e-6));
}

const VariantCheck variable_blur_check("variable_blur", [](const detail::VariantKey& key,
                                                           const Trial& trial) {
    with_photo_type(key.output, [&](auto zero) { check_variable_blur<decltype(zero)>(shrunk(trial, 8000)); });
});

/// `find(image, radius, mean, variance)` must do what `local_statistics` does.
template <class T, class Find>
void check_statistics(const Trial& trial, const Find& find) {
    const int radius = radius_for(trial);
    CAPTURE(radius);
    const Image<T> image = trial.noise<T>();
    Placed<float> mean = output_for<float>(trial), variance = output_for<float>(trial);
    find(Placed<T>(image, trial.input).view().raw(), radius, mean.view().raw(), variance.view().raw());
    const reference::Statistics expected = reference::local_statistics(image, radius);
    CHECK(largest_difference(mean.result(), expected.mean, 1e-3 * white<T>) <= 1e-6);
    CHECK(largest_difference(variance.result(), expected.variance, 1e-3 * white<T>) <= 1e-6);
}

/// Called directly, because integers take tables only for huge windows.
const VariantCheck table_moments_check("local_moment", [](const detail::VariantKey& key, const Trial& trial) {
    const SampleType type = key.input != SampleType::uint64 ? SampleType::float32
                            : trial.seed % 2 == 0           ? SampleType::uint8
                                                            : SampleType::uint16;
    with_photo_type(type, [&](auto zero) {
        check_statistics<decltype(zero)>(shrunk(trial, 8000), [&](const auto& image, const auto&... rest) {
            detail::statistics_from_tables(image, type, rest...);
        });
    });
});

/// Each channel has its own size and both signs, so a unit that is wrong overflows or loses the digits.
void check_fixed_point(const detail::VariantKey& /*key*/, const Trial& any_trial) {
    const Trial trial = shrunk(any_trial, 8000);
    const int radius = radius_for(trial);
    CAPTURE(radius);
    const auto exponent_of = [&](int channel) {
        return static_cast<int>((trial.seed + channel) % 5) * 20 - 40;
    };
    const auto scaled = [&](Image<float> image, int power) {
        reference::for_each_pixel(image, [&](int x, int y) {
            for (int c = 0; c < trial.channels; ++c) {
                image(x, y, c) = std::ldexp(image(x, y, c), power * exponent_of(c));
            }
        });
        return image;
    };
    Image<float> image = trial.noise<float>();
    reference::for_each_pixel(image, [&](int x, int y) { image(x, y) -= 0.75F; });
    const LocalStatistics found =
        local_statistics(Placed<float>(scaled(image.to(Device()), 1), trial.input).view(), radius);
    const reference::Statistics expected = reference::local_statistics(image, radius);
    CHECK(largest_difference(scaled(found.mean.to(Device()), -1), expected.mean, 1e-3) <= 2e-7);
    CHECK(largest_difference(scaled(found.variance.to(Device()), -2), expected.variance, 1e-3) <= 2e-7);
}

const VariantCheck fixed_units_check("fixed_units", check_fixed_point);
const VariantCheck fixed_terms_check("fixed_terms", check_fixed_point);

const VariantCheck window_moments_check("window_moments", [](const detail::VariantKey& key,
                                                             const Trial& trial) {
    with_photo_type(key.input, [&](auto zero) {
        check_statistics<decltype(zero)>(shrunk(trial, 8000), [&](const auto& image, const auto&... rest) {
            detail::local_statistics(image, key.input, rest...);
        });
    });
});

template <class T, class G>
void check_guided_filter(const Trial& any_trial, int pixels = 1200) {
    const Trial trial = shrunk(any_trial, pixels);
    const int radius = radius_for(trial);
    CAPTURE(radius);
    const Image<T> image = trial.noise<T>();
    const Image<G> guide = reference::noise<G>(trial.width, trial.height,
                                               trial.seed % 2 == 0 ? 1 : trial.channels, trial.seed + 1);
    Placed<T> out = output_for<T>(trial);
    guided_filter(Placed<T>(image, trial.input).view(), Placed<G>(guide, trial.output).view(), radius, 0.01F,
                  out.view());
    CHECK(largest_difference(out.result(), reference::guided_filter(image, guide, radius, 0.01F)) <=
          allowed<T>(1e-5));
}

const VariantCheck to_unit_check("to_unit", [](const detail::VariantKey& key, const Trial& trial) {
    with_type<uint8_t, uint16_t>(key.input,
                                 [&](auto zero) { check_guided_filter<float, decltype(zero)>(trial); });
});

const VariantCheck multiply_add_check("multiply_add", [](const detail::VariantKey& key, const Trial& trial) {
    with_photo_type(key.output, [&](auto zero) { check_guided_filter<decltype(zero), float>(trial); });
});

const VariantCheck slope_check("guided_slope", [](const detail::VariantKey& /*key*/, const Trial& trial) {
    check_guided_filter<uint16_t, uint8_t>(trial);
});

void check_guided_bytes(const detail::VariantKey& /*key*/, const Trial& trial) {
    check_guided_filter<uint8_t, uint8_t>(trial, 6000);
}

const VariantCheck guided_fit_check("guided_fit", check_guided_bytes);
const VariantCheck guided_blend_check("guided_blend", check_guided_bytes);

}  // namespace
