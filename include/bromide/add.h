#pragma once

#include <bromide/image.h>
#include <bromide/sample_type.h>

namespace bromide {

namespace detail {
void add(const RawView& first, const RawView& second, SampleType type, const RawView& out);
}

/// Adds two images of one shape, element by element. uint8 and uint16 saturate; 32- and 64-bit integers wrap.
/// `out` may be one of the inputs.
template <class First, class Second, class Out, class T = ElementOf<First>>
void add(const First& first, const Second& second, Out&& out) {
    detail::add(detail::readable<T>(first), detail::readable<T>(second), detail::sample_type<T>(),
                detail::writable<T>(out));
}

template <class First, class Second>
Image<ElementOf<First>> add(const First& first, const Second& second) {
    auto out = detail::image_like(first);
    add(first, second, out);
    return out;
}

}  // namespace bromide
