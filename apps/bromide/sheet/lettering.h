#pragma once

#include <bromide/view.h>

#include <cstdint>
#include <string_view>

namespace bromide::app {

constexpr int letter_width = 12;
constexpr int letter_height = 15;

/// Writes light capitals, digits and ".-+:" on an RGB canvas. Other characters are blank, and what does not
/// fit is cut off.
void draw_text(View<uint8_t> canvas, int left, int top, std::string_view text);

}  // namespace bromide::app
