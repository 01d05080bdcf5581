#pragma once

#include <bromide/detail/raw_pixels.h>
#include <bromide/image.h>
#include <bromide/pixel_format.h>

#include <string_view>

// Pixels whose sample type and layout are run-time values. A layout that makes no sense is an Error that
// names the field.

namespace bromide {

/// Borrowed pixels on one device: use the names PixelView and ConstPixelView. It must not outlive its memory.
template <class Void>
class BasicPixelView {
    /// Read-only memory can only make a read-only view.
    template <class T>
    using IfAllowed = std::enable_if_t<std::is_const_v<Void> || !std::is_const_v<T>>;

public:
    BasicPixelView() = default;

    /// Borrows host memory in which pixels are interleaved and rows have no gaps.
    BasicPixelView(Void* pixels, int width, int height, const PixelFormat& format)
        : raw_(detail::RawPixels::borrow(pixels, width, height, format, std::nullopt)) {}

    /// Borrows host memory. `first` is the first channel of the top left pixel, whatever the strides' signs.
    BasicPixelView(Void* first, int width, int height, const PixelFormat& format, const Strides& strides)
        : raw_(detail::RawPixels::borrow(first, width, height, format, strides)) {}

    /// A View or an Image on any device, in the `usual` format for its channels.
    template <class T, class = IfAllowed<T>>
    BasicPixelView(const View<T>& view)
        : BasicPixelView(view, PixelFormat::usual(detail::pixel_sample_type<std::remove_const_t<T>>(),
                                                  view.channels())) {}
    template <class T>
    BasicPixelView(Image<T>& image) : BasicPixelView(image.view()) {}
    template <class T, class = IfAllowed<const T>>
    BasicPixelView(const Image<T>& image) : BasicPixelView(image.view()) {}

    /// The same in another format, whose samples have the size of T and whose channels are as many.
    template <class T, class = IfAllowed<T>>
    BasicPixelView(const View<T>& view, const PixelFormat& format)
        : raw_(detail::RawPixels::of(view.raw(), format)) {}

    /// Any layout inside a block of memory, such as one from `cuda_view` or `opencl_view`. The first channel
    /// of the top left pixel is `first_byte` bytes into the block.
    template <class T, class = IfAllowed<T>>
    BasicPixelView(const View<T>& block, std::ptrdiff_t first_byte, int width, int height,
                   const PixelFormat& format, const Strides& strides)
        : raw_(detail::RawPixels::within(block.raw(), first_byte, width, height, format, strides)) {}

    template <class Writable, class = std::enable_if_t<std::is_same_v<const Writable, Void>>>
    BasicPixelView(const BasicPixelView<Writable>& other) : raw_(other.raw()) {}

    int width() const { return raw_.width; }
    int height() const { return raw_.height; }
    bool empty() const { return raw_.empty(); }
    const PixelFormat& format() const { return raw_.format; }
    const Strides& strides() const { return raw_.strides; }
    Device device() const { return raw_.device; }

    /// Of a sample, with channels counted as they are stored. Throws off the host, and outside the picture.
    Void* address(int x, int y, int channel = 0) const { return raw_.host_address(x, y, channel); }

    /// The same memory, seen through a box that must lie inside this view.
    BasicPixelView region(const Box& box) const { return BasicPixelView(raw_.region(box)); }

    // For Bromide's own functions.
    explicit BasicPixelView(const detail::RawPixels& raw) : raw_(raw) {}
    const detail::RawPixels& raw() const { return raw_; }

private:
    detail::RawPixels raw_;
};

using PixelView = BasicPixelView<void>;
using ConstPixelView = BasicPixelView<const void>;

enum class Arrangement { interleaved, planar };

/// Owns pixels of any format on one device. It moves, but does not copy.
class PixelBuffer {
public:
    /// Empty, as is one that has been moved from.
    PixelBuffer() = default;

    /// Zeros. On the host, rows and planes have no gaps.
    PixelBuffer(int width, int height, const PixelFormat& format, const Device& device = Device(),
                Arrangement arrangement = Arrangement::interleaved);

    /// Takes over an Image's pixels, with no copy.
    template <class T>
    PixelBuffer(Image<T>&& image)
        : format_(PixelFormat::usual(detail::pixel_sample_type<T>(), image.channels())),
          storage_(std::move(image.storage_)) {}

    int width() const { return view().width(); }
    int height() const { return view().height(); }
    bool empty() const { return storage_.view().empty(); }
    const PixelFormat& format() const { return format_; }
    Device device() const { return storage_.view().device; }

    PixelView view() { return PixelView(raw()); }
    ConstPixelView view() const { return ConstPixelView(raw()); }
    operator PixelView() { return view(); }
    operator ConstPixelView() const { return view(); }

    PixelView region(const Box& box) { return view().region(box); }
    ConstPixelView region(const Box& box) const { return view().region(box); }

    /// A copy on `device`, even when the pixels are there already.
    PixelBuffer to(const Device& device) const;

private:
    detail::RawPixels raw() const;

    PixelFormat format_;
    Arrangement arrangement_ = Arrangement::interleaved;
    detail::Storage storage_{1};
};

namespace detail {

/// For the entry points that take an Image of 1 to 4 channels, and guess from that count whether it has
/// alpha.
ConstPixelView photo_pixels(std::string_view op, const RawView& image, SampleType type);

}  // namespace detail
}  // namespace bromide
