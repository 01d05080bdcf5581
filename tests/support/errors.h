#pragma once

#include <bromide/error.h>

#include <string>

#include "support/catch.h"

namespace bromide::test {

/// Checks that `action` throws an Error with this code, whose message has `words` in it.
template <class Action>
void check_error(ErrorCode code, const std::string& words, const Action& action) {
    try {
        action();
        FAIL_CHECK("nothing was thrown; expected: " << words);
    } catch (const Error& error) {
        const std::string message = error.what();
        CAPTURE(message, words);
        CHECK(error.code() == code);
        CHECK(message.find(words) != std::string::npos);
    }
}

}  // namespace bromide::test
