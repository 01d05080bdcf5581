#pragma once

#include <bromide/view.h>

// Sharing a program's OpenCL contexts, queues and buffers. This header needs no OpenCL header.

struct _cl_command_queue;  // NOLINT(bugprone-reserved-identifier)
struct _cl_mem;            // NOLINT(bugprone-reserved-identifier)

namespace bromide {

/// A Device whose work is all queued on an in-order cl_command_queue, and whose memory and kernels are in
/// that queue's context. It retains both while it lasts.
AdoptedDevice adopt_opencl_queue(_cl_command_queue* queue);

/// Where pixels start.
struct OpenclPlace {
    _cl_mem* buffer = nullptr;
    std::size_t offset_bytes = 0;
};

namespace detail {
RawView borrow_opencl(const Device& device, RawView shape, std::size_t offset_bytes, std::size_t alignment,
                      bool writable);
OpenclPlace opencl_place(const RawView& view);
}  // namespace detail

/// Borrows a cl_mem of the device's context, without retaining it. `row_stride` counts elements. Ops work on
/// it directly, except that 8- and 16-bit samples pass through a copy on the device unless the stride is a
/// multiple of 8 bytes and the buffer goes on to such a multiple after them.
template <class T>
View<T> opencl_view(const Device& device, const OpenclPlace& place, int width, int height, int channels,
                    std::ptrdiff_t row_stride) {
    return View<T>(detail::borrow_opencl(
        device, detail::RawView::borrow(place.buffer, width, height, channels, row_stride, sizeof(T)),
        place.offset_bytes, alignof(T), !std::is_const_v<T>));
}

/// The place of an Image or View on OpenCL. Rows are row_stride() apart.
template <class Pixels>
OpenclPlace opencl_place(const Pixels& pixels) {
    return detail::opencl_place(pixels.view().raw());
}

}  // namespace bromide
