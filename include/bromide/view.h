#pragma once

#include <bromide/detail/raw_view.h>

#include <cstddef>
#include <type_traits>

namespace bromide {

/// Borrowed, interleaved pixels on one device. View<const T> is read-only. A View must not outlive its
/// memory.
template <class T>
class View {
    static_assert(std::is_trivially_copyable_v<T>, "an element must be a number or a plain struct");

public:
    using Element = std::remove_const_t<T>;

    View() { raw_.element_size = sizeof(T); }

    /// Borrows host memory. `row_stride` counts elements, and is at least width x channels.
    View(T* pixels, int width, int height, int channels, std::ptrdiff_t row_stride)
        : raw_(detail::RawView::borrow(pixels, width, height, channels, row_stride, sizeof(T))) {}

    /// Borrows host memory whose rows have no gaps.
    View(T* pixels, int width, int height, int channels = 1)
        : View(pixels, width, height, channels, static_cast<std::ptrdiff_t>(width) * channels) {}

    template <class Writable, class = std::enable_if_t<std::is_same_v<const Writable, T>>>
    View(const View<Writable>& other) : raw_(other.raw()) {}

    int width() const { return raw_.width; }
    int height() const { return raw_.height; }
    int channels() const { return raw_.channels; }
    std::ptrdiff_t row_stride() const { return raw_.row_stride; }
    bool empty() const { return raw_.empty(); }
    Device device() const { return raw_.device; }

    /// Element access throws off the host, and outside the image.
    T& operator()(int x, int y = 0, int channel = 0) const {
        return *static_cast<T*>(raw_.host_address(x, y, channel));
    }
    T* row(int y) const { return &(*this)(0, y); }
    T* data() const { return empty() ? nullptr : row(0); }

    /// The same memory, seen through a box that must lie inside this view.
    View region(const Box& box) const { return View(raw_.region(box)); }

    View view() const { return *this; }

    // For Bromide's own templates.
    explicit View(const detail::RawView& raw) : raw_(raw) {}
    const detail::RawView& raw() const { return raw_; }

private:
    detail::RawView raw_;
};

/// The element type of an Image or a View. Ops are templates over these four: Image<T>, const Image<T>,
/// View<T> and View<const T>.
template <class Pixels>
using ElementOf = typename std::remove_reference_t<Pixels>::Element;

namespace detail {

template <class T, class Pixels>
RawView readable(const Pixels& pixels) {
    static_assert(std::is_same_v<ElementOf<Pixels>, T>, "this input has the wrong element type");
    return pixels.view().raw();
}

template <class T, class Pixels>
RawView writable(Pixels& pixels) {
    static_assert(std::is_same_v<decltype(pixels.view()), View<T>>,
                  "this output is const, or has the wrong element type");
    return pixels.view().raw();
}

}  // namespace detail
}  // namespace bromide
