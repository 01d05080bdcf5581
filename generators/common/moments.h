#pragma once

#include <Halide.h>

namespace bromide::halide {

/// The mean and the variance of integer samples, from their unsigned sums. `share` is 1 / area.
///
/// The mean square less the squared mean would lose most of a float's digits. So the sums are first restated,
/// exactly, as sums of differences from the level nearest the mean. Only those must fit the type, as signed.
struct IntegerMoments {
    IntegerMoments(const Halide::Expr& sum, const Halide::Expr& square_sum, const Halide::Expr& area,
                   const Halide::Expr& share) {
        using namespace Halide;
        const Type type = sum.type();
        const auto per_sample = [&](const Expr& total) {
            return cast<float>(cast(Int(type.bits()), total)) * share;
        };
        const Expr level = cast<int>(per_sample(sum) + 0.5F), wide_level = cast(type, level);
        const Expr excess = sum - wide_level * cast(type, area);
        const Expr offset = per_sample(excess), spread = per_sample(square_sum - wide_level * (sum + excess));
        mean = level + offset;
        variance = max(spread - offset * offset, 0);
    }

    Halide::Expr mean, variance;
};

}  // namespace bromide::halide
