#include "reference/looks.h"
#include "verify/checks.h"

namespace bromide::verify {

namespace {

template <class T>
void add_checks(std::vector<Check>& checks) {
    const double allowed = std::is_integral_v<T> ? 1 : 1e-4;
    const Look grid{{}, reference::twisted_grid(17, 1)};
    const Look partial{std::vector<TransferFunction>(3, {{0, 0.7F, 1}}), grid.grid, Only::tone, 0.5F};
    for (const auto& [name, look] : {std::pair("lut", grid), std::pair("look", partial)}) {
        checks.push_back(make_check<T>(
            name, allowed, [look = look](auto image) { return apply_look(image, look); },
            [look = look](const auto& image) { return reference::apply_look(image, look); }));
    }
}

}  // namespace

void add_look_checks(std::vector<Check>& checks) {
    add_checks<uint8_t>(checks);
    add_checks<uint16_t>(checks);
    add_checks<float>(checks);
}

}  // namespace bromide::verify
