#pragma once

#include <bromide/image.h>
#include <bromide/sample_type.h>

// Filters over square windows, at a cost that does not depend on the window's size. They take uint8, uint16
// and float images of 1 to 4 channels.
//
// The window of radius r is the centred square of 2r + 1 pixels a side, clipped to the image, and a mean
// divides by the area that is left. A float sample that is NaN or infinite counts as 0. An output must not
// overlap an input.

namespace bromide {

enum class Alpha {
    none,  ///< All channels are treated alike.
    /// The last of 2 or 4 channels is alpha, not premultiplied, and weights the others, so that transparent
    /// pixels lend no colour. Where a whole window is transparent, the colour is 0.
    last,
};

/// In the image's own levels, so the variance of a uint8 image can reach 127.5 squared.
struct LocalStatistics {
    Image<float> mean;
    Image<float> variance;
};

namespace detail {
void box_blur(const RawView& image, SampleType type, int radius, const RawView& out, Alpha alpha);
void variable_blur(const RawView& image, SampleType type, const RawView& radii, const RawView& out,
                   Alpha alpha);
void depth_of_field(const RawView& image, SampleType type, const RawView& depth, SampleType depth_type,
                    float focus, float max_radius, const RawView& out, Alpha alpha);
void local_statistics(const RawView& image, SampleType type, int radius, const RawView& mean,
                      const RawView& variance);
void guided_filter(const RawView& image, SampleType type, const RawView& guide, SampleType guide_type,
                   int radius, float epsilon, const RawView& out);
}  // namespace detail

/// The mean of each window. Integers round to nearest, halves up, and are the same on every backend.
template <class In, class Out, class T = ElementOf<In>, class = ElementOf<Out>>
void box_blur(const In& image, int radius, Out&& out, Alpha alpha = Alpha::none) {
    detail::box_blur(detail::readable<T>(image), detail::photo_sample_type<T>(), radius,
                     detail::writable<T>(out), alpha);
}

template <class In>
Image<ElementOf<In>> box_blur(const In& image, int radius, Alpha alpha = Alpha::none) {
    auto out = detail::image_like(image);
    box_blur(image, radius, out, alpha);
    return out;
}

/// A box blur whose radius at each pixel is in `radii`, one channel of floats. A whole radius gives what
/// `box_blur` does, and a fractional one blends its two neighbours. NaN and negative radii count as 0.
template <class In, class Radii, class Out, class T = ElementOf<In>, class = ElementOf<Out>>
void variable_blur(const In& image, const Radii& radii, Out&& out, Alpha alpha = Alpha::none) {
    detail::variable_blur(detail::readable<T>(image), detail::photo_sample_type<T>(),
                          detail::readable<float>(radii), detail::writable<T>(out), alpha);
}

template <class In, class Radii>
Image<ElementOf<In>> variable_blur(const In& image, const Radii& radii, Alpha alpha = Alpha::none) {
    auto out = detail::image_like(image);
    variable_blur(image, radii, out, alpha);
    return out;
}

/// `variable_blur` with radii of max_radius x |depth - focus|. `depth` has one channel of any of the three
/// types, and runs from 0 at black to 1 at white, as `focus` does. Floats are clamped, and NaN is in focus.
template <class In, class Depth, class Out, class T = ElementOf<In>, class = ElementOf<Out>>
void depth_of_field(const In& image, const Depth& depth, float focus, float max_radius, Out&& out,
                    Alpha alpha = Alpha::none) {
    using D = ElementOf<Depth>;
    detail::depth_of_field(detail::readable<T>(image), detail::photo_sample_type<T>(),
                           detail::readable<D>(depth), detail::photo_sample_type<D>(), focus, max_radius,
                           detail::writable<T>(out), alpha);
}

template <class In, class Depth>
Image<ElementOf<In>> depth_of_field(const In& image, const Depth& depth, float focus, float max_radius,
                                    Alpha alpha = Alpha::none) {
    auto out = detail::image_like(image);
    depth_of_field(image, depth, focus, max_radius, out, alpha);
    return out;
}

/// The mean and the variance of each window, as floats. A variance is never negative and never NaN.
template <class In, class Mean, class Variance, class T = ElementOf<In>>
void local_statistics(const In& image, int radius, Mean&& mean, Variance&& variance) {
    detail::local_statistics(detail::readable<T>(image), detail::photo_sample_type<T>(), radius,
                             detail::writable<float>(mean), detail::writable<float>(variance));
}

template <class In, class = ElementOf<In>>
LocalStatistics local_statistics(const In& image, int radius) {
    LocalStatistics out{detail::image_like<float>(image, image.channels()),
                        detail::image_like<float>(image, image.channels())};
    local_statistics(image, radius, out.mean, out.variance);
    return out;
}

/// He, Sun and Tang's guided filter: smooths `image`, but keeps the edges of `guide`. The guide may be of
/// another type, and has one channel for all of the image's or one for each. Windows in which its variance is
/// well under `epsilon` are smoothed flat; that variance counts white as 1, and `epsilon` is at least 1e-9.
template <class In, class Guide, class Out, class T = ElementOf<In>>
void guided_filter(const In& image, const Guide& guide, int radius, float epsilon, Out&& out) {
    using G = ElementOf<Guide>;
    detail::guided_filter(detail::readable<T>(image), detail::photo_sample_type<T>(),
                          detail::readable<G>(guide), detail::photo_sample_type<G>(), radius, epsilon,
                          detail::writable<T>(out));
}

template <class In, class Guide>
Image<ElementOf<In>> guided_filter(const In& image, const Guide& guide, int radius, float epsilon) {
    auto out = detail::image_like(image);
    guided_filter(image, guide, radius, epsilon, out);
    return out;
}

}  // namespace bromide
