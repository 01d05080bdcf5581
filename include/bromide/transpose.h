#pragma once

#include <bromide/image.h>

namespace bromide {

namespace detail {
void transpose(const RawView& image, const RawView& out);
}

/// out(x, y, c) = image(y, x, c), for any element type and channel count.
template <class In, class Out, class T = ElementOf<In>>
void transpose(const In& image, Out&& out) {
    detail::transpose(detail::readable<T>(image), detail::writable<T>(out));
}

template <class In>
Image<ElementOf<In>> transpose(const In& image) {
    Image<ElementOf<In>> out(image.height(), image.width(), image.channels(), image.device(), uninitialized);
    transpose(image, out);
    return out;
}

}  // namespace bromide
