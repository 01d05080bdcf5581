#pragma once

#include <bromide/image.h>
#include <bromide/sample_type.h>

// One-channel images made from a photo's channels, for uint8, uint16 and float.

namespace bromide {

namespace detail {
void luma(const RawView& image, SampleType type, const RawView& out);
void visibility_mask(const RawView& image, SampleType type, const RawView& out);
}  // namespace detail

/// 0.299 R + 0.587 G + 0.114 B of a 3- or 4-channel image. Integers round to nearest, halves up.
template <class In, class Out, class T = ElementOf<In>>
void luma(const In& image, Out&& out) {
    detail::luma(detail::readable<T>(image), detail::photo_sample_type<T>(), detail::writable<T>(out));
}

template <class In>
Image<ElementOf<In>> luma(const In& image) {
    auto out = detail::image_like<ElementOf<In>>(image, 1);
    luma(image, out);
    return out;
}

/// 255 where the last channel, alpha, is above zero, and 0 elsewhere: a mask for `histogram`.
template <class In, class Out, class T = ElementOf<In>>
void visibility_mask(const In& image, Out&& out) {
    detail::visibility_mask(detail::readable<T>(image), detail::photo_sample_type<T>(),
                            detail::writable<uint8_t>(out));
}

template <class In, class = ElementOf<In>>
Image<uint8_t> visibility_mask(const In& image) {
    auto out = detail::image_like<uint8_t>(image, 1);
    visibility_mask(image, out);
    return out;
}

}  // namespace bromide
