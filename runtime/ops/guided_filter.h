#pragma once

#include <memory>

#include "ops/windows.h"

namespace bromide::detail {

/// The guided filter in floats, up to its last step and without its checks, for one band after another.
class GuidedFits {
public:
    /// A result is a mean of fits that are themselves made of means, so it depends on pixels two radii away.
    static int64_t reach(int radius) { return 2 * int64_t{radius}; }

    /// For a band's rows, as floats in which white is 1. The filter's result is slopes x guide + offsets.
    struct Means {
        RawView slopes, offsets, guide;
    };

    GuidedFits(const std::vector<Band>& bands, int radius, float epsilon);
    ~GuidedFits();

    /// The result lasts until the next call. A mask is uint8, 0 or 255. Pixels where it is 0 are in no
    /// window.
    Means run(const Band& band, const RawView& image, SampleType type, const RawView& guide,
              SampleType guide_type, const std::optional<RawView>& mask);

private:
    class Filter;

    BandScratch unit_image_, unit_guide_;
    std::unique_ptr<Filter> filter_;
};

}  // namespace bromide::detail
