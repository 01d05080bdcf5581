#pragma once

#include <atomic>
#include <memory>
#include <type_traits>
#include <utility>

#include "system/fork.h"

// Bromide's shared state must survive the end of the process, when Images and other threads may still use
// it, and yet be freed when a plug-in that contains Bromide is unloaded. A C++ static does only the second.

namespace bromide::detail {

void keep_until_unload(std::shared_ptr<void> object);

/// Makes an object that is destroyed only by dlclose: newest first, and after the plug-in's own statics.
template <class T, class... Arguments>
T& make_lasting(Arguments&&... arguments) {
    const auto object = std::make_shared<T>(std::forward<Arguments>(arguments)...);
    keep_until_unload(object);
    return *object;
}

/// Returns the object that `make` points to, and calls `make` only the first time. Use it in place of a
/// static inside a function, which a fork could leave half made. Each lambda is a type, and so has its own
/// object.
template <class Make>
auto& made_once(const Make& make) {
    static std::atomic<std::invoke_result_t<Make>> made{nullptr};
    if (made == nullptr) {
        const ProcessLock lock;
        if (made == nullptr) {
            made = make();
        }
    }
    return *made.load();
}

/// From then on a GPU driver may have shut down, and must not be called to free anything.
bool process_is_ending();

}  // namespace bromide::detail
