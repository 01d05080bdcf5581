#include <algorithm>
#include <array>
#include <cstdlib>

#include "checks.h"
#include "pixels/layout.h"

namespace bromide::detail {

namespace {

constexpr std::string_view op = "PixelView";

/// No two samples may share memory, so each stride must step over all that the smaller ones reach.
void require_valid_strides(const RawPixels& pixels) {
    struct Axis {
        const char* field;
        std::ptrdiff_t stride;
        int count;
    };
    std::array axes{Axis{"strides.channel", pixels.strides.channel, pixels.format.channel_count()},
                    Axis{"strides.pixel", pixels.strides.pixel, pixels.width},
                    Axis{"strides.row", pixels.strides.row, pixels.height}};
    const auto size = static_cast<std::ptrdiff_t>(sample_bytes(pixels.format.type));
    for (const auto& [field, stride, count] : axes) {
        const std::ptrdiff_t most = PTRDIFF_MAX / 4 / count;
        if (stride > most || stride < -most) {
            fail(ErrorCode::too_large, op, field, " is ", stride, ", and ", count,
                 " such steps cannot be addressed");
        }
        if (count > 1 && stride % size != 0) {
            fail(ErrorCode::invalid_argument, op, field, " is ", stride,
                 ", which is not a multiple of a sample's ", size, " bytes");
        }
    }
    std::stable_sort(axes.begin(), axes.end(),
                     [](const Axis& a, const Axis& b) { return std::abs(a.stride) < std::abs(b.stride); });
    std::ptrdiff_t reached = size;
    for (const auto& [field, stride, count] : axes) {
        if (count > 1 && std::abs(stride) < reached) {
            fail(ErrorCode::invalid_argument, op, field, " is ", stride,
                 " bytes, so samples overlap; it must be at least ", reached);
        }
        reached += std::abs(stride) * (count - 1);
    }
}

RawPixels checked(const RawPixels& pixels) {
    require_valid(op, pixels.format);
    require_valid_shape(op, pixels.width, pixels.height, pixels.format.channel_count());
    if (pixels.empty()) {
        return pixels;
    }
    if (pixels.memory == nullptr) {
        fail(ErrorCode::invalid_argument, op, "the pixel pointer is null");
    }
    const bool on_host = pixels.device.backend() == Backend::host;
    require_multiple(op, "the first sample's address",
                     (on_host ? reinterpret_cast<std::uintptr_t>(pixels.memory) : 0) + pixels.offset,
                     sample_bytes(pixels.format.type));
    require_valid_strides(pixels);
    return pixels;
}

}  // namespace

RawPixels RawPixels::borrow(const void* first, int width, int height, const PixelFormat& format,
                            const std::optional<Strides>& strides) {
    require_valid(op, format);
    Strides gapless = Strides::interleaved(format, 0);
    gapless.row = gapless.pixel * width;
    return checked({Device(), const_cast<void*>(first), 0, width, height, format, strides.value_or(gapless)});
}

RawPixels RawPixels::of(const RawView& view, const PixelFormat& format) {
    require_valid(op, format);
    if (sample_bytes(format.type) != view.element_size) {
        fail(ErrorCode::invalid_argument, op, "format.type is ", to_string(format.type),
             ", but the view's samples have ", view.element_size * 8, " bits");
    }
    if (format.channel_count() != view.channels) {
        fail(ErrorCode::shape_mismatch, op, "format.channels and format.alpha make ", format.channel_count(),
             " channels, but the view has ", view.channels);
    }
    return as_pixels(view, format);
}

RawPixels RawPixels::within(const RawView& block, std::ptrdiff_t first_byte, int width, int height,
                            const PixelFormat& format, const Strides& strides) {
    const auto start = static_cast<std::ptrdiff_t>(block.offset),
               size = static_cast<std::ptrdiff_t>(block.span_bytes());
    require_between(op, "first_byte", static_cast<double>(first_byte), 0, static_cast<double>(size));
    const RawPixels pixels = checked({block.device, block.memory, start + first_byte, width, height, format,
                                      strides, block.ends_inside_word, block.kernels_cannot_read});
    if (const auto [first, end] = bytes_spanned(pixels);
        !pixels.empty() && (first < start || end > start + size)) {
        fail(ErrorCode::invalid_argument, op, "first_byte and the strides reach from byte ", first - start,
             " to ", end - start, ", outside a block of ", size);
    }
    return pixels;
}

RawPixels RawPixels::region(const Box& box) const {
    require_inside("region", box, width, height);
    RawPixels part = *this;
    part.offset += box.y * strides.row + box.x * strides.pixel;
    part.width = box.width;
    part.height = box.height;
    return part;
}

void* RawPixels::host_address(int x, int y, int channel) const {
    // A View of the same shape refuses what this must refuse.
    RawView{device, memory, 0, width, height, format.channel_count(), 0, 0}.host_address(x, y, channel);
    return static_cast<std::byte*>(memory) +
           (offset + y * strides.row + x * strides.pixel + channel * strides.channel);
}

ConstPixelView photo_pixels(std::string_view caller, const RawView& image, SampleType type) {
    require_channels(caller, image.channels);
    return ConstPixelView(as_pixels(image, PixelFormat::usual(type, image.channels)));
}

}  // namespace bromide::detail
