#include "transfer/preview.h"

#include <bromide/convert.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "drawing/lettering.h"
#include "transfer/bands.h"

namespace bromide::app {
namespace {

constexpr int side = 512;
constexpr int gap = 20;
constexpr int title_height = letter_height + 7;
constexpr int histogram_height = 120;
constexpr int ramp_height = 10;
constexpr int bins = 64;

constexpr Colour paper = grey(0.16F);
constexpr Colour chart_paper = grey(0.09F);
constexpr Colour rule = grey(0.24F);
constexpr std::array<Colour, 3> channel_inks{{{1, 0.36F, 0.33F}, {0.35F, 0.85F, 0.42F}, {0.38F, 0.6F, 1}}};

/// Heights from 0 to 1, spread evenly across a chart.
using Series = std::vector<float>;

Box zoomed(int width, int height, double zoom) {
    const auto length = [zoom](int pixels) {
        return std::max(1, static_cast<int>(std::lround(pixels * zoom)));
    };
    return {0, 0, length(width), length(height)};
}

template <class T>
void paint_picture(Canvas canvas, const Image<T>& picture) {
    paint(canvas, picture.width(), picture.height(),
          [&](const Box& part) { return mean_colour(picture.region(part)); });
}

/// On the host, as RGB with straight alpha.
Image<uint16_t> as_plain_rows(ConstPixelView rows) {
    PixelBuffer on_host(rows.width(), rows.height(), rows.format());
    convert(rows, on_host);
    if (const int colours = rows.format().colour_count(); !is_grey_or_rgb(colours)) {
        on_host = first_bands(on_host, as_grey_or_rgb(colours));
    }
    Image<uint16_t> plain(rows.width(), rows.height(), 4, Device(), uninitialized);
    convert(on_host, plain);
    return plain;
}

/// Small pictures grow by a whole factor, which keeps their pixels square.
Box shown_size(const Image<uint8_t>& picture) {
    const double fit = static_cast<double>(side) / std::max(picture.width(), picture.height());
    return zoomed(picture.width(), picture.height(), fit > 1 ? std::floor(fit) : fit);
}

/// Each channel's share of the pixels in a few wide bins, which hide the comb that a steep curve leaves.
std::vector<Series> shares_of(const Histogram& counts) {
    std::vector<Series> channels(counts.channels() < 3 ? 1 : 3, Series(bins));
    for (int c = 0; c < static_cast<int>(channels.size()); ++c) {
        const auto total = static_cast<float>(std::max<uint64_t>(counts.total(c), 1));
        for (int bin = 0; bin < counts.bins(); ++bin) {
            const float position =
                static_cast<float>(bin) * (bins - 1) / static_cast<float>(counts.bins() - 1);
            const int below = std::min(static_cast<int>(position), bins - 2);
            const float share = static_cast<float>(counts.count(bin, c)) / total;
            channels[c][below] += share * (static_cast<float>(below + 1) - position);
            channels[c][below + 1] += share * (position - static_cast<float>(below));
        }
    }
    return channels;
}

/// The share that reaches a chart's top. The tallest spikes are cut off, or they would flatten the rest.
float tallest_shown(const std::vector<PreviewPanel>& panels) {
    Series shares;
    for (const PreviewPanel& panel : panels) {
        for (const Series& channel : shares_of(panel.counts)) {
            std::copy_if(channel.begin(), channel.end(), std::back_inserter(shares),
                         [](float share) { return share > 0; });
        }
    }
    std::sort(shares.begin(), shares.end());
    return shares.empty() ? 1 : 1.25F * shares[shares.size() * 98 / 100];
}

float height_at(const Series& series, float across) {
    const float position = across * static_cast<float>(series.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(position), series.size() - 2);
    return series[below] + (series[below + 1] - series[below]) * (position - static_cast<float>(below));
}

void draw_rules(Canvas chart) {
    for (int quarter = 1; quarter < 4; ++quarter) {
        paint(chart.region({chart.width() * quarter / 4, 0, 1, chart.height()}), rule);
        paint(chart.region({0, chart.height() * quarter / 4, chart.width(), 1}), rule);
    }
}

/// Channels that coincide are one light line.
void draw_series(Canvas chart, const std::vector<Series>& channels, float thickness) {
    const bool as_one = std::equal(channels.begin() + 1, channels.end(), channels.begin());
    for (std::size_t c = 0; c < (as_one ? 1 : channels.size()); ++c) {
        Stroke line;
        for (const float height : channels[c]) {
            const float across = static_cast<float>(line.size()) / static_cast<float>(channels[c].size() - 1);
            line.push_back({1 + across * static_cast<float>(chart.width() - 2),
                            1 + (1 - std::min(height, 2.0F)) * static_cast<float>(chart.height() - 2)});
        }
        draw_strokes(chart, {line}, thickness, as_one ? grey(0.9F) : channel_inks[c]);
    }
}

void draw_histograms(Canvas chart, const Histogram& counts, float tallest) {
    std::vector<Series> channels = shares_of(counts);
    for (Series& channel : channels) {
        std::transform(channel.begin(), channel.end(), channel.begin(),
                       [&](float share) { return share / tallest; });
    }
    // The areas add like lights, so that where all three overlap is grey.
    paint(chart, chart.width(), chart.height(), [&](const Box& pixel) {
        const float across = (pixel.x + 0.5F) / static_cast<float>(chart.width());
        const float up = 1 - (pixel.y + 0.5F) / static_cast<float>(chart.height());
        Colour colour = chart_paper;
        for (std::size_t c = 0; c < 3; ++c) {
            colour[c] += up < height_at(channels[c % channels.size()], across) ? 0.2F : 0;
        }
        return colour;
    });
    draw_series(chart, channels, 1.5F);
}

/// The greys from black to white, as the look leaves them.
void draw_ramp(Canvas strip, const Look& look) {
    paint(strip, strip.width(), 1,
          [&](const Box& pixel) { return look(grey(pixel.x / (strip.width() - 1.0F))); });
}

void draw_panel(Canvas cell, const PreviewPanel& panel, int picture_room, float tallest) {
    draw_text(cell, 0, 0, panel.title);
    paint(cell.region({0, title_height, side, picture_room}), chart_paper);
    Box picture = shown_size(panel.picture);
    picture.x = (side - picture.width) / 2;
    picture.y = title_height + (picture_room - picture.height) / 2;
    paint_picture(cell.region(picture), panel.picture);

    const int ramp_top = cell.height() - ramp_height;
    draw_histograms(cell.region({0, ramp_top - histogram_height, side, histogram_height}), panel.counts,
                    tallest);
    draw_ramp(cell.region({0, ramp_top, side, ramp_height}), Look());
}

/// What a look that differs from place to place does on average.
Look averaged_over_places(Look look) {
    const ColourField field = std::exchange(look.field, {});
    Colour gain{}, offset{};
    const auto count = static_cast<float>(field.gains.size());
    for (std::size_t i = 0; i < field.gains.size(); ++i) {
        for (int c = 0; c < 3; ++c) {
            gain[c] += field.gains[i][c] / count;
            offset[c] += field.offsets[i][c] / count;
        }
    }
    Look mean;
    mean.only = std::exchange(look.only, Only::all);
    mean.strength = std::exchange(look.strength, 1.0F);
    mean.grid = sample_grid(look, 17);
    for (Colour& node : mean.grid.nodes) {
        for (int c = 0; c < 3; ++c) {
            node[c] = node[c] * gain[c] + offset[c];
        }
    }
    return mean;
}

void draw_curves(Canvas cell, const Look& whole_look) {
    const bool is_local = !whole_look.is_global();
    const Look look = is_local ? averaged_over_places(whole_look) : whole_look;
    draw_text(cell, 0, 0,
              is_local                ? "Curves, on average"
              : look.is_per_channel() ? "Curves"
                                      : "Curves along the grey axis");
    const int ramp_top = cell.height() - 2 * ramp_height;
    const Canvas chart = cell.region({0, title_height, side, ramp_top - title_height});
    paint(chart, chart_paper);
    draw_rules(chart);
    draw_strokes(chart, {{{0, static_cast<float>(chart.height())}, {side, 0}}}, 1, grey(0.36F));

    std::vector<Series> channels(3);
    for (int level = 0; level < 256; ++level) {
        const Colour result = look(grey(static_cast<float>(level) / 255));
        for (int c = 0; c < 3; ++c) {
            channels[c].push_back(result[c]);
        }
    }
    draw_series(chart, channels, 2);
    draw_ramp(cell.region({0, ramp_top, side, ramp_height}), look);
    draw_ramp(cell.region({0, ramp_top + ramp_height, side, ramp_height}), Look());
}

}  // namespace

Image<uint8_t> thumbnail(ConstPixelView pixels, const Metadata& metadata) {
    const double fit = static_cast<double>(side) / std::max(pixels.width(), pixels.height());
    const Box size = zoomed(pixels.width(), pixels.height(), std::min(fit, 1.0));
    Image<uint8_t> shown(size.width, size.height, 3);
    Image<uint16_t> rows;
    int top = -1;
    paint(shown, pixels.width(), pixels.height(), [&](const Box& part) {
        if (std::exchange(top, part.y) != part.y) {
            rows = as_plain_rows(pixels.region({0, part.y, pixels.width(), part.height}));
        }
        return mean_colour(std::as_const(rows).region({part.x, 0, part.width, part.height}));
    });
    Photo reduced{std::move(shown), metadata, {}};
    make_upright(reduced, 1);
    convert_colour_space(reduced, Metadata(), 1);
    return std::get<Image<uint8_t>>(std::move(reduced.pixels));
}

Image<uint8_t> draw_preview(const std::vector<PreviewPanel>& panels, const Look& look) {
    int picture_room = side / 2;
    for (const PreviewPanel& panel : panels) {
        picture_room = std::max(picture_room, shown_size(panel.picture).height);
    }
    const int cell_height = title_height + picture_room + gap / 2 + histogram_height + ramp_height;
    constexpr int most_columns = 4;
    const int count = static_cast<int>(panels.size());
    const int rows = count / most_columns + 1, columns = count / rows + 1;

    Image<uint8_t> sheet(columns * (side + gap) + gap, rows * (cell_height + gap) + gap, 3);
    paint(sheet, paper);
    const auto cell = [&](int index) {
        return sheet.region({gap + index % columns * (side + gap),
                             gap + index / columns * (cell_height + gap), side, cell_height});
    };
    const float tallest = tallest_shown(panels);
    for (int i = 0; i < count; ++i) {
        draw_panel(cell(i), panels[i], picture_room, tallest);
    }
    draw_curves(cell(count), look);
    return sheet;
}

}  // namespace bromide::app
