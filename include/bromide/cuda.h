#pragma once

#include <bromide/view.h>

// Sharing a program's CUDA streams and memory. This header needs no toolkit.

struct CUstream_st;

namespace bromide {

/// A Device like `cuda` whose work is all queued on `stream`: a cudaStream_t or CUstream of that GPU's
/// primary context, which is the one that the CUDA runtime uses. Bromide never destroys the stream.
AdoptedDevice adopt_cuda_stream(const Device& cuda, CUstream_st* stream);

namespace detail {
RawView borrow_cuda(const Device& device, RawView shape, std::size_t alignment);
void* cuda_address(const RawView& view);
}  // namespace detail

/// Borrows memory that the GPU can address. `row_stride` counts elements. Ops work on it directly, except
/// that 8- and 16-bit samples whose stride is not a multiple of 8 bytes pass through a copy on the GPU.
template <class T>
View<T> cuda_view(const Device& device, T* address, int width, int height, int channels,
                  std::ptrdiff_t row_stride) {
    return View<T>(
        detail::borrow_cuda(device, View<T>(address, width, height, channels, row_stride).raw(), alignof(T)));
}

/// The device address of the first pixel of an Image or View on CUDA. Rows are row_stride() apart.
template <class Pixels>
auto* cuda_address(Pixels&& pixels) {
    return static_cast<decltype(pixels.data())>(detail::cuda_address(pixels.view().raw()));
}

}  // namespace bromide
