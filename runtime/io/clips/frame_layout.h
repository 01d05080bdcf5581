#pragma once

#include "clips/probe.h"
#include "ops/ycbcr.h"

namespace bromide::io {

/// The raw frames that go from FFmpeg and back. YCbCr stays as the clip has it, and Bromide converts it:
/// that is exact, and leaves FFmpeg nothing to guess. Grey and RGB come as Bromide's own pixels.
class FrameLayout {
public:
    /// Adds a warning if the colours can only be approximate.
    FrameLayout(const ClipFacts& clip, Warnings& warnings);

    /// FFmpeg's, such as "yuv420p10le".
    const std::string& name() const { return name_; }
    bool is_ycbcr() const { return is_ycbcr_; }
    std::size_t frame_bytes() const;

    /// `pixels` keeps its memory if that suits.
    void to_pixels(const Bytes& frame, PixelBuffer& pixels) const;

    /// Puts the pixels in place of the frame's own. If they are the same, the frame keeps its very samples,
    /// with any that lie outside RGB. A plane of alpha always stays.
    void replace_pixels(ConstPixelView pixels, Bytes& frame) const;

private:
    bool is_plain(ConstPixelView pixels) const;
    bool shows(const Bytes& frame, ConstPixelView rgb) const;

    detail::YcbcrLayout planes_;
    PixelFormat format_;
    std::string name_;
    bool is_ycbcr_;
    bool has_alpha_;
};

}  // namespace bromide::io
