#include "descriptions.h"

#include <bromide/cuda.h>
#include <bromide/opencl.h>

#include <cstdlib>

#include "arguments.h"
#include "devices.h"
#include "pixels/layout.h"

namespace bromide::c_api {

using detail::RawPixels;
using detail::RawView;

namespace {

enum class AlphaPlace { none, first, last };

struct Layout {
    Channels channels;
    AlphaPlace alpha;
};

// Each table is in the order of the header's constants.
constexpr SampleType sample_types[] = {
    SampleType::uint8,  SampleType::uint16, SampleType::int16,  SampleType::float16, SampleType::float32,
    SampleType::uint32, SampleType::int32,  SampleType::uint64, SampleType::int64,   SampleType::float64};
constexpr Layout layouts[] = {{Channels::grey, AlphaPlace::none},  {Channels::grey, AlphaPlace::last},
                              {Channels::rgb, AlphaPlace::none},   {Channels::rgb, AlphaPlace::last},
                              {Channels::bgr, AlphaPlace::none},   {Channels::bgr, AlphaPlace::last},
                              {Channels::rgb, AlphaPlace::first},  {Channels::bgr, AlphaPlace::first},
                              {Channels::grey, AlphaPlace::first}, {Channels::bands, AlphaPlace::none},
                              {Channels::bands, AlphaPlace::last}, {Channels::bands, AlphaPlace::first}};
constexpr AlphaKind alpha_kinds[] = {AlphaKind::straight, AlphaKind::premultiplied, AlphaKind::padding};
constexpr Encoding encodings[] = {Encoding::srgb, Encoding::linear};
constexpr Axis axes[] = {Axis::x, Axis::y};

PixelFormat format_of(const bromide_pixels& pixels, std::string_view name) {
    const Layout layout = named_by(pixels.layout, layouts, name, "layout", BROMIDE_GREY);
    const AlphaKind alpha = named_by(pixels.alpha, alpha_kinds, name, "alpha");
    if (layout.channels == Channels::bands) {
        detail::require_between(name, "bands", static_cast<double>(pixels.bands), 1, 65535);
    } else if (pixels.bands != 0) {
        fail(ErrorCode::invalid_argument, name, "bands is ", pixels.bands, ", but the layout has none");
    }
    return {named_by(pixels.type, sample_types, name, "type", BROMIDE_UINT8),
            layout.channels,
            layout.alpha == AlphaPlace::none ? AlphaKind::none : alpha,
            named_by(pixels.encoding, encodings, name, "encoding"),
            layout.alpha == AlphaPlace::first,
            static_cast<int>(pixels.bands)};
}

/// Refuses a stride so long that sums of its steps could overflow.
std::ptrdiff_t addressable(std::ptrdiff_t stride, int count, std::string_view name, const char* field) {
    const std::ptrdiff_t most = PTRDIFF_MAX / 4 / std::max(count, 1);
    if (stride > most || stride < -most) {
        fail(ErrorCode::too_large, name, field, " is ", stride, ", and ", count,
             " such steps cannot be addressed");
    }
    return stride;
}

Strides strides_of(const bromide_pixels& pixels, const PixelFormat& format, std::string_view name) {
    const auto size = static_cast<std::ptrdiff_t>(sample_bytes(format.type));
    const int channels = format.channel_count();
    const auto given_or = [](std::ptrdiff_t given, std::ptrdiff_t gapless) {
        return given != 0 ? given : gapless;
    };
    Strides strides;
    strides.channel = addressable(given_or(pixels.channel_stride, size), channels, name, "channel_stride");
    const bool is_planar = std::abs(strides.channel) > size;
    strides.pixel = addressable(given_or(pixels.pixel_stride, is_planar ? size : size * channels),
                                pixels.width, name, "pixel_stride");
    strides.row = addressable(given_or(pixels.row_stride, std::abs(strides.pixel) * pixels.width),
                              pixels.height, name, "row_stride");
    return strides;
}

/// Puts the argument's name in place of that of the C++ function which refuses it.
template <class Borrow>
auto naming(std::string_view name, const Borrow& borrow) {
    try {
        return borrow();
    } catch (const Error& error) {
        const std::string_view message = error.what();
        const std::size_t colon = message.find(": ");
        fail(error.code(), name, colon == std::string_view::npos ? message : message.substr(colon + 2));
    }
}

/// Lays `shape` over the caller's memory, starting `before` bytes ahead of the first sample. A GPU's driver
/// is asked whether all of it is there.
RawView borrowed(const Description& pixels, RawView shape, std::size_t before, bool writable) {
    const std::size_t alignment = sample_bytes(pixels.format.type), offset = pixels.given.offset;
    shape.memory = pixels.given.data;
    if (shape.empty()) {
        shape.device = pixels.device;
        return shape;
    }
    if (shape.memory == nullptr) {
        fail(ErrorCode::invalid_argument, "pixels", "data is NULL");
    }
    if (pixels.device.backend() == Backend::opencl) {
        if (before > offset) {
            fail(ErrorCode::invalid_argument, "pixels", "the strides reach ", before - offset,
                 " bytes before the start of the cl_mem");
        }
        return detail::borrow_opencl(pixels.device, shape, offset - before, alignment, writable);
    }
    shape.memory = static_cast<std::byte*>(shape.memory) + offset - before;
    if (pixels.device.backend() == Backend::cuda) {
        return detail::borrow_cuda(pixels.device, shape, alignment);
    }
    detail::require_multiple("pixels", "the address", reinterpret_cast<std::uintptr_t>(shape.memory),
                             alignment);
    return shape;
}

RawPixels pixels_of(const bromide_pixels* given, std::string_view name, bool writable) {
    const Description pixels = describe(given, name);
    const RawPixels shape{Device(),      nullptr,       0, pixels.given.width, pixels.given.height,
                          pixels.format, pixels.strides};
    return naming(name, [&] {
        // Any layout lies inside a block of bytes, which is borrowed as one large element.
        const auto [first, end] =
            shape.empty() ? std::pair<std::ptrdiff_t, std::ptrdiff_t>() : detail::bytes_spanned(shape);
        const RawView block{Device(), nullptr, 0, shape.empty() ? 0 : 1,
                            1,        1,       1, static_cast<std::size_t>(end - first)};
        return RawPixels::within(borrowed(pixels, block, -first, writable), -first, shape.width, shape.height,
                                 shape.format, shape.strides);
    });
}

void require_type(SampleType type, std::initializer_list<SampleType> types, std::string_view name) {
    if (types.size() == 0 || std::find(types.begin(), types.end(), type) != types.end()) {
        return;
    }
    std::string choices;
    for (const SampleType& choice : types) {
        choices.append(choices.empty()              ? ""
                       : &choice + 1 == types.end() ? " or "
                                                    : ", ")
            .append(to_string(choice));
    }
    fail(ErrorCode::invalid_argument, name, "its type is ", to_string(type), ", and must be ", choices);
}

Samples samples_of(const bromide_pixels* given, std::string_view name,
                   std::initializer_list<SampleType> types, bool writable) {
    const Description pixels = describe(given, name);
    require_type(pixels.format.type, types, name);
    const std::optional<RawView> shape = detail::as_view(
        {Device(), nullptr, 0, pixels.given.width, pixels.given.height, pixels.format, pixels.strides});
    if (!shape) {
        fail(ErrorCode::invalid_argument, name,
             "this function takes only interleaved, top-down pixels whose rows do not overlap");
    }
    if (shape->height > 1) {
        detail::require_multiple(name, "row_stride", pixels.strides.row, shape->element_size);
    }
    return {naming(name, [&] { return borrowed(pixels, *shape, 0, writable); }), pixels.format};
}

}  // namespace

Description describe(const bromide_pixels* pixels, std::string_view name) {
    const bromide_pixels given = read_struct(pixels, bromide_pixels_of(nullptr, 0, 0, 0, 0), name);
    const PixelFormat format = format_of(given, name);
    detail::require_valid_shape(name, given.width, given.height, format.channel_count());
    if (given.offset > PTRDIFF_MAX / 4) {
        fail(ErrorCode::too_large, name, "an offset of ", given.offset, " cannot be addressed");
    }
    return {given, format, strides_of(given, format, name), device_of(given.device)};
}

ConstPixelView input(const bromide_pixels* pixels, std::string_view name) {
    return ConstPixelView(pixels_of(pixels, name, false));
}

PixelView output(const bromide_pixels* pixels, std::string_view name) {
    return PixelView(pixels_of(pixels, name, true));
}

Samples input_samples(const bromide_pixels* pixels, std::string_view name,
                      std::initializer_list<SampleType> types) {
    return samples_of(pixels, name, types, false);
}

Samples output_samples(const bromide_pixels* pixels, std::string_view name,
                       std::initializer_list<SampleType> types) {
    return samples_of(pixels, name, types, true);
}

bromide_pixels placed_at(bromide_pixels model, const RawPixels& place) {
    const bool is_address = place.device.backend() != Backend::opencl && place.memory != nullptr;
    model.data = is_address ? static_cast<std::byte*>(place.memory) + place.offset : place.memory;
    model.offset = is_address ? 0 : place.offset;
    model.width = place.width;
    model.height = place.height;
    model.row_stride = place.strides.row;
    model.pixel_stride = place.strides.pixel;
    model.channel_stride = place.strides.channel;
    return model;
}

Axis axis_of(bromide_axis axis) {
    return named_by(axis, axes, "axis", "it");
}

}  // namespace bromide::c_api
