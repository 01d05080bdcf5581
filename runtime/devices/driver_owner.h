#pragma once

#include <bromide/device.h>

#include <string_view>

// A GPU's driver belongs to the process that loaded it. In the child of a fork, its threads are gone and its
// locks may be held, so Bromide calls it no more: not even to free memory, which is still the parent's.

namespace bromide::detail {

/// Whether a process that this one was forked from had loaded the backend's driver.
bool is_inherited(Backend backend);

/// Throws an `unavailable` Error that names the fork if so.
void require_not_inherited(std::string_view op, Backend backend);

}  // namespace bromide::detail
