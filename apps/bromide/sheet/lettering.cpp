#include "sheet/lettering.h"

#include <algorithm>
#include <cctype>

namespace bromide::app {

namespace {

constexpr std::string_view characters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-+:";

/// Three dots by five. Each octal digit is a row, from the top.
constexpr int glyphs[] = {025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152,
                          055655, 044447, 057755, 065555, 025552, 065644, 025563, 065655, 034216, 072222,
                          055557, 055552, 055775, 055255, 055222, 071247, 075557, 026227, 061247, 061216,
                          055711, 074616, 034757, 071222, 075757, 075716, 000002, 000700, 002720, 002020};

constexpr int dot = letter_height / 5;

}  // namespace

void draw_text(View<uint8_t> canvas, int left, int top, std::string_view text) {
    for (const unsigned char character : text) {
        const std::size_t index = characters.find(static_cast<char>(std::toupper(character)));
        if (left + letter_width > canvas.width()) {
            return;
        }
        for (int y = 0; y < letter_height && index != std::string_view::npos; ++y) {
            for (int x = 0; x < 3 * dot; ++x) {
                if ((glyphs[index] >> (14 - y / dot * 3 - x / dot) & 1) != 0) {
                    std::fill_n(&canvas(left + x, top + y), 3, 230);
                }
            }
        }
        left += letter_width;
    }
}

}  // namespace bromide::app
