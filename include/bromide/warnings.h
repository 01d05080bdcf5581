#pragma once

#include <string>
#include <vector>

namespace bromide {

/// What went less than perfectly, a line each. A line starts with what it is about, such as a file's name,
/// and a colon. The library never prints them.
using Warnings = std::vector<std::string>;

}  // namespace bromide
