#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bromide::app {

/// Writes "COMMAND: TEXT" to stderr as one line of plain text, whatever a file's name holds.
void report(std::string_view command, std::string_view text);

void report_warnings(std::string_view command, const std::vector<std::string>& warnings);

}  // namespace bromide::app
