// Histograms, and the curves that match them.

#include <bromide/histogram.h>
#include <bromide/transfer.h>

#include "arguments.h"
#include "descriptions.h"
#include "status.h"

using namespace bromide;
using namespace bromide::c_api;

struct bromide_histogram {
    Histogram counts;
};

struct bromide_curves {
    std::vector<TransferFunction> channels;
};

namespace {

const Histogram& with_channel(const bromide_histogram* histogram, int channel) {
    const Histogram& counts = required(histogram, "histogram").counts;
    detail::require_between("histogram", "the channel", channel, 0, counts.channels() - 1);
    return counts;
}

}  // namespace

bromide_status bromide_histogram_new(const bromide_pixels* pixels, const bromide_pixels* mask, int float_bins,
                                     const float* float_range, bromide_histogram** histogram) {
    return guarded([&] {
        auto& made = cleared(histogram, "histogram");
        FloatBins bins;
        if (float_bins != 0) {
            bins.count = float_bins;
        }
        if (float_range != nullptr) {
            bins.range = Range{float_range[0], float_range[1]};
        }
        made = new bromide_histogram{
            bromide::histogram(input(pixels, "pixels"), optional_view<uint8_t>(mask, "mask"), bins)};
    });
}

void bromide_histogram_free(bromide_histogram* histogram) {
    delete histogram;
}

bromide_status bromide_histogram_add(bromide_histogram* histogram, const bromide_histogram* other) {
    return guarded([&] { required(histogram, "histogram").counts += required(other, "other").counts; });
}

bromide_status bromide_histogram_get_size(const bromide_histogram* histogram, int* channels, int* bins) {
    return guarded([&] {
        const Histogram& counts = required(histogram, "histogram").counts;
        required(channels, "channels") = counts.channels();
        required(bins, "bins") = counts.bins();
    });
}

bromide_status bromide_histogram_get_counts(const bromide_histogram* histogram, int channel,
                                            const uint64_t** counts) {
    return guarded(
        [&] { required(counts, "counts") = with_channel(histogram, channel).counts().row(channel); });
}

bromide_status bromide_histogram_get_range(const bromide_histogram* histogram, int channel, float* range) {
    return guarded([&] {
        const auto [min, max] = with_channel(histogram, channel).range(channel);
        required(range, "range") = min;
        range[1] = max;
    });
}

bromide_status bromide_curves_new(const float* values, int count, int channels, float min, float max,
                                  bromide_curves** curves) {
    return guarded([&] {
        auto& made = cleared(curves, "curves");
        const float* next = &required(values, "values");
        detail::require_between("curves", "count", count, 2, INT32_MAX);
        detail::require_channels("curves", channels, 1, 65535);
        std::vector<TransferFunction> all;
        for (int channel = 0; channel < channels; ++channel, next += count) {
            // Over a target range of 0 to 1, a value is its own result.
            all.push_back({std::vector<float>(next, next + count), min, max, 0, 1});
            detail::require_valid(all.back());
        }
        made = new bromide_curves{std::move(all)};
    });
}

bromide_status bromide_curves_match(const bromide_histogram* source, const bromide_histogram* reference,
                                    bromide_curves** curves) {
    return guarded([&] {
        auto& made = cleared(curves, "curves");
        made = new bromide_curves{
            match(required(source, "source").counts, required(reference, "reference").counts)};
    });
}

void bromide_curves_free(bromide_curves* curves) {
    delete curves;
}

bromide_status bromide_curves_evaluate(const bromide_curves* curves, int channel, double sample,
                                       double* result) {
    return guarded([&] {
        const std::vector<TransferFunction>& all = required(curves, "curves").channels;
        detail::require_between("curves", "the channel", channel, 0, static_cast<double>(all.size() - 1));
        required(result, "result") = all[channel](sample);
    });
}

bromide_status bromide_curves_apply(const bromide_curves* curves, const bromide_pixels* pixels,
                                    const bromide_pixels* out) {
    return guarded(
        [&] { transfer(input(pixels, "pixels"), required(curves, "curves").channels, output(out, "out")); });
}
