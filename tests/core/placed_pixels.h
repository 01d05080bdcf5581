#pragma once

#include "core/harness.h"
#include "reference/pixels.h"

namespace bromide::test {

enum class Layout { interleaved, planar, bottom_up, mirrored, last_plane_first, by_columns, count };

inline Layout layout_numbered(uint64_t number) {
    return static_cast<Layout>(number % static_cast<uint64_t>(Layout::count));
}

/// Pixels in some layout inside a block of memory on the test device. The rest of the block is guard bytes.
class PlacedPixels {
public:
    PlacedPixels(int width, int height, const PixelFormat& format, Layout layout,
                 const Margins& margins = {3, 1, 2, 1})
        : width_(width), height_(height), format_(format) {
        const std::ptrdiff_t across = margins.left + width + margins.right,
                             down = margins.top + height + margins.bottom;
        const auto sample = static_cast<std::ptrdiff_t>(sample_bytes(format.type));
        const std::ptrdiff_t pixel = sample * format.channel_count(), plane = across * down * sample;
        const std::array<Strides, 6> by_layout{{{across * pixel, pixel, sample},
                                                {across * sample, sample, plane},
                                                {-across * pixel, pixel, sample},
                                                {across * pixel, -pixel, sample},
                                                {across * sample, sample, -plane},
                                                {pixel, down * pixel, sample}}};
        strides_ = by_layout.at(static_cast<std::size_t>(layout));
        const auto start = [](std::ptrdiff_t stride, std::ptrdiff_t margin, std::ptrdiff_t count) {
            return stride < 0 ? -stride * (count - 1 - margin) : stride * margin;
        };
        first_byte_ = start(strides_.row, margins.top, down) + start(strides_.pixel, margins.left, across) +
                      start(strides_.channel, 0, format.channel_count());
        block_ = Image<uint8_t>(static_cast<int>(across * down * pixel), 1, 1, device(), uninitialized);
        fill(block_, guard);
    }

    PlacedPixels(ConstPixelView content, Layout layout, const Margins& margins = {3, 1, 2, 1})
        : PlacedPixels(content.width(), content.height(), content.format(), layout, margins) {
        Image<uint8_t> bytes = block_.to(Device());
        copy_samples(content, view_in(bytes));
        copy(bytes, block_);
    }

    PixelView view() { return view_in(block_); }

    /// The pixels on the host, after checking that nothing around them has changed.
    PixelBuffer result() const {
        Image<uint8_t> bytes = block_.to(Device());
        PixelBuffer inside(width_, height_, format_);
        copy_samples(view_in(bytes), inside);
        const std::vector<uint8_t> guards(bytes.width(), guard);
        copy_samples({guards.data(), width_, height_, format_}, view_in(bytes));
        const bool guards_intact = std::equal(guards.begin(), guards.end(), bytes.data());
        CHECK(guards_intact);
        return inside;
    }

private:
    static constexpr uint8_t guard = 0xff;

    PixelView view_in(Image<uint8_t>& bytes) const {
        return {bytes.view(), first_byte_, width_, height_, format_, strides_};
    }

    static void copy_samples(ConstPixelView from, PixelView to) {
        reference::for_each_place(from.width(), from.height(), [&](int x, int y) {
            for (int channel = 0; channel < from.format().channel_count(); ++channel) {
                std::memcpy(to.address(x, y, channel), from.address(x, y, channel),
                            sample_bytes(from.format().type));
            }
        });
    }

    int width_, height_;
    PixelFormat format_;
    Strides strides_;
    std::ptrdiff_t first_byte_;
    Image<uint8_t> block_;
};

/// One of each kind that programs hold, with three colours or grey.
inline const std::vector<PixelFormat>& varied_formats() {
    static const std::vector<PixelFormat> formats{
        {SampleType::uint8, Channels::bgr},
        {SampleType::uint8, Channels::bgr, AlphaKind::premultiplied},
        {SampleType::uint8, Channels::rgb, AlphaKind::straight, Encoding::srgb, true},
        {SampleType::uint8, Channels::rgb, AlphaKind::padding},
        {SampleType::uint8, Channels::grey, AlphaKind::straight},
        {SampleType::uint16, Channels::rgb},
        {SampleType::uint16, Channels::bgr, AlphaKind::padding, Encoding::linear, true},
        {SampleType::int16, Channels::rgb},
        {SampleType::int16, Channels::grey},
        {SampleType::float16, Channels::rgb, AlphaKind::straight, Encoding::linear},
        {SampleType::float32, Channels::bgr, AlphaKind::straight},
        {SampleType::float32, Channels::rgb, AlphaKind::premultiplied, Encoding::linear},
        {SampleType::float32, Channels::grey, AlphaKind::none, Encoding::linear}};
    return formats;
}

}  // namespace bromide::test
