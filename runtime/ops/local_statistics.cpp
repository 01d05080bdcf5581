#include <bromide/blur.h>

#include "checks.h"
#include "ops/windows.h"
#include "pipeline_call.h"
#include "pipelines/local_moment.h"

namespace bromide::detail {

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

    const std::vector<Band> bands = bands_of(image, radius);
    BandTables tables(bands, type);
    for (const Band& band : bands) {
        tables.take(band.source_of(image));
        const RawView sums = tables.sums(tables.sum_type()), squares = tables.sums_of_squares();
        for (const bool of_variance : {false, true}) {
            PipelineCall({"local_moment", tables.sum_type(), SampleType::float32, image.channels},
                         image.device)
                .input("table", sums)
                .input("squares", squares)
                .scalar("first_row", band.first_row())
                .scalar("radius", radius)
                .scalar("of_variance", of_variance)
                .output("output", band.rows_of(of_variance ? variance : mean))
                .run();
        }
    }
}

}  // namespace bromide::detail
