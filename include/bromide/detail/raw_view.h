#pragma once

#include <bromide/device.h>

#include <cstddef>

namespace bromide {

/// A half-open box of pixels.
struct Box {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
};

namespace detail {

/// A View without its element type, which is what the compiled library works on.
struct RawView {
    Device device;
    void* memory = nullptr;  ///< A host address, a CUDA address or a cl_mem.
    std::size_t offset = 0;  ///< In bytes. Kept apart because a cl_mem is not an address.
    int width = 0;
    int height = 0;
    int channels = 1;
    std::ptrdiff_t row_stride = 0;  ///< In elements.
    std::size_t element_size = 1;
    bool ends_inside_word = false;     ///< A caller's cl_mem lacks the rest of the last 8-byte word.
    bool kernels_cannot_read = false;  ///< A caller's cl_mem is CL_MEM_WRITE_ONLY.

    bool empty() const { return width == 0 || height == 0; }
    std::size_t row_samples() const { return static_cast<std::size_t>(width) * channels; }
    std::size_t row_bytes() const { return row_samples() * element_size; }
    std::size_t stride_bytes() const { return row_stride * element_size; }
    bool dense() const { return height <= 1 || stride_bytes() == row_bytes(); }

    /// From the first byte of the first row to the end of the last row.
    std::size_t span_bytes() const { return empty() ? 0 : (height - 1) * stride_bytes() + row_bytes(); }

    void* host_address(int x, int y, int channel) const {
        // One unsigned comparison checks both ends of a range.
        if (device.backend() != Backend::host || static_cast<unsigned>(x) >= static_cast<unsigned>(width) ||
            static_cast<unsigned>(y) >= static_cast<unsigned>(height) ||
            static_cast<unsigned>(channel) >= static_cast<unsigned>(channels)) {
            refuse_access(x, y, channel);
        }
        const std::size_t index = y * row_stride + static_cast<std::size_t>(x) * channels + channel;
        return static_cast<std::byte*>(memory) + offset + index * element_size;
    }

    RawView region(const Box& box) const;

    static RawView borrow(const void* pixels, int width, int height, int channels, std::ptrdiff_t row_stride,
                          std::size_t element_size);

private:
    [[noreturn]] void refuse_access(int x, int y, int channel) const;
};

}  // namespace detail
}  // namespace bromide
