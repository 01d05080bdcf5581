#include "helpers/ptx_helpers.h"

#include <string_view>

namespace bromide::detail::cuda {

namespace {

struct Helper {
    std::string_view name;
    std::string_view definition;
};

constexpr Helper helpers[] = {
#include "helper_rows.inc"
};

}  // namespace

std::string with_helpers(std::string ptx) {
    for (const auto& [name, definition] : helpers) {
        // A declaration precedes the calls, so it holds the first mention.
        if (const std::size_t mention = ptx.find(name); mention != std::string::npos) {
            const std::size_t start = ptx.rfind(".extern .func", mention);
            ptx.replace(start, ptx.find(';', mention) + 1 - start, definition);
        }
    }
    return ptx;
}

}  // namespace bromide::detail::cuda
