#include "looks/methods/colour_model.h"

namespace bromide::detail {

namespace {

constexpr int curve_knots = 17;
constexpr int mixing_knots = 4;
constexpr int first_mixing = 3 * curve_knots;
constexpr int unknowns = first_mixing + 2 * mixing_knots;
constexpr int table_steps = 512;

/// The two knots around `share`, which is 0 to 1, with their parts of `amount`.
std::array<Term, 2> between_knots(int first, int knots, float share, float amount) {
    const float place = share * static_cast<float>(knots - 1);
    const int below = std::min(static_cast<int>(place), knots - 2);
    const float past = place - static_cast<float>(below);
    return {{{first + below, amount * (1 - past)}, {first + below + 1, amount * past}}};
}

/// What the model does where the pairs say nothing: a channel's own curve bends more freely than the rest.
void ask_for_smoothness(LeastSquares& problem, float stiffness) {
    for (int c = 0; c < 3; ++c) {
        const auto weight = [&](float own, float others) {
            Triple weights = all_three(others);
            weights[c] = own;
            return weights * stiffness;
        };
        for (int i = 0, knot = c * curve_knots; i < curve_knots; ++i, ++knot) {
            problem.ask<1>({{{knot, 1}}}, Triple{}, weight(1e-3F, 1e-2F));
            if (i >= 1) {
                problem.ask<2>({{{knot - 1, -1}, {knot, 1}}}, Triple{}, weight(0.3F, 1));
            }
            if (i >= 2) {
                problem.ask<3>({{{knot - 2, 1}, {knot - 1, -2}, {knot, 1}}}, Triple{}, weight(10, 300));
            }
        }
    }
    for (int knot = first_mixing; knot < unknowns; ++knot) {
        problem.ask<1>({{{knot, 1}}}, Triple{}, all_three(0.05F * stiffness));
        if ((knot - first_mixing) % mixing_knots != 0) {
            problem.ask<2>({{{knot - 1, -1}, {knot, 1}}}, Triple{}, all_three(0.2F * stiffness));
        }
    }
}

}  // namespace

ColourModel::ColourModel(const Exposure& exposure, float top)
    : exposure_(exposure), top_(top), factors_(unknowns) {
    for (int i = 0; i <= table_steps + 1; ++i) {
        exposure_table_.push_back(exposure(all_three(static_cast<float>(i) / table_steps)));
    }
}

Triple ColourModel::exposed(Triple colour) const {
    for (int c = 0; c < 3; ++c) {
        if (colour[c] < 0 || colour[c] > 1) {
            colour[c] = exposure_(colour[c], c);
        } else {
            const float place = colour[c] * table_steps;
            const int below = static_cast<int>(place);
            const float low = exposure_table_[below][c], high = exposure_table_[below + 1][c];
            colour[c] = low + (high - low) * (place - static_cast<float>(below));
        }
    }
    return colour;
}

std::array<Term, 10> ColourModel::terms_of(Triple colour) const {
    const Triple share = clamped_to(colour / top_, 0, 1);
    const float luma = std::min(luma_in(share), 1.0F);
    const auto red = between_knots(0, curve_knots, share[0], 1);
    const auto green = between_knots(curve_knots, curve_knots, share[1], 1);
    const auto blue = between_knots(2 * curve_knots, curve_knots, share[2], 1);
    const auto redness = between_knots(first_mixing, mixing_knots, luma, share[0] - share[1]);
    const auto blueness = between_knots(first_mixing + mixing_knots, mixing_knots, luma, share[2] - share[1]);
    return {red[0],  red[1],     green[0],   green[1],    blue[0],
            blue[1], redness[0], redness[1], blueness[0], blueness[1]};
}

Triple ColourModel::added(const std::array<Term, 10>& terms) const {
    Triple sum{};
    for (const auto& [unknown, factor] : terms) {
        sum += factors_[unknown] * factor;
    }
    return sum;
}

Triple ColourModel::operator()(Triple colour) const {
    return exposed(colour) + added(terms_of(colour));
}

void ColourModel::fit(const std::vector<ColourPair>& pairs, float stiffness, float clipped_from) {
    double total = 1e-20;
    for (const ColourPair& pair : pairs) {
        total += pair.weight;
    }
    LeastSquares problem(unknowns);
    for (const auto& [from, to, weight] : pairs) {
        const std::array<Term, 10> terms = terms_of(from);
        const Triple start = exposed(from), reached = unclipped(to, start + added(terms), clipped_from);
        // A channel that has gone past its clipped result is free, but for a slight pull to where it is.
        const Triple share = all_three(static_cast<float>(weight / total));
        problem.ask(terms, reached - start, reached == to ? share : share * 0.02F);
    }
    ask_for_smoothness(problem, stiffness);
    factors_ = problem.solve();
}

float ColourModel::fit_robustly(const std::vector<ColourPair>& pairs, float stiffness, float clipped_from) {
    std::vector<ColourPair> trusted = pairs;
    std::vector<WeightedValue> misses(pairs.size());
    float typical = 0;
    // The first rounds are stiff, so that the model does not bend towards the pairs that it should drop.
    for (const float extra_stiffness : {300.0F, 30.0F, 3.0F, 1.0F, 1.0F}) {
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            const Triple predicted = (*this)(pairs[i].from);
            const Triple miss = unclipped(pairs[i].to, predicted, clipped_from) - predicted;
            misses[i] = {inner(miss, miss), pairs[i].weight};
        }
        typical = std::sqrt(weighted_quantile(misses, 0.5F));
        const float tolerance = squared(3 * typical + 0.02F);
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            trusted[i].weight = pairs[i].weight / squared(1 + misses[i].value / tolerance);
        }
        fit(trusted, stiffness * extra_stiffness, clipped_from);
    }
    return typical;
}

float top_of(const std::vector<ColourPair>& pairs) {
    std::vector<WeightedValue> values;
    values.reserve(pairs.size());
    for (const ColourPair& pair : pairs) {
        values.push_back({largest_of(pair.from), 1});
    }
    return std::clamp(weighted_quantile(std::move(values), 0.995F), 1.0F, 4.0F);
}

}  // namespace bromide::detail
