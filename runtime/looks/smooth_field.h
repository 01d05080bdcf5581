#pragma once

#include <bromide/look.h>

#include "looks/tetrahedron.h"
#include "looks/triple.h"

namespace bromide::detail {

/// A smooth shift for every colour, on a grid, fitted to the places that some weighted colours ask for.
class SmoothField {
public:
    /// No shift yet. `stiffness` weighs the field's squared gradient against the weighted squared misses.
    SmoothField(std::vector<Triple> colours, std::vector<float> weights, int size, float stiffness);

    int size() const { return size_; }
    const std::vector<Triple>& nodes() const { return nodes_; }

    /// Where the field takes each colour.
    std::vector<Triple> shifted_colours() const;

    /// Takes this many steps of conjugate gradients towards the field that takes the colours to `wanted`.
    void approach(const std::vector<Triple>& wanted, int steps);

    /// The same field on a grid of half the spacing.
    void refine();

private:
    /// How strongly the colours tie two nodes of a tetrahedron together, or one to itself.
    struct Link {
        int first;
        int second;
        float weight;
    };

    void place_colours();
    void multiply(const std::vector<Triple>& field, std::vector<Triple>& product) const;
    float edge_weight() const { return stiffness_ / static_cast<float>(size_ - 1); }

    std::vector<Triple> colours_;
    std::vector<float> weights_;
    int size_;
    float stiffness_;
    std::vector<Triple> nodes_;
    std::vector<Tetrahedron> corners_;
    std::vector<Link> links_;
    std::vector<float> inverse_diagonal_;
};

}  // namespace bromide::detail
