#include "drawing/canvas.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace bromide::app {

namespace {

void blend(uint8_t* pixel, const Colour& colour, float cover) {
    for (int c = 0; c < 3; ++c) {
        const float level = 255 * std::clamp(colour[c], 0.0F, 1.0F);
        pixel[c] = static_cast<uint8_t>(std::lround(pixel[c] * (1 - cover) + level * cover));
    }
}

float distance_to_line(Point point, Point from, Point to) {
    const float across = to.x - from.x, down = to.y - from.y;
    const float length_squared = std::max(across * across + down * down, 1e-6F);
    const float along =
        std::clamp(((point.x - from.x) * across + (point.y - from.y) * down) / length_squared, 0.0F, 1.0F);
    return std::hypot(from.x + along * across - point.x, from.y + along * down - point.y);
}

/// The pixels, first and past the last, that are within `reach` of a to b.
std::pair<int, int> pixels_near(float a, float b, float reach, int count) {
    return {std::max(0, static_cast<int>(std::min(a, b) - reach)),
            std::min(count, static_cast<int>(std::max(a, b) + reach) + 1)};
}

}  // namespace

void paint(Canvas canvas, int width, int height, const std::function<Colour(const Box&)>& colour_of) {
    const auto span = [](int index, int count, int length) {
        const auto first = static_cast<int>(int64_t{index} * length / count);
        return std::pair(first, std::max(1, static_cast<int>(int64_t{index + 1} * length / count) - first));
    };
    for (int y = 0; y < canvas.height(); ++y) {
        for (int x = 0; x < canvas.width(); ++x) {
            const auto [left, across] = span(x, canvas.width(), width);
            const auto [top, down] = span(y, canvas.height(), height);
            blend(&canvas(x, y), colour_of(Box{left, top, across, down}), 1);
        }
    }
}

void paint(Canvas canvas, const Colour& colour) {
    paint(canvas, 1, 1, [&](const Box&) { return colour; });
}

void draw_strokes(Canvas canvas, const std::vector<Stroke>& strokes, float thickness, const Colour& colour) {
    // Each pixel is blended once, or joints would show as beads.
    std::map<uint8_t*, float> covers;
    const float reach = (thickness + 1) / 2;
    for (const Stroke& stroke : strokes) {
        for (std::size_t i = 1; i < stroke.size(); ++i) {
            const Point from = stroke[i - 1], to = stroke[i];
            const auto [left, right] = pixels_near(from.x, to.x, reach, canvas.width());
            const auto [top, bottom] = pixels_near(from.y, to.y, reach, canvas.height());
            for (int y = top; y < bottom; ++y) {
                for (int x = left; x < right; ++x) {
                    float& cover = covers[&canvas(x, y)];
                    cover = std::max(cover, reach - distance_to_line({x + 0.5F, y + 0.5F}, from, to));
                }
            }
        }
    }
    for (const auto& [pixel, cover] : covers) {
        blend(pixel, colour, std::min(cover, 1.0F));
    }
}

}  // namespace bromide::app
