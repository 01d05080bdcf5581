#pragma once

#include <Halide.h>

#include <functional>

namespace bromide::halide {

/// A ColourField as arguments of a pipeline. It is enlarged in two steps. Its few rows of nodes are first
/// widened to the image, so that the pass over the pixels only blends two rows, and gathers nothing.
class FieldInput {
public:
    /// The gain and the offset for a pixel's channel, in one row of nodes.
    Halide::Tuple widened(const Halide::Expr& pixel, const Halide::Expr& channel, const Halide::Expr& row) {
        nodes_.dim(0).set_min(0).dim(1).set_min(0);
        const Place column(pixel + left_, x_scale_, 0, nodes_.width() / 8 - 1);
        const auto along_row = [&](int part) {
            const auto node = [&](const Halide::Expr& at) {
                return nodes_(8 * at + 4 * part + channel, row);
            };
            return column.between(node(column.before), node(column.after));
        };
        return {along_row(0), along_row(1)};
    }

    /// The result for `value` in row `y` of the image. `in_row` gives what `widened` made for a row of nodes.
    Halide::Expr applied(const Halide::Expr& value, const Halide::Expr& y,
                         const std::function<Halide::Tuple(const Halide::Expr&)>& in_row) const {
        const Place row(y + top_, y_scale_, first_row_, last_row_);
        const auto here = [&](int part) {
            return row.between(in_row(row.before)[part], in_row(row.after)[part]);
        };
        return Halide::strict_float(value * here(0) + here(1));
    }

    /// Computes the widened `rows` first, for only the rows of nodes that the image lies between.
    Halide::Func compute_first(Halide::Func rows, const Halide::Var& row) const {
        return rows.compute_root().bound(row, first_row_, last_row_ - first_row_ + 1);
    }

private:
    /// A pixel between two nodes, along one axis. The arithmetic is strict so that every tile agrees.
    struct Place {
        Halide::Expr before, after, share;

        Place(const Halide::Expr& pixel, const Halide::Expr& scale, const Halide::Expr& first,
              const Halide::Expr& last) {
            using namespace Halide;
            const Expr position = strict_float((cast<float>(pixel) + 0.5F) * scale - 0.5F);
            const Expr node = cast<int>(floor(position));
            before = clamp(node, first, last);
            after = clamp(node + 1, first, last);
            share = strict_float(position - floor(position));
        }

        Halide::Expr between(const Halide::Expr& a, const Halide::Expr& b) const {
            return Halide::strict_float(a + (b - a) * share);
        }
    };

    /// A row has four gains and four offsets for each node.
    Halide::GeneratorInput<Halide::Buffer<float, 2>> nodes_{"field_nodes"};

    /// The image's place in the picture, and how many nodes there are for each pixel.
    Halide::GeneratorInput<int> left_{"left"};
    Halide::GeneratorInput<int> top_{"top"};
    Halide::GeneratorInput<float> x_scale_{"x_scale"};
    Halide::GeneratorInput<float> y_scale_{"y_scale"};

    Halide::GeneratorInput<int> first_row_{"first_row"};
    Halide::GeneratorInput<int> last_row_{"last_row"};
};

}  // namespace bromide::halide
