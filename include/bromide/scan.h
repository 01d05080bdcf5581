#pragma once

#include <bromide/image.h>
#include <bromide/sample_type.h>

namespace bromide {

enum class Axis { x, y };

/// Whether a sample is part of its own sum.
enum class Scan { inclusive, exclusive };

namespace detail {
void scan(const RawView& image, SampleType type, Axis axis, Scan kind, const RawView& out);
}

/// Running sums of each line and channel, for 32- and 64-bit integers and floats in 1 to 4 channels.
/// Integers wrap. `out` must not overlap the image.
template <class In, class Out, class T = ElementOf<In>, class = ElementOf<Out>>
void scan(const In& image, Out&& out, Axis axis = Axis::x, Scan kind = Scan::inclusive) {
    static_assert(sizeof(T) >= 4, "scan takes 32- and 64-bit samples");
    detail::scan(detail::readable<T>(image), detail::sample_type<T>(), axis, kind, detail::writable<T>(out));
}

template <class In>
Image<ElementOf<In>> scan(const In& image, Axis axis = Axis::x, Scan kind = Scan::inclusive) {
    auto out = detail::image_like(image);
    scan(image, out, axis, kind);
    return out;
}

/// The same with the output last, where the other ops have it.
template <class In, class Out, class = ElementOf<Out>>
void scan(const In& image, Axis axis, Scan kind, Out&& out) {
    scan(image, out, axis, kind);
}

}  // namespace bromide
