#include "tune/search.h"

#include <algorithm>

namespace bromide::tune {

namespace {

/// A first timing may be this far behind the best and still be luck.
constexpr double within_reach = 1.10;
constexpr std::size_t most_finalists = 3;

/// Finalists this close are timed again.
constexpr double close_call = 1.04;
constexpr std::size_t most_rounds = 3;

/// A smaller gain does not repay another object in the library.
constexpr double least_gain = 1.02;

struct Entrant {
    const detail::Variant* form;
    double seconds;

    bool operator<(const Entrant& other) const { return seconds < other.seconds; }
};

Forms finalists_of(std::vector<Entrant> entrants) {
    std::sort(entrants.begin(), entrants.end());
    Forms finalists;
    for (const Entrant& entrant : entrants) {
        if (finalists.size() < most_finalists && entrant.seconds <= entrants[0].seconds * within_reach) {
            finalists.push_back(entrant.form);
        }
    }
    return finalists;
}

bool is_close(std::vector<double> seconds) {
    std::sort(seconds.begin(), seconds.end());
    return seconds.size() > 1 && seconds[1] <= seconds[0] * close_call;
}

/// Each form's median over the rounds. First timings are left out: they chose the finalists, and so flatter
/// them.
std::vector<double> time_final(const Forms& forms, const Judge& judge) {
    std::vector<double> medians = judge.time(forms);
    if (!is_close(medians)) {
        return medians;
    }
    std::vector<std::vector<double>> rounds{medians};
    while (rounds.size() < most_rounds) {
        rounds.push_back(judge.time(forms));
    }
    for (std::size_t i = 0; i < forms.size(); ++i) {
        std::sort(rounds.begin(), rounds.end(), [i](const auto& a, const auto& b) { return a[i] < b[i]; });
        medians[i] = rounds[most_rounds / 2][i];
    }
    return medians;
}

}  // namespace

Outcome search(const detail::Variant& usual, const Forms& candidates, const Judge& judge,
               const std::function<bool(std::size_t)>& go_on) {
    Outcome outcome;
    const auto passes = [&](const detail::Variant& form) {
        std::string reason = judge.objection(form);
        if (reason.empty()) {
            return true;
        }
        outcome.rejections.push_back({&form, std::move(reason)});
        return false;
    };
    const bool default_passes = passes(usual);

    std::vector<Entrant> entrants;
    for (const detail::Variant* candidate : candidates) {
        if (candidate->name != usual.name && passes(*candidate)) {
            entrants.push_back({candidate, judge.time({candidate})[0]});
        }
        if (!go_on(++outcome.tried)) {
            break;
        }
    }
    if (entrants.empty()) {
        return outcome;
    }

    Forms finalists = finalists_of(entrants);
    if (default_passes) {
        finalists.push_back(&usual);
    }
    const std::vector<double> seconds = time_final(finalists, judge);
    std::size_t best = std::min_element(seconds.begin(), seconds.end()) - seconds.begin();
    if (default_passes) {
        outcome.default_seconds = seconds.back();
        best = seconds[best] * least_gain <= seconds.back() ? best : seconds.size() - 1;
    }
    outcome.winner = finalists[best];
    outcome.seconds = seconds[best];
    return outcome;
}

}  // namespace bromide::tune
