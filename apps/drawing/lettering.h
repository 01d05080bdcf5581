#pragma once

#include <string_view>

#include "drawing/canvas.h"

namespace bromide::app {

constexpr int letter_width = 12;
constexpr int letter_height = 19;

/// Writes letters, digits and common punctuation. Any other character shows as "?", and text that does not
/// fit loses its middle.
void draw_text(Canvas canvas, int left, int top, std::string_view text, const Colour& colour = grey(0.9F));

}  // namespace bromide::app
