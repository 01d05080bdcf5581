#pragma once

#include <bromide/image.h>
#include <bromide/pixels.h>
#include <bromide/warnings.h>

#include <memory>

namespace bromide {

/// A selection of pixels, taken from any picture that someone might paint or export as a mask. It is on the
/// host, one byte to a pixel. Copies are cheap, and share those bytes.
class Mask {
public:
    /// White selects. If some of the picture is at least half transparent, its alpha is the mask, unless
    /// those are a few stray pixels in a black and white drawing. Integers that are all 0 or 1 count as black
    /// and white. Throws if nothing is selected.
    explicit Mask(ConstPixelView picture);

    int width() const { return levels_->width(); }
    int height() const { return levels_->height(); }

    /// Says so if it was unclear whether the picture's alpha or its greys were meant.
    const Warnings& warnings() const { return warnings_; }

    /// The highest of the mask's levels, where white is 255.
    int brightest() const { return brightest_; }

    /// For `MeasureOptions::mask`: 255 where the mask is at least half as bright as at its brightest, which
    /// shuts out a JPEG's ringing, and 0 elsewhere.
    Image<uint8_t> measured_area(const Device& device = Device()) const;

    /// For `ApplyOptions::mask`: each pixel's share of the change, with edges softened over `feather` pixels.
    Image<uint8_t> shares(int feather = 0, const Device& device = Device()) const;

private:
    std::shared_ptr<const Image<uint8_t>> levels_;
    int brightest_ = 0;
    Warnings warnings_;
};

}  // namespace bromide
