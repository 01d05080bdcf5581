#pragma once

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <sstream>
#include <string>

namespace bromide::app {

/// Adds an option that takes a number in a closed range, which the help then states.
template <class Number>
CLI::Option* add_number(CLI::App& command, const char* name, Number& value, double least, double most,
                        const std::string& meaning) {
    std::ostringstream range;
    range << least << " to " << most;
    // CLI::Range lets NaN through.
    const auto check = [=, range = range.str()](const std::string& text) {
        const double number = std::strtod(text.c_str(), nullptr);
        return !text.empty() && number >= least && number <= most ? ""
                                                                  : "'" + text + "' is not from " + range;
    };
    return command.add_option(name, value, meaning + ", " + range.str())->type_name("N")->check(check);
}

}  // namespace bromide::app
