#pragma once

#include <bromide/bromide_c.h>
#include <bromide/progress.h>
#include <bromide/warnings.h>

#include <string_view>
#include <type_traits>

// How a result leaves the C API: exceptions become a status and a message, and warnings become text.

namespace bromide::c_api {

/// Call it inside a handler. It keeps the message for bromide_last_error.
bromide_status status_of_exception() noexcept;

void keep_warnings(const Warnings& warnings);

/// The body of every function that returns a status. `work` may take a list to put warnings in.
template <class Work>
bromide_status guarded(const Work& work) noexcept {
    try {
        Warnings warnings;
        if constexpr (std::is_invocable_v<Work, Warnings&>) {
            work(warnings);
        } else {
            work();
        }
        keep_warnings(warnings);
        return BROMIDE_OK;
    } catch (...) {
        return status_of_exception();
    }
}

/// Throws unless a callback returned BROMIDE_OK. The caller then gets the callback's status.
void heed(bromide_status status, const char* callback);

Progress progress_of(bromide_progress_fn progress, void* user);

/// Cuts text that does not fit between two UTF-8 characters.
void copy_text(std::string_view text, char* to, std::size_t capacity) noexcept;

}  // namespace bromide::c_api
