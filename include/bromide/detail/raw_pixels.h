#pragma once

#include <bromide/detail/raw_view.h>
#include <bromide/pixel_format.h>

#include <optional>

namespace bromide::detail {

/// A PixelView without its constness, which is what the compiled library works on.
struct RawPixels {
    Device device;
    void* memory = nullptr;     ///< A host address, a CUDA address or a cl_mem.
    std::ptrdiff_t offset = 0;  ///< In bytes, to the first channel of pixel (0, 0).
    int width = 0;
    int height = 0;
    PixelFormat format{};
    Strides strides{};

    // As in RawView.
    bool ends_inside_word = false;
    bool kernels_cannot_read = false;

    bool empty() const { return width == 0 || height == 0; }
    RawPixels region(const Box& box) const;
    void* host_address(int x, int y, int channel) const;

    // These check their arguments. Without strides, pixels are interleaved and rows have no gaps.
    static RawPixels borrow(const void* first, int width, int height, const PixelFormat& format,
                            const std::optional<Strides>& strides);
    static RawPixels of(const RawView& view, const PixelFormat& format);
    static RawPixels within(const RawView& block, std::ptrdiff_t first_byte, int width, int height,
                            const PixelFormat& format, const Strides& strides);
};

}  // namespace bromide::detail
