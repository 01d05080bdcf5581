#include <bromide/smooth.h>
#include <bromide/transpose.h>

#include <algorithm>
#include <cmath>

#include "checks.h"
#include "ops/solver.h"
#include "pipeline_call.h"
#include "pipelines/smooth_columns.h"

namespace bromide::detail {

namespace {

constexpr double most_sigma = 1e4;

/// For a factor, and the samples of a field. The product of three is still a float.
constexpr float most_weight = 1e12F;

void require_field(std::string_view op, const RawView& image, const DiffusionField& field) {
    if (field.tensors) {
        require_companion(op, "the tensor field", field.tensors->raw(), image, 3);
        require_magnitude(op, "the tensor field", field.tensors->raw(), SampleType::float32, most_weight);
    }
    if (field.scale) {
        require_companion(op, "the scale", field.scale->raw(), image, 1);
        const Range range = require_finite(op, "the scale", field.scale->raw())[0];
        for (const float extreme : {range.min, range.max}) {
            require_between(op, "a sample of the scale", extreme, 0, most_weight);
        }
    }
}

/// Checks what all three ops take. Returns powers of two that bring each channel near 1, where sums of
/// squares neither overflow nor vanish.
Gains check_and_find_gains(std::string_view op, const RawView& image, SampleType type,
                           const DiffusionField& field, const RawView& out) {
    require_channels(op, image.channels);
    require_elementwise_output(op, image, out);
    require_span(op, image);
    require_field(op, image, field);
    const std::vector<Range> ranges = require_finite(op, "the image", image, type);
    Gains gains = unit_gains;
    for (int c = 0; c < image.channels; ++c) {
        int exponent = 0;
        std::frexp(std::max(-ranges[c].min, ranges[c].max), &exponent);
        gains.at(c) = std::ldexp(1.0F, -std::clamp(exponent, -120, 120));
    }
    return gains;
}

SolverReport solve(Solver& solver, int channel, const SmoothOptions& options) {
    for (SolverReport report;; ++report.iterations) {
        report.residual = solver.residual();
        const bool converged = report.residual <= options.tolerance;
        if (!converged && !solver.can_iterate()) {
            fail(ErrorCode::invalid_argument, "smooth", "the solve broke down in channel ", channel,
                 " after ", report.iterations,
                 " iterations: the tensors are not positive semidefinite, or are too large");
        }
        report.hit_limit = !converged && report.iterations == options.max_iterations;
        if (options.progress) {
            options.progress(channel, report);
        }
        if (converged || report.hit_limit) {
            return report;
        }
        solver.iterate();
    }
}

/// The response is 1 - sin^4(k / 2) on each axis: flatter than that of [1 2 1] / 4, with the same zero. It
/// fades out below sigma 1, so that sigma 0 changes nothing.
Plane without_checkerboard(const Plane& plane, double sigma) {
    const auto sixteenth = static_cast<float>(std::min(sigma * sigma, 1.0) / 16);
    const Taps taps{{1 - 6 * sixteenth, 4 * sixteenth, -sixteenth}};
    return convolve(plane, taps, taps);
}

Plane transposed(const RawView& plane) {
    Plane turned(plane.height, plane.width, plane.device);
    transpose(plane, turned);
    return turned;
}

}  // namespace

void diffusion(const RawView& image, SampleType type, double factor, const DiffusionField& field,
               const RawView& out) {
    constexpr std::string_view op = "diffusion";
    require_between(op, "the factor", factor, -most_weight, most_weight);
    const Gains gains = check_and_find_gains(op, image, type, field, out);
    if (image.empty()) {
        return;
    }
    const Diffusion k(image, factor, field);
    Planes results;
    for (int c = 0; c < image.channels; ++c) {
        results.push_back(k.apply(split_plane(image, type, c, gains.at(c))));
        const Range range = require_finite(op, "the result", results.back())[0];
        if (std::isinf(std::max(-range.min, range.max) / gains.at(c))) {
            fail(ErrorCode::invalid_argument, op, "channel ", c, " of the result is too large for floats");
        }
    }
    merge_planes(results, gains, SampleType::float32, out);
}

SolverReport smooth(const RawView& image, SampleType type, double sigma, const DiffusionField& field,
                    const SmoothOptions& options, const RawView& out) {
    constexpr std::string_view op = "smooth";
    require_between(op, "sigma", sigma, 0, most_sigma);
    require_between(op, "the tolerance", options.tolerance, 1e-10, 1);
    require_between(op, "the iteration limit", options.max_iterations, 0, INT32_MAX);
    require_channels(op, image.channels, options.has_alpha ? 2 : 1);
    const Gains gains = check_and_find_gains(op, image, type, field, out);
    if (image.empty()) {
        return {};
    }

    const Diffusion k(image, sigma * sigma / 2, field);
    SolverReport worst;
    Planes results;
    for (int c = 0; c < image.channels; ++c) {
        Plane plane = split_plane(image, type, c, gains.at(c));
        if (!options.has_alpha || c + 1 < image.channels) {
            Solver solver(k, std::move(plane));
            const SolverReport report = solve(solver, c, options);
            worst = {std::max(worst.iterations, report.iterations), std::max(worst.residual, report.residual),
                     worst.hit_limit || report.hit_limit};
            plane = options.remove_checkerboard ? without_checkerboard(solver.solution(), sigma)
                                                : std::move(solver).take_solution();
        }
        results.push_back(std::move(plane));
    }
    merge_planes(results, gains, type, out);
    return worst;
}

void smooth_along(const RawView& image, SampleType type, Axis axis, double sigma,
                  const std::optional<View<const float>>& scale, const RawView& out) {
    constexpr std::string_view op = "smooth_along";
    require_between(op, "sigma", sigma, 0, most_sigma);
    const Gains gains = check_and_find_gains(op, image, type, {{}, scale}, out);
    if (image.empty() || sigma < 1) {
        copy(image, out);
        return;
    }

    // Rows are solved as columns, since neighbouring columns make a vector or a warp.
    const auto turned = [axis](Plane plane) {
        return axis == Axis::x ? transposed(plane) : std::move(plane);
    };
    const Plane links =
        turned(scale ? split_plane(scale->raw(), SampleType::float32, 0) : Plane::filled(image, 1));
    Planes results;
    for (int c = 0; c < image.channels; ++c) {
        Plane solved = Plane::like(links);
        plane_call("smooth_columns", image.device)
            .whole_input("input", turned(split_plane(image, type, c, gains.at(c))))
            .whole_input("scale", links)
            .scalar("factor", static_cast<float>(sigma * sigma / 2))
            .whole_output("output", solved)
            .run();
        results.push_back(turned(std::move(solved)));
    }
    merge_planes(results, gains, type, out);
}

}  // namespace bromide::detail
