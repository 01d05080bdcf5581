#pragma once

#include <bromide/image.h>

#include <cstdint>
#include <string>
#include <vector>

#include "sheet/comparison.h"

namespace bromide::app {

struct Panel {
    std::string title;
    const Image<float>& picture;
};

/// The pictures side by side, and then their difference over a colour bar that counts `white` levels.
Image<uint8_t> draw_sheet(const std::vector<Panel>& panels, const Comparison& comparison, double white);

}  // namespace bromide::app
