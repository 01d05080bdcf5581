#pragma once

#include "common/pixel_output.h"
#include "common/rgb.h"
#include "common/samples.h"

namespace bromide::halide {

/// Floats that are not negative are ordered as their bits are, and a negative one has negative bits. For
/// CUDA, the least of two integers is one instruction, and of two floats two.
inline Halide::Expr bits_of(const Halide::Expr& value) {
    return Halide::reinterpret<int>(value);
}

inline Halide::Expr clamp_from_zero(const Halide::Expr& value, const Halide::Expr& most) {
    return Halide::reinterpret<float>(Halide::clamp(bits_of(value), 0, bits_of(most)));
}

/// The path from a cell's darkest corner to its brightest that goes along the largest fraction first.
struct Tetrahedron {
    std::array<Halide::Expr, 4> nodes;
    Rgb fractions;  ///< The largest first.

    /// `within` is the place in the cell, as any integers that are ordered like it.
    Tetrahedron(const Rgb& cell, const Rgb& within, const Halide::Expr& size) {
        using namespace Halide;
        const auto& [r, g, b] = within;
        fractions = {max(r, g, b), max(min(r, g), min(max(r, g), b)), min(r, g, b)};
        const Expr plane = size * size, darkest = cell[0] + cell[1] * size + cell[2] * plane;
        const Expr brightest = darkest + (1 + size + plane);
        nodes = {darkest, darkest + select(r == fractions[0], 1, g == fractions[0], size, plane),
                 brightest - select(b == fractions[2], plane, g == fractions[2], size, 1), brightest};
    }

    static std::array<Halide::Expr, 4> weights(const Halide::Expr& whole, const Rgb& fractions) {
        return {whole - fractions[0], fractions[0] - fractions[1], fractions[1] - fractions[2], fractions[2]};
    }
};

/// A ColourGrid as arguments of a pipeline, and the tetrahedral lookup in it. runtime/looks/look_tables.h is
/// the other side. A node is four floats, so that it is one load.
class GridInput {
public:
    Rgb look_up(const Rgb& colour) {
        using namespace Halide;
        nodes_.dim(0).set_min(0).dim(1).set_min(0);
        const Rgb position = each_channel([&](int c) {
            return clamp_from_zero(as_number(colour[c]) * scale_[c] + offset_[c], last_position_);
        });
        const Rgb cell = each_channel([&](int c) { return cast<int>(position[c]); });
        const Tetrahedron around(
            cell, each_channel([&](int c) { return bits_of(position[c] - cast<float>(cell[c])); }), size_);
        std::vector<Expr> corners;
        corners.reserve(8);
        for (const Expr& node : around.nodes) {
            // Halide would clamp a stored integer to the bounds that it infers, at each use.
            corners.push_back(reinterpret<float>(node));
        }
        for (const Expr& weight : Tetrahedron::weights(
                 1.0F, each_channel([&](int i) { return reinterpret<float>(around.fractions[i]); }))) {
            corners.push_back(weight);
        }
        corners_(x_, y_) = Tuple(corners);

        const auto share = [&](int corner) {
            const Expr node = reinterpret<int>(Expr(corners_(x_, y_)[corner]));
            return nodes_(unsafe_promise_clamped(node, 0, nodes_.width() / 4 - 1) * 4 + channel_, 0) *
                   corners_(x_, y_)[4 + corner];
        };
        blended_(x_, y_, channel_) = share(0) + share(1) + share(2) + share(3);
        return each_channel([&](int c) { return Expr(blended_(x_, y_, c)); });
    }

    /// For a consumer that is a PixelOutput. Positions are found across a vector of pixels, but nodes are
    /// blended across one pixel's channels: that takes 4 loads where gathering takes 12.
    void schedule(const Halide::LoopLevel& level, const Halide::Target& target) {
        PixelOutput::stage_pixels(corners_, level, target);
        blended_.compute_at(level)
            .bound(channel_, 0, 4)
            .reorder_storage(channel_, x_, y_)
            .reorder(channel_, x_, y_)
            .vectorize(channel_);
        if (target.has_gpu_feature()) {
            blended_.bound_extent(x_, 1).bound_extent(y_, PixelOutput::gpu_rows).unroll(y_);
        } else {
            blended_.bound_storage(x_, PixelOutput::host_strip).bound_storage(y_, 1);
        }
    }

private:
    Halide::GeneratorInput<Halide::Buffer<float, 2>> nodes_{"nodes"};
    Halide::GeneratorInput<int> size_{"grid_size"};
    Halide::GeneratorInput<float> last_position_{"last_position"};
    Halide::GeneratorInput<float[3]> scale_{"grid_scale"};
    Halide::GeneratorInput<float[3]> offset_{"grid_offset"};

    Halide::Var x_{"x"}, y_{"y"}, channel_{"channel"};
    Halide::Func corners_{"corners"}, blended_{"blended"};
};

/// `value` as a sample like `source`. Integers are rounded and clamped; a float that is not finite stays.
inline Halide::Expr as_sample(const Halide::Expr& value, const Halide::Expr& source) {
    using namespace Halide;
    const Type type = source.type();
    if (type.is_float()) {
        return reinterpret<float>(
            select(is_finite_by_bits(source), reinterpret<uint32_t>(value), reinterpret<uint32_t>(source)));
    }
    return cast(type, cast<int>(clamp_from_zero(value + 0.5F, white_of(type))));
}

}  // namespace bromide::halide
