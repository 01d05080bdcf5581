#pragma once

#include <bromide/look.h>

#include "looks/tetrahedron.h"

namespace bromide::detail {

/// A colour padded to four floats, so that the compiler works on it as one vector.
using Shift = std::array<float, 4>;

/// A smooth shift for every colour, on a grid, fitted to the shifts that some weighted colours ask for.
class SmoothField {
public:
    /// No shift yet. `stiffness` weighs the field's squared gradient against the weighted squared misses.
    SmoothField(std::vector<Colour> colours, std::vector<float> weights, int size, float stiffness);

    int size() const { return size_; }
    const std::vector<Shift>& nodes() const { return nodes_; }

    /// The shift of colour number `i`.
    Shift shift_of(std::size_t i) const { return corners_[i].blend(nodes_); }

    /// Takes this many steps of conjugate gradients towards the field that suits `wanted`, one for each
    /// colour.
    void approach(const std::vector<Shift>& wanted, int steps);

    /// The same field on a grid of half the spacing.
    void refine();

private:
    void place_colours();
    void scatter(std::size_t i, const Shift& shift, std::vector<Shift>& sums) const;
    void multiply(const std::vector<Shift>& field, std::vector<Shift>& product) const;
    float edge_weight() const { return stiffness_ / static_cast<float>(size_ - 1); }

    std::vector<Colour> colours_;
    std::vector<float> weights_;
    int size_;
    float stiffness_;
    std::vector<Shift> nodes_;
    std::vector<Tetrahedron> corners_;
    std::vector<float> inverse_diagonal_;
};

}  // namespace bromide::detail
