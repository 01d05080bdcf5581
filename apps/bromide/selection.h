#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <regex>
#include <string>
#include <vector>

namespace bromide::app {

/// For an --only option. A bad pattern, or one that matches nothing, is wrong usage.
template <class Item, class Name>
void keep_matching(std::vector<Item>& items, const std::string& pattern, const Name& name_of) {
    try {
        const auto unwanted = [&, wanted = std::regex(pattern)](const Item& item) {
            return !std::regex_search(name_of(item), wanted);
        };
        items.erase(std::remove_if(items.begin(), items.end(), unwanted), items.end());
    } catch (const std::regex_error& error) {
        throw CLI::ValidationError("--only", error.what());
    }
    if (items.empty()) {
        throw CLI::ValidationError("--only", "nothing matches " + pattern);
    }
}

}  // namespace bromide::app
