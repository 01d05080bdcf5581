#pragma once

#include <array>
#include <vector>

#include "looks/methods/arithmetic.h"

namespace bromide::detail {

/// An unknown's number, and what it is multiplied by.
struct Term {
    int unknown;
    float factor;
};

/// Three weighted least-squares problems that share their terms, one in each lane of a Triple.
class LeastSquares {
public:
    explicit LeastSquares(int unknowns) : count_(unknowns), matrix_(unknowns * unknowns), right_(unknowns) {}

    /// Asks the sum of the terms to be `wanted`. Their unknowns must be in rising order.
    template <std::size_t n>
    void ask(const std::array<Term, n>& terms, Triple wanted, Triple weight) {
        for (std::size_t i = 0; i < n; ++i) {
            const double factor = terms[i].factor;
            const Sums scaled{weight[0] * factor, weight[1] * factor, weight[2] * factor};
            for (int lane = 0; lane < 3; ++lane) {
                right_[terms[i].unknown][lane] += scaled[lane] * wanted[lane];
            }
            for (std::size_t j = 0; j <= i; ++j) {
                Sums& sums = matrix_[terms[i].unknown * count_ + terms[j].unknown];
                for (int lane = 0; lane < 3; ++lane) {
                    sums[lane] += scaled[lane] * terms[j].factor;
                }
            }
        }
    }

    /// An unknown that nothing was asked of comes out as 0.
    std::vector<Triple> solve() const;

private:
    /// In floats, rounding would outweigh the slight terms that settle what the samples leave open.
    using Sums = std::array<double, 3>;

    int count_;
    std::vector<Sums> matrix_;  ///< Only the lower triangle is filled.
    std::vector<Sums> right_;
};

}  // namespace bromide::detail
