// The two ends of `keep_detail`, which pictures as small as the trials would pass through unchanged.

#include <cmath>

#include "core/harness.h"
#include "pipeline_call.h"
#include "reference/white.h"

using namespace bromide;
using namespace bromide::test;

namespace {

/// How a trial's pixels lie in the cells of a larger picture.
struct Cells {
    explicit Cells(const Trial& trial)
        : side(1 + static_cast<int>(trial.seed % 6)),
          left(trial.input.left % side),
          top(trial.input.top % side),
          across((left + trial.width - 1) / side + 1),
          down((top + trial.height - 1) / side + 1) {}

    int side, left, top, across, down;
};

template <class T>
void check_sample(const detail::VariantKey& key, const Trial& trial) {
    const Cells cells(trial);
    const bool has_gaps = trial.seed / 6 % 2 == 0;
    const Image<T> image = trial.noise<T>();
    Image<uint8_t> seen = reference::noise<uint8_t>(trial.width, trial.height, 1, trial.seed + 1);
    std::replace_if(
        seen.data(), seen.data() + seen.row_stride() * seen.height(),
        [&](uint8_t value) { return value < 200; }, 0);
    Placed<T> in(image, trial.input), out(cells.across, cells.down, trial.channels, trial.output);
    Placed<uint8_t> mask(seen, trial.output);
    detail::PipelineCall(key, device())
        .input("input", in.view().raw())
        .input("seen", mask.view().raw())
        .scalar("has_gaps", has_gaps)
        .scalar("side", cells.side)
        .scalar("left", cells.left)
        .scalar("top", cells.top)
        .output("output", out.view().raw())
        .run();

    // For each cell: whether it is one of its own pixels, whether it has a seen pixel, and whether it is one.
    const Image<T> sampled = out.result();
    Image<uint8_t> facts(cells.across, cells.down, 3);
    for (int y = 0; y < trial.height; ++y) {
        for (int x = 0; x < trial.width; ++x) {
            const int column = (cells.left + x) / cells.side, row = (cells.top + y) / cells.side;
            const bool is_it = std::equal(&image(x, y), &image(x, y) + trial.channels, &sampled(column, row));
            const bool is_seen = has_gaps && seen(x, y) != 0;
            facts(column, row, 0) |= is_it ? 1 : 0;
            facts(column, row, 1) |= is_seen ? 1 : 0;
            facts(column, row, 2) |= is_it && is_seen ? 1 : 0;
        }
    }
    int wrong = 0;
    for (int row = 0; row < cells.down; ++row) {
        for (int column = 0; column < cells.across; ++column) {
            wrong += facts(column, row, 0) == 1 && facts(column, row, 1) == facts(column, row, 2) ? 0 : 1;
        }
    }
    CHECK(wrong == 0);
}

/// The bilinear blend of values that stand at the centres of the cells.
double enlarged(const Image<float>& values, const Cells& cells, int x, int y, int channel) {
    const double across = std::clamp((cells.left + x + 0.5) / cells.side - 0.5, 0.0, cells.across - 1.0);
    const double down = std::clamp((cells.top + y + 0.5) / cells.side - 0.5, 0.0, cells.down - 1.0);
    const int column = static_cast<int>(across), row = static_cast<int>(down);
    const auto along = [&](int of_row) {
        const double first = values(column, of_row, channel);
        return first +
               (values(std::min(column + 1, cells.across - 1), of_row, channel) - first) * (across - column);
    };
    return along(row) + (along(std::min(row + 1, cells.down - 1)) - along(row)) * (down - row);
}

template <class T>
void check_spread(const detail::VariantKey& key, const Trial& trial) {
    const Cells cells(trial);
    const Image<T> image = trial.noise<T>();
    const auto slopes = reference::noise<float>(cells.across, cells.down, trial.channels, 1);
    const auto offsets = reference::noise<float>(cells.across, cells.down, trial.channels, 2);
    Placed<T> in(image, trial.input);
    Placed<float> own_slopes(slopes, trial.output), own_offsets(offsets, trial.input),
        out(trial.width, trial.height, trial.channels, trial.output);
    detail::PipelineCall(key, device())
        .input("input", in.view().raw())
        .input("slopes", own_slopes.view().raw())
        .input("offsets", own_offsets.view().raw())
        .scalar("side", cells.side)
        .scalar("left", cells.left)
        .scalar("top", cells.top)
        .output("output", out.view().raw())
        .run();

    Image<double> expected(trial.width, trial.height, trial.channels);
    for (int y = 0; y < trial.height; ++y) {
        for (int x = 0; x < trial.width; ++x) {
            for (int c = 0; c < trial.channels; ++c) {
                expected(x, y, c) = enlarged(slopes, cells, x, y, c) * image(x, y, c) / reference::white<T> +
                                    enlarged(offsets, cells, x, y, c);
            }
        }
    }
    CHECK(reference::largest_difference(out.result(), expected) < 1e-5);
}

const VariantCheck sample_check("sample_cells", [](const detail::VariantKey& key, const Trial& trial) {
    with_photo_type(key.input, [&](auto zero) { check_sample<decltype(zero)>(key, trial); });
});

const VariantCheck spread_check("spread_fits", [](const detail::VariantKey& key, const Trial& trial) {
    with_photo_type(key.input, [&](auto zero) { check_spread<decltype(zero)>(key, trial); });
});

}  // namespace
