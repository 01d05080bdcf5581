#pragma once

#include <CLI/CLI.hpp>

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace bromide::app {

/// Adds an option that takes one of some words.
template <class Value>
CLI::Option* add_choice(CLI::App& command, const char* name, Value& value,
                        const std::vector<std::pair<std::string, Value>>& choices, const char* meaning) {
    const std::map<std::string, Value> by_word(choices.begin(), choices.end());
    const CLI::IsMember is_choice(choices);
    return command
        .add_option_function<std::string>(
            name, [&value, by_word](const std::string& word) { value = by_word.at(word); }, meaning)
        ->option_text(is_choice.get_description())
        ->check(is_choice);
}

}  // namespace bromide::app
