#pragma once

#include <functional>
#include <string>
#include <vector>

#include "variants.h"

namespace bromide::tune {

using Forms = std::vector<const detail::Variant*>;

/// How a search checks and times forms on a device.
struct FormTester {
    /// Says why a form must not be used. The text is empty if the form launches and its results are right.
    std::function<std::string(const detail::Variant&)> find_fault;

    /// The seconds that each form takes, when they run in turns.
    std::function<std::vector<double>(const Forms&)> time;
};

struct Rejection {
    const detail::Variant* form;
    std::string reason;
};

struct Outcome {
    const detail::Variant* winner = nullptr;  ///< Null if no candidate could be timed.
    double seconds = 0;
    double default_seconds = 0;  ///< 0 if the default was rejected.
    std::size_t tried = 0;       ///< Candidates, the rejected ones included.
    std::vector<Rejection> rejections;

    double gain() const { return default_seconds / seconds; }
};

/// Finds the fastest form of one variant. `default_form` is the device's default, which stays unless it is
/// clearly beaten. After each candidate, `go_on` is told how many have been tried, and may end the search.
Outcome search(const detail::Variant& default_form, const Forms& candidates, const FormTester& tester,
               const std::function<bool(std::size_t)>& go_on);

}  // namespace bromide::tune
