#include "common/number_option.h"

#include <cmath>
#include <cstdlib>
#include <sstream>

namespace bromide::app {

namespace {

/// Why `text` will not do, or else nothing. A whole number is rewritten in the one form that CLI11 reads
/// rightly.
std::string check_number(std::string& text, const NumberRange& range) {
    char* end = nullptr;
    const long double number = std::strtold(text.c_str(), &end);
    const std::string quoted = "'" + text + "'";
    if (end == text.c_str() || *end != '\0' || text.find_first_of("xX") != std::string::npos) {
        return quoted + " is not a decimal number";
    }
    if (!(number >= range.least && number <= range.most)) {
        return quoted + " is not from " + range.text();
    }
    if (range.whole) {
        if (number != std::floor(number)) {
            return quoted + " is not a whole number";
        }
        text = std::to_string(static_cast<int64_t>(number));
    }
    return {};
}

}  // namespace

std::string NumberRange::text() const {
    std::ostringstream text;
    text.precision(10);
    text << least;
    if (most == no_limit) {
        text << " up";
    } else {
        text << " to " << most;
    }
    return text.str();
}

CLI::Validator NumberRange::validator() const {
    return {[range = *this](std::string& text) { return check_number(text, range); }, ""};
}

}  // namespace bromide::app
