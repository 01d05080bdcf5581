#include "ops/byte_blur.h"

#include <algorithm>
#include <cmath>

#include "ops/sliding.h"
#include "pipelines/byte_blur.h"
#include "pipelines/row_groups.h"

namespace bromide::detail {

namespace {

/// The bytes of this many rows sum to at most 16 bits.
constexpr int most_group_rows = 257;

int words_in_row(const RawView& view) {
    return static_cast<int>((lead_of(view) + view.row_samples() - 1) / gpu_word_bytes + 1);
}

struct Bands {
    int rows;
    int window_groups;  ///< How many groups of that many rows a band's first window takes, or 0.
};

/// `fewest_rows` keeps the whole device busy.
Bands bands_for(int down, int fewest_rows) {
    const int side = 2 * down + 1;
    // Very short bands would spend their time on the many groups of a tall window.
    const int rows = std::min(std::max(fewest_rows, static_cast<int>(std::sqrt(side / 3))), most_group_rows);
    const int groups = side / rows;
    // Groups read the image once more, which pays only where a window spans several bands.
    if (groups < 2 || down < 8) {
        return {rows, 0};
    }
    // The rows that the groups leave over are summed one by one, so slightly taller bands pay too.
    return {groups < 4 ? rows : std::min(side / groups, most_group_rows), groups};
}

}  // namespace

bool blur_bytes_in_strips(const RawView& image, int radius, const RawView& out) {
    const VariantKey key{"byte_blur", SampleType::uint8, SampleType::uint8, image.channels};
    const int across = radius_within(radius, image.width), down = radius_within(radius, image.height);
    // As in the generator.
    const int64_t margin =
        (int64_t{across + 1} * image.channels + 2 * int64_t{gpu_word_bytes - 1}) / gpu_word_bytes;
    const std::optional<Strips> strips =
        strips_for(key, image.device, words_in_row(out), 2 * margin, out.height);
    if (!strips) {
        return false;
    }

    const auto [band_rows, window_groups] = bands_for(down, strips->band_rows);
    const int bands = (image.height - 1) / band_rows + 1;
    const Storage groups(window_groups > 0 ? words_in_row(image) : 1,
                         window_groups > 0 ? 2 * (bands + window_groups - 1) : 1, 1, sizeof(uint64_t),
                         image.device);
    if (window_groups > 0) {
        PipelineCall({"row_groups", SampleType::uint8, SampleType::uint64, image.channels}, image.device)
            .input("input", image)
            .scalar("first_row", -down - 1)
            .scalar("group_rows", band_rows)
            .whole_output("groups", groups.view())
            .run();
    }
    PipelineCall(key, image.device)
        .input("input", image)
        .whole_input("groups", groups.view())
        .scalar("window_groups", window_groups)
        .scalar("across", across)
        .scalar("down", down)
        .scalar("strip_words", strips->width)
        .scalar("band_rows", band_rows)
        .output("output", out)
        .run();
    return true;
}

}  // namespace bromide::detail
