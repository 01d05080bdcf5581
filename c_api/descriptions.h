#pragma once

#include <bromide/bromide_c.h>
#include <bromide/pixels.h>
#include <bromide/scan.h>

#include <initializer_list>
#include <string_view>

// Turns a caller's pixels, boxes and axes into those that the library takes. Errors start with `name`.

namespace bromide::c_api {

/// A bromide_pixels with its constants checked and its zero strides filled in. Its memory is not checked yet.
struct Description {
    bromide_pixels given;
    PixelFormat format;  ///< It may have one of the types for sums.
    Strides strides;
    Device device;
};

Description describe(const bromide_pixels* pixels, std::string_view name);

/// For the functions that take any layout.
ConstPixelView input(const bromide_pixels* pixels, std::string_view name);
PixelView output(const bromide_pixels* pixels, std::string_view name);

/// For the primitives, which take interleaved, top-down samples.
struct Samples {
    detail::RawView view;
    PixelFormat format;

    SampleType type() const { return format.type; }
};

/// With no `types`, any will do.
Samples input_samples(const bromide_pixels* pixels, std::string_view name,
                      std::initializer_list<SampleType> types = {});
Samples output_samples(const bromide_pixels* pixels, std::string_view name,
                       std::initializer_list<SampleType> types = {});

/// The argument `out`, where it must have the input's type.
inline detail::RawView output_like(const Samples& in, const bromide_pixels* out) {
    return output_samples(out, "out", {in.type()}).view;
}

/// Empty for NULL.
template <class T>
std::optional<View<const T>> optional_view(const bromide_pixels* pixels, std::string_view name) {
    if (pixels == nullptr) {
        return std::nullopt;
    }
    return View<const T>(input_samples(pixels, name, {detail::sample_type<T>()}).view);
}

/// `model`, with the memory, size and strides of `place`.
bromide_pixels placed_at(bromide_pixels model, const detail::RawPixels& place);

Axis axis_of(bromide_axis axis);

inline Box box_of(const bromide_box& box) {
    return {box.x, box.y, box.width, box.height};
}

inline bromide_box c_box_of(const Box& box) {
    return {box.x, box.y, box.width, box.height};
}

}  // namespace bromide::c_api
