#include "ops/local_statistics.h"

#include <bromide/blur.h>

#include "checks.h"
#include "ops/sliding.h"
#include "ops/windows.h"
#include "pipelines/local_moment.h"
#include "pipelines/window_moments.h"

namespace bromide::detail {

namespace {

/// The squared differences from the mean of this many bytes sum to under 2^31.
constexpr int64_t most_byte_area = (1 << 17) - 1;

}  // namespace

void statistics_from_tables(const RawView& image, SampleType type, int radius, const RawView& mean,
                            const RawView& variance) {
    const std::vector<Band> bands = bands_of(image, radius);
    BandTables tables(bands, type);
    for (const Band& band : bands) {
        tables.take(band.source_of(image));
        const RawView sums = tables.sums(tables.sum_type()), squares = tables.sums_of_squares();
        for (const bool of_variance : {false, true}) {
            PipelineCall call({"local_moment", tables.sum_type(), SampleType::float32, image.channels},
                              image.device);
            call.input("table", sums)
                .input("squares", squares)
                .scalar("first_row", band.first_row())
                .scalar("radius", radius)
                .scalar("of_variance", of_variance)
                .output("output", band.rows_of(of_variance ? variance : mean));
            tables.run(call);
        }
    }
}

void local_statistics(const RawView& image, SampleType type, int radius, const RawView& mean,
                      const RawView& variance) {
    constexpr std::string_view op = "local_statistics";
    require_channels(op, image.channels);
    for (const RawView& out : {mean, variance}) {
        require_output(op, image, out, image.width, image.height, image.channels);
    }
    require_apart(op, mean, variance);
    radius = checked_radius(op, radius, image);
    if (image.empty()) {
        return;
    }

    const VariantKey key{"window_moments", type, SampleType::float32, image.channels};
    const bool sums_fit = type == SampleType::uint16 ||
                          (type == SampleType::uint8 && window_area(image, radius) <= most_byte_area);
    if (!sums_fit || !can_slide(key, image, radius)) {
        statistics_from_tables(image, type, radius, mean, variance);
        return;
    }
    // These bands only keep each call within what a pipeline can index.
    for (const Band& band : bands_of(image, radius, {1 << 28})) {
        const RawView source = band.source_of(image);
        SlidingCall(key, source, radius, {0, band.first_row(), image.width, band.height}, true)
            .input("input", source)
            .whole_output("moments.0", band.rows_of(mean))
            .whole_output("moments.1", band.rows_of(variance))
            .run();
    }
}

}  // namespace bromide::detail
