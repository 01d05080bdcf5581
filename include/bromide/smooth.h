#pragma once

#include <bromide/image.h>
#include <bromide/sample_type.h>
#include <bromide/scan.h>

#include <functional>
#include <optional>

// Structure-oriented smoothing, for uint8, uint16 and float images of 1 to 4 channels. docs/smoothing.md has
// the formulas. Every op here refuses NaN and infinities, and may write over its
// input. Integer results are rounded and clamped. After an exception the output is unchanged.

namespace bromide {

/// Where and which way an image diffuses. Both have its size and device, and serve all its channels.
struct DiffusionField {
    /// Three channels, d11, d12 and d22, of positive semidefinite tensors. By default the identity.
    std::optional<View<const float>> tensors = {};

    /// One channel that multiplies the tensors, and is never negative. By default 1.
    std::optional<View<const float>> scale = {};
};

/// Where the solver stands in one channel, or at the end where the worst channel did.
struct SolverReport {
    int iterations = 0;
    double residual = 0;     ///< |r| / |u|, as the iteration tracks it.
    bool hit_limit = false;  ///< It stopped at `max_iterations` and not at `tolerance`.
};

struct SmoothOptions {
    double tolerance = 1e-4;  ///< The residual to stop at, from 1e-10.
    int max_iterations = 1000;
    bool has_alpha = false;  ///< The last channel is copied and not smoothed.

    /// The operator is blind to a checkerboard, so noise near that pattern survives the solve. This removes
    /// it afterwards with a short filter, which takes under 1% from a wave 10 pixels long.
    bool remove_checkerboard = false;

    /// Called before a channel's first iteration and after each. It may throw to cancel.
    std::function<void(int channel, const SolverReport&)> progress = {};
};

struct StructureOptions {
    float window = 3;  ///< The sigma, up to 1000, of the Gaussian that averages the gradients' products.
    bool has_alpha = false;  ///< The last channel is left out.
};

/// With eu >= ev the structure tensor's eigenvalues, the diffusion tensor's are `along` the features, and
/// `across` x ((ev + epsilon) / (eu + epsilon))^`power` across them. A power of 0 gives constants.
struct TensorOptions {
    float power = 3;
    float epsilon = 1e-6F;  ///< Squared gradients well below this count as flat. From 1e-30.
    float across = 1;
    float along = 1;
};

namespace detail {
void diffusion(const RawView& image, SampleType type, double factor, const DiffusionField& field,
               const RawView& out);
SolverReport smooth(const RawView& image, SampleType type, double sigma, const DiffusionField& field,
                    const SmoothOptions& options, const RawView& out);
void smooth_along(const RawView& image, SampleType type, Axis axis, double sigma,
                  const std::optional<View<const float>>& scale, const RawView& out);
void structure_tensors(const RawView& image, SampleType type, const StructureOptions& options,
                       const RawView& out);
void diffusion_tensors(const RawView& structure, const TensorOptions& options, const RawView& out);
}  // namespace detail

/// Applies the operator K = -div(factor x scale x tensor x grad), with no flux through the border. `out` is
/// float, in the image's own units.
template <class In, class Out, class T = ElementOf<In>, class = ElementOf<Out>>
void diffusion(const In& image, Out&& out, double factor, const DiffusionField& field = {}) {
    detail::diffusion(detail::readable<T>(image), detail::photo_sample_type<T>(), factor, field,
                      detail::writable<float>(out));
}

template <class In, class = ElementOf<In>>
Image<float> diffusion(const In& image, double factor, const DiffusionField& field = {}) {
    auto out = detail::image_like<float>(image, image.channels());
    diffusion(image, out, factor, field);
    return out;
}

/// Solves (I + K) out = image with factor sigma^2 / 2, by conjugate gradients, one channel at a time. Sigma
/// is 0 to 10000. Throws if the tensors break the solve.
template <class In, class Out, class T = ElementOf<In>, class = ElementOf<Out>>
SolverReport smooth(const In& image, Out&& out, double sigma, const DiffusionField& field = {},
                    const SmoothOptions& options = {}) {
    return detail::smooth(detail::readable<T>(image), detail::photo_sample_type<T>(), sigma, field, options,
                          detail::writable<T>(out));
}

template <class T>
struct Smoothed {
    Image<T> image;
    SolverReport report;
};

template <class In, class T = ElementOf<In>>
Smoothed<T> smooth(const In& image, double sigma, const DiffusionField& field = {},
                   const SmoothOptions& options = {}) {
    Smoothed<T> result{detail::image_like(image), {}};
    result.report = smooth(image, result.image, sigma, field, options);
    return result;
}

/// Smooths each line alone by a direct solve, at a cost that does not depend on sigma. A sigma below 1
/// leaves the image as it is. `scale` is as in a DiffusionField.
template <class In, class Out, class T = ElementOf<In>, class = ElementOf<Out>>
void smooth_along(const In& image, Out&& out, Axis axis, double sigma,
                  const std::optional<View<const float>>& scale = {}) {
    detail::smooth_along(detail::readable<T>(image), detail::photo_sample_type<T>(), axis, sigma, scale,
                         detail::writable<T>(out));
}

template <class In, class T = ElementOf<In>>
Image<T> smooth_along(const In& image, Axis axis, double sigma,
                      const std::optional<View<const float>>& scale = {}) {
    auto out = detail::image_like(image);
    smooth_along(image, out, axis, sigma, scale);
    return out;
}

/// The blurred products (g1^2, g1 g2, g2^2) of the image's Gaussian derivatives, averaged over its channels.
/// White counts as 1 at every depth, and the edges are repeated.
template <class In, class Out, class T = ElementOf<In>, class = ElementOf<Out>>
void structure_tensors(const In& image, Out&& out, const StructureOptions& options = {}) {
    detail::structure_tensors(detail::readable<T>(image), detail::photo_sample_type<T>(), options,
                              detail::writable<float>(out));
}

template <class In, class = ElementOf<In>>
Image<float> structure_tensors(const In& image, const StructureOptions& options = {}) {
    auto out = detail::image_like<float>(image, 3);
    structure_tensors(image, out, options);
    return out;
}

/// Turns structure tensors into tensors that diffuse along the features.
template <class Out, class = ElementOf<Out>>
void diffusion_tensors(View<const float> structure, Out&& out, const TensorOptions& options = {}) {
    detail::diffusion_tensors(structure.raw(), options, detail::writable<float>(out));
}

inline Image<float> diffusion_tensors(View<const float> structure, const TensorOptions& options = {}) {
    auto out = detail::image_like(structure);
    diffusion_tensors(structure, out, options);
    return out;
}

/// Both steps: the tensors for smoothing this image.
template <class In, class = ElementOf<In>>
Image<float> estimate_tensors(const In& image, const StructureOptions& structure = {},
                              const TensorOptions& options = {}) {
    Image<float> tensors = structure_tensors(image, structure);
    diffusion_tensors(tensors, tensors, options);
    return tensors;
}

}  // namespace bromide
