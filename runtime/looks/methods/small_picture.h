#pragma once

#include <bromide/colours.h>

#include "looks/methods/arithmetic.h"
#include "looks/methods/plane.h"

namespace bromide::detail {

/// Where a small picture's pixels lie along one side of the whole picture, whose length is 1.
struct Spacing {
    float first_centre = 0.5F;
    float step = 1;

    static Spacing even(int count) {
        return {0.5F / static_cast<float>(count), 1 / static_cast<float>(count)};
    }
};

/// A thumbnail as the fits see it: scaled so that its own white is 1.
struct SmallPicture {
    Plane<Triple> colours;  ///< Black where the weight is 0.
    Plane<float> weights;   ///< 0 to 1.
    Spacing across, down;
    int picture_width = 0;  ///< Of the whole picture. It is 0 for pooled pictures, which have no layout.
    int picture_height = 0;

    /// What the thumbnail's values were divided by. It is under 1 for data that fills only a part of its
    /// type, as 12 bits in 16, and over 1 for floats of which many are brighter than white.
    float white = 1;

    /// The least and greatest values of the whole picture, before that division; at least 0 to `white`.
    Range range{0, 1};

    /// Values from here up may have been cut off by the camera or the file. HDR pictures have none.
    float clipped_from = 0.985F;

    SmallPicture() = default;
    explicit SmallPicture(const Colours& measured);

    int width() const { return colours.width; }
    int height() const { return colours.height; }
    bool has_layout() const { return picture_width > 0; }

    void change_white(float new_white);

    /// The share of the picture that was measured.
    float coverage() const;

    /// The weighted means over equal cells.
    SmallPicture resized(int columns, int rows) const;

    /// The same in the picture's own shape, with a longer side of at most `side`.
    SmallPicture shrunk(int side) const;
};

/// The indices of about `count` of the pixels that have a weight, from all over the plane.
std::vector<std::size_t> sampled(const Plane<float>& weights, std::size_t count);

}  // namespace bromide::detail
