#pragma once

#include <bromide/halide/block.h>

#include <utility>
#include <vector>

#include "common/windows.h"

namespace bromide::halide {

/// Where one pixel's window lies in a summed-area table.
struct TableWindow {
    /// `shape` is the table's. For a pixel below the image, the window is arbitrary but safe to read.
    TableWindow(const Shape& shape, const Halide::Expr& pixel, const Halide::Expr& y,
                const Halide::Expr& radius)
        : shape(shape) {
        const Span across(pixel, radius, shape.width - 1), down(y, radius, shape.height - 1);
        left = across.begin * shape.channels;
        right = across.end * shape.channels;
        top = Halide::min(down.begin, shape.height - 1);
        bottom = down.end;
        area = across.length() * down.length();
    }

    /// In the table's own type, so that a table that has wrapped still gives the exact sum.
    Halide::Expr sum(const Halide::Func& table, const Halide::Expr& channel) const {
        return (at(table, right + channel, bottom) - at(table, left + channel, bottom)) -
               (at(table, right + channel, top) - at(table, left + channel, top));
    }

    /// Bounds inference cannot follow a radius that comes from an image.
    Halide::Expr at(const Halide::Func& table, const Halide::Expr& x, const Halide::Expr& y) const {
        return table(Halide::unsafe_promise_clamped(x, 0, shape.row_samples() - 1),
                     Halide::unsafe_promise_clamped(y, 0, shape.height - 1));
    }

    Shape shape;
    Halide::Expr left, right, top, bottom, area;
};

}  // namespace bromide::halide
