#pragma once

#include <filesystem>
#include <string>

namespace bromide::app {

/// Numbers count by their value, so frame_9 comes before frame_10. The order is the same on every system.
bool in_natural_order(const std::string& a, const std::string& b);

/// The same for all the spellings that the system takes for one name: Windows ignores the case of letters.
std::filesystem::path as_compared(const std::filesystem::path& name);

}  // namespace bromide::app
