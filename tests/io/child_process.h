#pragma once

#include <functional>
#include <string>

namespace bromide::test {

/// Runs `work` in a child process, where it may give up rights or set limits. Returns its text, the message
/// of what it threw, or the signal that ended it.
std::string in_child_process(const std::function<std::string()>& work);

}  // namespace bromide::test
