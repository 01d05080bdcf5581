#pragma once

#include "common/grid.h"

namespace bromide::halide {

/// A grid over 0..1 for 8-bit pixels on a GPU, and the lookup in it. The arithmetic is in integers: a node is
/// three fields of 21 bits, each (level + 128) x 4096 / 255, and the weights add up to 255. That halves the
/// loads from L1, which set the pace, and one product serves all channels.
class PackedGridInput {
public:
    /// The result's three levels. `share` is the part of the change to make, in 4096ths; undefined for all of
    /// it.
    Rgb look_up(const Rgb& levels, const Halide::Expr& share) {
        using namespace Halide;
        nodes_.dim(0).set_min(0).dim(1).set_min(0);
        // Just short of a division by 255, so that white is at the far side of the last cell.
        const Rgb cell = each_channel([&](int c) { return levels[c] * ((size_ - 1) * 257) >> 16; });
        const Tetrahedron around(
            cell, each_channel([&](int c) { return levels[c] * (size_ - 1) - cell[c] * 255; }), size_);
        const std::array<Expr, 4> weights = Tetrahedron::weights(255, around.fractions);

        constexpr uint64_t half_in_each_field = 2048 * (1 + (uint64_t{1} << 21) + (uint64_t{1} << 42));
        Expr sum = Expr(share.defined() ? 0 : half_in_each_field);
        for (int i = 0; i < 4; ++i) {
            sum += nodes_(unsafe_promise_clamped(around.nodes[i], 0, nodes_.width() - 1), 0) *
                   cast<uint64_t>(reinterpret<uint32_t>(weights[i]));
        }
        return each_channel([&](int c) {
            if (!share.defined()) {
                return cast<uint32_t>(
                    clamp(cast<int>(cast<uint32_t>(sum >> (21 * c + 12)) & 511) - 128, 0, 255));
            }
            // The products wrap, but the whole is below 2^32.
            const Expr field = clamp(cast<uint32_t>(sum >> 21 * c) & 0x1fffff, 128 << 12, (128 + 255) << 12);
            const Expr constant = (1 << 23) - share * (128 << 12);
            return (field * share + reinterpret<uint32_t>(levels[c]) * ((4096 - share) << 12) + constant) >>
                   24;
        });
    }

    /// For `look_up`, from a mask's value and a strength of 0 to 1.
    static Halide::Expr share_of(const Halide::Expr& cover, const Halide::Expr& strength) {
        using Halide::cast;
        return (cast<uint32_t>(cover) * cast<uint32_t>(strength * (4096.0F * 65536 / 255) + 0.5F) + 32768) >>
               16;
    }

private:
    Halide::GeneratorInput<Halide::Buffer<uint64_t, 2>> nodes_{"nodes"};
    Halide::GeneratorInput<int> size_{"grid_size"};
};

}  // namespace bromide::halide
