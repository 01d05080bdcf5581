#include "checks.h"

#include <cstdint>
#include <limits>

namespace bromide::detail {

namespace {

/// Comparable between views on one device. cl_mems are not addresses, so their views count from 0.
std::uintptr_t start_of(const RawView& view) {
    const bool is_address = view.device.backend() != Backend::opencl;
    return (is_address ? reinterpret_cast<std::uintptr_t>(view.memory) : 0) + view.offset;
}

bool in_one_space(const RawView& a, const RawView& b) {
    return a.device == b.device && (a.device.backend() != Backend::opencl || a.memory == b.memory);
}

/// Exact, so that two regions side by side in one image count as apart.
bool overlap(const RawView& a, const RawView& b) {
    if (a.empty() || b.empty() || !in_one_space(a, b)) {
        return false;
    }
    const std::uintptr_t a_start = start_of(a), b_start = start_of(b);
    if (a_start + a.span_bytes() <= b_start || b_start + b.span_bytes() <= a_start) {
        return false;
    }
    for (int a_row = 0, b_row = 0; a_row < a.height && b_row < b.height;) {
        const std::uintptr_t a_at = a_start + a_row * a.stride_bytes();
        const std::uintptr_t b_at = b_start + b_row * b.stride_bytes();
        if (a_at + a.row_bytes() <= b_at) {
            ++a_row;
        } else if (b_at + b.row_bytes() <= a_at) {
            ++b_row;
        } else {
            return true;
        }
    }
    return false;
}

}  // namespace

std::string describe_shape(int width, int height, int channels) {
    return std::to_string(width) + "x" + std::to_string(height) + "x" + std::to_string(channels);
}

void require_valid_shape(std::string_view op, int width, int height, int channels) {
    if (width < 0 || height < 0 || channels < 1) {
        fail(ErrorCode::invalid_argument, op, describe_shape(width, height, channels),
             " is not a valid shape");
    }
    if (static_cast<int64_t>(width) * channels > std::numeric_limits<int>::max()) {
        fail(ErrorCode::too_large, op, "a row of ", describe_shape(width, height, channels),
             " has 2^31 elements or more");
    }
}

void require_channels(std::string_view op, int channels, int least, int most) {
    if (channels < least || channels > most) {
        fail(ErrorCode::invalid_argument, op, "takes ", least, " to ", most, " channels, not ", channels);
    }
}

void require_shape(std::string_view op, std::string_view role, const RawView& view, int width, int height,
                   int channels) {
    if (view.width != width || view.height != height || view.channels != channels) {
        fail(ErrorCode::shape_mismatch, op, role, " is ",
             describe_shape(view.width, view.height, view.channels), ", and must be ",
             describe_shape(width, height, channels));
    }
}

void require_device(std::string_view op, std::string_view role, const RawView& view, const Device& device) {
    if (view.device != device) {
        fail(ErrorCode::device_mismatch, op, role, " is on ", view.device.info().id(),
             ", but the input is on ", &view.device.info() == &device.info() ? "another queue of " : "",
             device.info().id());
    }
}

void require_companion(std::string_view op, std::string_view role, const RawView& view, const RawView& image,
                       int channels) {
    require_shape(op, role, view, image.width, image.height, channels);
    require_device(op, role, view, image.device);
}

void require_between(std::string_view op, std::string_view role, double value, double least, double most) {
    if (!(value >= least && value <= most)) {
        fail(ErrorCode::invalid_argument, op, role, " is ", value, ", and must be from ", least, " to ",
             most);
    }
}

void require_inside(std::string_view op, const Box& box, int width, int height) {
    if (box.x < 0 || box.y < 0 || box.width < 0 || box.height < 0 || box.width > width - box.x ||
        box.height > height - box.y) {
        fail(ErrorCode::invalid_argument, op, box.width, "x", box.height, " at (", box.x, ", ", box.y,
             ") is not inside ", width, "x", height);
    }
}

void require_backend(std::string_view op, const Device& device, Backend backend) {
    if (device.backend() != backend) {
        fail(ErrorCode::device_mismatch, op, "needs a device of ", to_string(backend), ", not ",
             device.info().id());
    }
}

void require_multiple(std::string_view op, std::string_view role, std::size_t bytes, std::size_t alignment) {
    if (bytes % alignment != 0) {
        fail(ErrorCode::invalid_argument, op, role, " is not a multiple of the element's alignment, ",
             alignment, " bytes");
    }
}

bool same_pixels(const RawView& a, const RawView& b) {
    return in_one_space(a, b) && start_of(a) == start_of(b) && a.row_bytes() == b.row_bytes() &&
           a.height == b.height && (a.height == 1 || a.stride_bytes() == b.stride_bytes());
}

void require_apart(std::string_view op, const RawView& input, const RawView& output) {
    if (overlap(input, output)) {
        fail(ErrorCode::overlap, op, "the output overlaps an input");
    }
}

void require_output(std::string_view op, const RawView& input, const RawView& output, int width, int height,
                    int channels) {
    require_shape(op, "the output", output, width, height, channels);
    require_device(op, "the output", output, input.device);
    require_apart(op, input, output);
}

void require_elementwise_output(std::string_view op, const RawView& input, const RawView& output) {
    if (input.channels != output.channels || !same_pixels(input, output)) {
        require_output(op, input, output, input.width, input.height, input.channels);
    }
}

}  // namespace bromide::detail
