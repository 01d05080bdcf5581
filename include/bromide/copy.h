#pragma once

#include <bromide/image.h>

namespace bromide {

namespace detail {
void fill(const RawView& target, const void* element);
}

/// Sets every element, in all channels, to `value`.
template <class Out>
void fill(Out&& target, const ElementOf<Out>& value) {
    detail::fill(detail::writable<ElementOf<Out>>(target), &value);
}

/// Copies between two images or regions of one shape, on any two devices. They must not partly overlap.
/// Host memory may be reused as soon as the call returns.
template <class In, class Out, class T = ElementOf<In>>
void copy(const In& from, Out&& to) {
    detail::copy(detail::readable<T>(from), detail::writable<T>(to));
}

}  // namespace bromide
