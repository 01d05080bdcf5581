#include <cstring>

#include "common/system/names.h"

namespace bromide::app {

bool in_natural_order(const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
}

std::filesystem::path as_compared(const std::filesystem::path& name) {
    return name;
}

}  // namespace bromide::app
