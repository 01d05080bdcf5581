#include <bromide/blur.h>
#include <bromide/smooth.h>

#include <cmath>

#include "arguments.h"
#include "descriptions.h"
#include "status.h"

using namespace bromide;
using namespace bromide::c_api;

namespace {

Samples photo(const bromide_pixels* pixels, std::string_view name) {
    return input_samples(pixels, name, {SampleType::uint8, SampleType::uint16, SampleType::float32});
}

detail::RawView float_output(const bromide_pixels* pixels, std::string_view name) {
    return output_samples(pixels, name, {SampleType::float32}).view;
}

/// Premultiplied alpha is filtered like any other channel.
bool has_straight_alpha(const Samples& in) {
    if (in.format.alpha == AlphaKind::straight && in.format.alpha_first) {
        fail(ErrorCode::invalid_argument, "pixels",
             "this function takes straight alpha only as the last channel");
    }
    return in.format.alpha == AlphaKind::straight;
}

Alpha alpha_of(const Samples& in) {
    return has_straight_alpha(in) ? Alpha::last : Alpha::none;
}

/// Whether smoothing leaves the last channel out. Padding must not steer it.
bool skips_last_channel(const Samples& in) {
    return has_straight_alpha(in) || (in.format.alpha == AlphaKind::padding && !in.format.alpha_first);
}

/// The residual falls by about the same factor in each iteration, so its logarithm says how far a channel is.
auto solver_progress(const Progress& progress, int channels, double tolerance) {
    return [=, furthest = 0.0](int channel, const SolverReport& report) mutable {
        const bool is_done = report.hit_limit || report.residual <= tolerance;
        const double of_channel = is_done                ? 1
                                  : report.residual >= 1 ? 0
                                                         : std::log(report.residual) / std::log(tolerance);
        furthest = std::max(furthest, (channel + of_channel) / channels);
        progress(furthest);
    };
}

}  // namespace

bromide_status bromide_box_blur(const bromide_pixels* pixels, int radius, const bromide_pixels* out) {
    return guarded([&] {
        const Samples in = photo(pixels, "pixels");
        detail::box_blur(in.view, in.type(), radius, output_like(in, out), alpha_of(in));
    });
}

bromide_status bromide_variable_blur(const bromide_pixels* pixels, const bromide_pixels* radii,
                                     const bromide_pixels* out) {
    return guarded([&] {
        const Samples in = photo(pixels, "pixels");
        detail::variable_blur(in.view, in.type(), input_samples(radii, "radii", {SampleType::float32}).view,
                              output_like(in, out), alpha_of(in));
    });
}

bromide_status bromide_local_statistics(const bromide_pixels* pixels, int radius, const bromide_pixels* mean,
                                        const bromide_pixels* variance) {
    return guarded([&] {
        const Samples in = photo(pixels, "pixels");
        detail::local_statistics(in.view, in.type(), radius, float_output(mean, "mean"),
                                 float_output(variance, "variance"));
    });
}

bromide_status bromide_guided_filter(const bromide_pixels* pixels, const bromide_pixels* guide, int radius,
                                     float epsilon, const bromide_pixels* out) {
    return guarded([&] {
        const Samples in = photo(pixels, "pixels"), edges = photo(guide, "guide");
        detail::guided_filter(in.view, in.type(), edges.view, edges.type(), radius, epsilon,
                              output_like(in, out));
    });
}

bromide_status bromide_estimate_tensors(const bromide_pixels* pixels, const bromide_pixels* tensors,
                                        const bromide_tensor_options* options) {
    return guarded([&] {
        const Samples in = photo(pixels, "pixels");
        const detail::RawView out = float_output(tensors, "tensors");
        const bromide_tensor_options given = read_options(options, bromide_default_tensor_options());
        const auto narrow = [](double value) { return static_cast<float>(value); };
        detail::structure_tensors(in.view, in.type(), {narrow(given.window), skips_last_channel(in)}, out);
        detail::diffusion_tensors(
            out, {narrow(given.power), narrow(given.epsilon), narrow(given.across), narrow(given.along)},
            out);
    });
}

bromide_status bromide_smooth(const bromide_pixels* pixels, double sigma, const bromide_pixels* out,
                              const bromide_smooth_options* options, bromide_progress_fn progress,
                              void* user) {
    return guarded([&](Warnings& warnings) {
        const Samples in = photo(pixels, "pixels");
        const bromide_smooth_options given = read_options(options, bromide_default_smooth_options());
        const DiffusionField field{optional_view<float>(given.tensors, "tensors"),
                                   optional_view<float>(given.scale, "scale")};
        SmoothOptions solving{given.tolerance, given.max_iterations, skips_last_channel(in),
                              given.remove_checkerboard != 0};
        if (progress != nullptr) {
            solving.progress = solver_progress(
                progress_of(progress, user), in.view.channels - (solving.has_alpha ? 1 : 0), given.tolerance);
        }
        if (detail::smooth(in.view, in.type(), sigma, field, solving, output_like(in, out)).hit_limit) {
            warnings.push_back("smooth: the solve stopped at " + std::to_string(given.max_iterations) +
                               " iterations, short of the tolerance");
        }
    });
}

bromide_status bromide_smooth_along(const bromide_pixels* pixels, bromide_axis axis, double sigma,
                                    const bromide_pixels* scale, const bromide_pixels* out) {
    return guarded([&] {
        const Samples in = photo(pixels, "pixels");
        detail::smooth_along(in.view, in.type(), axis_of(axis), sigma, optional_view<float>(scale, "scale"),
                             output_like(in, out));
    });
}
