#include "sheet/sheet.h"

#include <bromide/copy.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "drawing/lettering.h"

namespace bromide::app {

namespace {

constexpr int panel_side = 640;
constexpr int narrowest_column = 24 * letter_width;
constexpr int gap = 12;
constexpr int bar_height = 16;

/// From black through purple and orange to pale yellow, brighter all the way.
Colour heat(double share) {
    constexpr Colour stops[] = {
        {0, 0, 0}, {0.35F, 0.05F, 0.5F}, {0.85F, 0.25F, 0.25F}, {1, 0.65F, 0.1F}, {1, 1, 0.8F}};
    const double position = std::clamp(share, 0.0, 1.0) * 4;
    const int below = std::min(static_cast<int>(position), 3);
    Colour colour{};
    for (int c = 0; c < 3; ++c) {
        colour[c] = static_cast<float>(stops[below][c] +
                                       (stops[below + 1][c] - stops[below][c]) * (position - below));
    }
    return colour;
}

/// The largest and not the mean, so that one wrong pixel still shows.
float largest_in(View<const float> part) {
    float largest = 0;
    for (int y = 0; y < part.height(); ++y) {
        largest = std::max(largest, *std::max_element(part.row(y), part.row(y) + part.width()));
    }
    return largest;
}

/// Black is no error. Equal pictures get a bar that runs to one level.
void draw_difference(Canvas column, const Box& picture, const Comparison& comparison, double white) {
    const Image<float>& difference = comparison.difference;
    const double top = comparison.largest_error > 0 ? comparison.largest_error : 1 / white;
    draw_text(column, 0, 0, "difference");
    paint(column.region(picture), difference.width(), difference.height(),
          [&](const Box& part) { return heat(largest_in(difference.region(part)) / top); });

    const int bar_top = picture.y + picture.height + gap, label_top = bar_top + bar_height + gap / 2;
    paint(column.region({0, bar_top, column.width(), bar_height}), column.width(), 1,
          [&](const Box& part) { return heat(part.x / (column.width() - 1.0)); });
    char label[48];
    const int length = std::snprintf(label, sizeof label, "%.5g of %g", top * white, white);
    draw_text(column, 0, label_top, "0");
    draw_text(column, std::max(2 * letter_width, column.width() - length * letter_width), label_top, label);
}

}  // namespace

Image<uint8_t> draw_sheet(const std::vector<Panel>& panels, const Comparison& comparison, double white) {
    const int width = comparison.difference.width(), height = comparison.difference.height();
    // Small pictures grow by a whole factor, which keeps their pixels square.
    const double fit = static_cast<double>(panel_side) / std::max(width, height);
    const double zoom = fit > 1 ? std::floor(fit) : fit;
    const auto zoomed = [zoom](int length) {
        return std::max(1, static_cast<int>(std::lround(length * zoom)));
    };
    const Box picture{0, letter_height + gap, zoomed(width), zoomed(height)};
    const int column_width = std::max(picture.width, narrowest_column);
    const int column_height = picture.y + picture.height + gap + bar_height + gap / 2 + letter_height;

    const int count = static_cast<int>(panels.size());
    Image<uint8_t> sheet((count + 1) * (column_width + gap) + gap, column_height + 2 * gap, 3);
    fill(sheet, 48);
    const auto column = [&](int index) {
        return sheet.region({gap + index * (column_width + gap), gap, column_width, column_height});
    };
    for (int i = 0; i < count; ++i) {
        draw_text(column(i), 0, 0, panels[i].title);
        paint(column(i).region(picture), width, height,
              [&](const Box& part) { return mean_colour(panels[i].picture.region(part)); });
    }
    draw_difference(column(count), picture, comparison, white);
    return sheet;
}

}  // namespace bromide::app
