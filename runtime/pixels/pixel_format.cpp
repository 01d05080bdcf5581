#include <bromide/pixel_format.h>

#include <iterator>

#include "checks.h"
#include "pixels/layout.h"

namespace bromide {

namespace {

template <class Enum>
void require_named(std::string_view op, const char* field, Enum value, std::size_t count) {
    if (static_cast<std::size_t>(value) >= count) {
        detail::fail(ErrorCode::invalid_argument, op, "format.", field, " is ", static_cast<int>(value),
                     ", which names nothing");
    }
}

constexpr const char* channel_names[] = {"grey", "RGB", "BGR", "bands"};
constexpr const char* alpha_names[] = {"", "straight alpha", "premultiplied alpha", "padding"};

}  // namespace

void detail::require_valid(std::string_view op, const PixelFormat& format) {
    require_named(op, "type", format.type, std::size(sample_table));
    require_named(op, "channels", format.channels, std::size(channel_names));
    require_named(op, "alpha", format.alpha, std::size(alpha_names));
    require_named(op, "encoding", format.encoding, 2);
    if (!facts_of(format.type).in_pixels) {
        fail(ErrorCode::invalid_argument, op, "format.type is ", to_string(format.type),
             ", which is for sums and not for pixels");
    }
    constexpr int most_bands = 65535;
    if (format.channels == Channels::bands) {
        require_between(op, "format.bands", format.bands, 1, most_bands);
    } else if (format.bands != 0) {
        fail(ErrorCode::invalid_argument, op, "format.bands is ", format.bands,
             ", but format.channels is not Channels::bands");
    }
    if (format.alpha_first && format.alpha == AlphaKind::none) {
        fail(ErrorCode::invalid_argument, op, "format.alpha_first is set, but format.alpha is none");
    }
}

std::string to_string(const PixelFormat& format) {
    detail::require_valid("to_string", format);
    std::string text =
        std::string(to_string(format.type)) + (format.encoding == Encoding::linear ? " linear " : " ");
    if (format.channels == Channels::bands) {
        text += "with " + std::to_string(format.bands) + " ";
    }
    text += channel_names[static_cast<int>(format.channels)];
    if (format.alpha != AlphaKind::none) {
        text.append(", ")
            .append(alpha_names[static_cast<int>(format.alpha)])
            .append(format.alpha_first ? " first" : "");
    }
    return text;
}

Strides Strides::interleaved(const PixelFormat& format, std::ptrdiff_t row_bytes) {
    const Strides of_planes = planar(format, row_bytes, 0);
    return {row_bytes, of_planes.pixel * format.channel_count(), of_planes.pixel};
}

Strides Strides::planar(const PixelFormat& format, std::ptrdiff_t row_bytes, std::ptrdiff_t plane_bytes) {
    detail::require_valid("Strides", format);
    return {row_bytes, static_cast<std::ptrdiff_t>(sample_bytes(format.type)), plane_bytes};
}

}  // namespace bromide
