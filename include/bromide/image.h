#pragma once

#include <bromide/detail/storage.h>
#include <bromide/view.h>

namespace bromide {

class PixelBuffer;

/// Asks for an Image whose pixels are left unset, because all will be written.
struct Uninitialized {};
inline constexpr Uninitialized uninitialized{};

/// Owns interleaved pixels on exactly one device. On the host its rows have no gaps.
template <class T>
class Image {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>,
                  "an element must be a number or a plain struct");

public:
    using Element = T;

    /// An empty image, as is one that has been moved from.
    Image() : storage_(sizeof(T)) {}

    /// An image of zeros.
    Image(int width, int height, int channels = 1, const Device& device = Device())
        : Image(width, height, channels, device, uninitialized) {
        storage_.zero();
    }

    Image(int width, int height, int channels, const Device& device, Uninitialized)
        : storage_(width, height, channels, sizeof(T), device) {}

    /// A copy of the pixels, on `device`.
    Image(View<const T> pixels, const Device& device)
        : Image(pixels.width(), pixels.height(), pixels.channels(), device, uninitialized) {
        detail::copy(pixels.raw(), storage_.view());
    }

    int width() const { return storage_.view().width; }
    int height() const { return storage_.view().height; }
    int channels() const { return storage_.view().channels; }
    std::ptrdiff_t row_stride() const { return storage_.view().row_stride; }
    bool empty() const { return storage_.view().empty(); }
    Device device() const { return storage_.view().device; }

    View<T> view() { return View<T>(storage_.view()); }
    View<const T> view() const { return View<const T>(storage_.view()); }
    operator View<T>() { return view(); }
    operator View<const T>() const { return view(); }

    /// Element access throws off the host, and outside the image.
    T& operator()(int x, int y = 0, int channel = 0) {
        return *static_cast<T*>(storage_.view().host_address(x, y, channel));
    }
    const T& operator()(int x, int y = 0, int channel = 0) const {
        return *static_cast<const T*>(storage_.view().host_address(x, y, channel));
    }
    T* row(int y) { return view().row(y); }
    const T* row(int y) const { return view().row(y); }
    T* data() { return view().data(); }
    const T* data() const { return view().data(); }

    /// The same memory, seen through a box that must lie inside the image.
    View<T> region(const Box& box) { return view().region(box); }
    View<const T> region(const Box& box) const { return view().region(box); }

    /// A copy on `device`, even when the image is there already.
    Image to(const Device& device) const { return Image(view(), device); }

private:
    friend class PixelBuffer;

    detail::Storage storage_;
};

namespace detail {

/// An unset Image of T with the size and device of `model`.
template <class T, class Pixels>
Image<T> image_like(const Pixels& model, int channels) {
    return Image<T>(model.width(), model.height(), channels, model.device(), uninitialized);
}

template <class Pixels>
Image<ElementOf<Pixels>> image_like(const Pixels& model) {
    return image_like<ElementOf<Pixels>>(model, model.channels());
}

}  // namespace detail
}  // namespace bromide
