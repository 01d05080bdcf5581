#include "reference/blur.h"
#include "reference/smoothing.h"
#include "verify/checks.h"

namespace bromide::verify {

namespace {

constexpr int radius = 9;
constexpr double sigma = 3;

using reference::white;

/// For a filter computed in float: a ten-thousandth of white, and for integers one level of rounding too.
template <class T>
constexpr double float_filter = 1e-4 * white<T> + (std::is_integral_v<T> ? 1 : 0);

template <class Pixels>
Image<float> tensors_for(const Pixels& image) {
    return reference::noise_tensors(image.width(), image.height(), 3).to(image.device());
}

template <class T>
void add_blur_checks(std::vector<Check>& checks) {
    checks.push_back(make_check<T>(
        "box_blur", std::is_integral_v<T> ? 0 : float_filter<T>,
        [](auto image) { return box_blur(image, radius); },
        [](const auto& image) { return reference::box_blur(image, radius); }));
    checks.push_back(make_check<T>(
        "local variance", 1e-4 * white<T> * white<T>,
        [](auto image) { return local_statistics(image, radius).variance; },
        [](const auto& image) { return reference::local_statistics(image, radius).variance; }));
    checks.push_back(make_check<T>(
        "depth_of_field", float_filter<T>,
        [](auto image) { return depth_of_field(image, companion_of<uint8_t>(image, 1), 0.25F, radius); },
        [](const auto& image) {
            return reference::depth_of_field(image, companion_of<uint8_t>(image, 1), 0.25F, radius);
        }));
    checks.push_back(make_check<T>(
        "guided_filter", float_filter<T>,
        [](auto image) { return guided_filter(image, companion_of<T>(image, 1), radius, 0.01F); },
        [](const auto& image) {
            return reference::guided_filter(image, companion_of<T>(image, 1), radius, 0.01F);
        }));
}

template <class T>
void add_smoothing_checks(std::vector<Check>& checks) {
    checks.push_back(make_check<T>(
        "diffusion", 1e-4 * white<T>, [](auto image) { return diffusion(image, 2, {tensors_for(image)}); },
        [](const auto& image) { return reference::diffusion(image, 2, {tensors_for(image)}); }));
    checks.push_back(make_check<T>(
        "smooth", float_filter<T>,
        [](auto image) { return smooth(image, sigma, {tensors_for(image)}, {1e-6}).image; },
        [](const auto& image) { return reference::smooth(image, sigma, {tensors_for(image)}); }));
    for (const Axis axis : {Axis::x, Axis::y}) {
        checks.push_back(make_check<T>(
            axis == Axis::x ? "smooth_along x" : "smooth_along y", float_filter<T>,
            [=](auto image) { return smooth_along(image, axis, sigma); },
            [=](const auto& image) { return reference::smooth_along(image, axis, sigma); }));
    }
    checks.push_back(make_check<T>(
        "estimate_tensors", 1e-3, [](auto image) { return estimate_tensors(image); },
        [](const auto& image) { return reference::diffusion_tensors(reference::structure_tensors(image)); }));
}

}  // namespace

void add_filter_checks(std::vector<Check>& checks) {
    add_blur_checks<uint8_t>(checks);
    add_blur_checks<uint16_t>(checks);
    add_blur_checks<float>(checks);
    add_smoothing_checks<uint8_t>(checks);
    add_smoothing_checks<uint16_t>(checks);
    add_smoothing_checks<float>(checks);
}

}  // namespace bromide::verify
