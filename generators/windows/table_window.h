#pragma once

#include <bromide/halide/block.h>

#include "common/windows.h"

namespace bromide::halide {

/// The window around one pixel of the image that `table`, of shape `table_shape`, was made from. Below the
/// image it is safe to read, and arbitrary.
class TableWindow {
public:
    TableWindow(Halide::Func table, const Shape& table_shape, const Halide::Expr& pixel,
                const Halide::Expr& y, const Halide::Expr& radius)
        : table_(std::move(table)),
          shape_(table_shape),
          across_(pixel, radius, table_shape.width - 1),
          down_(y, radius, table_shape.height - 1) {}

    Halide::Expr area() const { return across_.length() * down_.length(); }

    /// In the table's own type, so that a table that has wrapped still gives the exact sum.
    Halide::Expr sum(const Halide::Expr& channel) const {
        return (far_corner(channel) - corner(across_.begin, down_.end, channel)) -
               (corner(across_.end, down_.begin, channel) - corner(across_.begin, down_.begin, channel));
    }

    Halide::Expr far_corner(const Halide::Expr& channel) const {
        return corner(across_.end, down_.end, channel);
    }

private:
    Halide::Expr corner(const Halide::Expr& pixel, const Halide::Expr& y, const Halide::Expr& channel) const {
        // Bounds inference cannot follow a radius that comes from an image.
        return table_(
            Halide::unsafe_promise_clamped(pixel * shape_.channels + channel, 0, shape_.row_samples() - 1),
            Halide::clamp(y, 0, shape_.height - 1));
    }

    Halide::Func table_;
    Shape shape_;
    Span across_, down_;
};

}  // namespace bromide::halide
