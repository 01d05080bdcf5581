#include "tune/search.h"

#include <algorithm>

namespace bromide::tune {

namespace {

/// One timing is noisy, so a form that took up to this many times as long as the best still makes the
/// shortlist.
constexpr double shortlist_ratio = 1.10;
constexpr std::size_t longest_shortlist = 3;

/// If the two best on the shortlist are this close, the whole shortlist is timed in more rounds.
constexpr double retiming_ratio = 1.04;
constexpr std::size_t most_rounds = 3;

/// A form must be this much faster than the default to be worth its space in the library.
constexpr double least_gain = 1.02;

struct TimedForm {
    const detail::Variant* form;
    double seconds;

    bool operator<(const TimedForm& other) const { return seconds < other.seconds; }
};

Forms shortlist_of(std::vector<TimedForm> timed) {
    std::sort(timed.begin(), timed.end());
    Forms shortlist;
    for (const TimedForm& one : timed) {
        if (shortlist.size() < longest_shortlist && one.seconds <= timed[0].seconds * shortlist_ratio) {
            shortlist.push_back(one.form);
        }
    }
    return shortlist;
}

bool is_close(std::vector<double> seconds) {
    std::sort(seconds.begin(), seconds.end());
    return seconds.size() > 1 && seconds[1] <= seconds[0] * retiming_ratio;
}

/// Each form's median time over the rounds. The timings that chose the shortlist are left out, since a form
/// may be on it for one lucky timing.
std::vector<double> time_shortlist(const Forms& forms, const FormTester& tester) {
    std::vector<double> medians = tester.time(forms);
    if (!is_close(medians)) {
        return medians;
    }
    std::vector<std::vector<double>> rounds{medians};
    while (rounds.size() < most_rounds) {
        rounds.push_back(tester.time(forms));
    }
    for (std::size_t i = 0; i < forms.size(); ++i) {
        std::sort(rounds.begin(), rounds.end(), [i](const auto& a, const auto& b) { return a[i] < b[i]; });
        medians[i] = rounds[most_rounds / 2][i];
    }
    return medians;
}

}  // namespace

Outcome search(const detail::Variant& default_form, const Forms& candidates, const FormTester& tester,
               const std::function<bool(std::size_t)>& go_on) {
    Outcome outcome;
    const auto passes = [&](const detail::Variant& form) {
        std::string reason = tester.find_fault(form);
        if (reason.empty()) {
            return true;
        }
        outcome.rejections.push_back({&form, std::move(reason)});
        return false;
    };
    const bool default_passes = passes(default_form);

    std::vector<TimedForm> timed;
    for (const detail::Variant* candidate : candidates) {
        if (candidate->name != default_form.name && passes(*candidate)) {
            timed.push_back({candidate, tester.time({candidate})[0]});
        }
        if (!go_on(++outcome.tried)) {
            break;
        }
    }
    if (timed.empty()) {
        return outcome;
    }

    Forms shortlist = shortlist_of(timed);
    if (default_passes) {
        shortlist.push_back(&default_form);
    }
    const std::vector<double> seconds = time_shortlist(shortlist, tester);
    std::size_t best = std::min_element(seconds.begin(), seconds.end()) - seconds.begin();
    if (default_passes) {
        outcome.default_seconds = seconds.back();
        best = seconds[best] * least_gain <= seconds.back() ? best : seconds.size() - 1;
    }
    outcome.winner = shortlist[best];
    outcome.seconds = seconds[best];
    return outcome;
}

}  // namespace bromide::tune
