#include <windows.h>

#include <algorithm>

#include "common/system/names.h"

namespace bromide::app {

namespace {

constexpr const char* digits = "0123456789";

/// How many digits stand in a row from `start` on.
std::size_t digits_at(const std::string& name, std::size_t start) {
    return std::min(name.find_first_not_of(digits, start), name.size()) - start;
}

}  // namespace

// This is the order of Linux's strverscmp. Windows's own depends on its version and on the user's settings.
bool in_natural_order(const std::string& a, const std::string& b) {
    const std::size_t shared = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
    const std::size_t number = std::string_view(a).substr(0, shared).find_last_not_of(digits) + 1;
    const std::size_t in_a = digits_at(a, number), in_b = digits_at(b, number);
    if (in_a != in_b && in_a > 0 && in_b > 0) {
        if (a[number] != '0' && b[number] != '0') {
            return in_a < in_b;
        }
        // A number with a zero in front is a fraction, and one of zeros alone comes after those that go on.
        const bool only_zeros = std::min(a.find_first_not_of('0', number), a.size()) >= shared;
        if (only_zeros && number + std::min(in_a, in_b) == shared) {
            return in_a > in_b;
        }
    }
    return a < b;
}

std::filesystem::path as_compared(const std::filesystem::path& name) {
    std::wstring capitals = name.native();
    CharUpperBuffW(capitals.data(), capitals.size());
    return capitals;
}

}  // namespace bromide::app
