#pragma once

#include <CLI/CLI.hpp>

#include <limits>
#include <optional>
#include <string>
#include <type_traits>

namespace bromide::app {

/// The numbers that an option takes. Both ends are included.
struct NumberRange {
    long double least;
    long double most;
    bool whole;

    /// "1 to 100"
    std::string text() const;

    /// Takes only decimal numbers, so that 070 is seventy and 1e9 is a whole number. Left to itself, CLI11
    /// reads the first as octal, refuses the second, and lets NaN through a range.
    CLI::Validator validator() const;
};

/// For the `most` of an option that only its type bounds.
inline constexpr long double no_limit = std::numeric_limits<int64_t>::max();

template <class Number>
inline constexpr bool is_whole = std::is_integral_v<Number>;
template <class Number>
inline constexpr bool is_whole<std::optional<Number>> = std::is_integral_v<Number>;

/// Adds an option that takes a number in a closed range, which the help then states.
template <class Number>
CLI::Option* add_number(CLI::App& command, const char* name, Number& value, long double least,
                        long double most, const std::string& meaning) {
    const NumberRange range{least, most, is_whole<Number>};
    return command.add_option(name, value, meaning + ", " + range.text())
        ->type_name("N")
        ->transform(range.validator());
}

}  // namespace bromide::app
