#pragma once

#include <memory>

#include "ops/windows.h"

namespace bromide::detail {

/// The guided filter without its checks, for one band after another.
class GuidedBands {
public:
    /// A result is a mean of coefficients that are themselves means, so it depends on pixels two radii away.
    static int64_t reach(int radius) { return 2 * int64_t{radius}; }

    GuidedBands(const std::vector<Band>& bands, int radius, float epsilon);
    ~GuidedBands();

    /// `image`, `guide` and `mask` are the band's source, and `out` is its rows. A mask is uint8, 0 or 255,
    /// and needs a guide with the image's channels. Pixels where it is 0 are in no window, and keep their
    /// value.
    void run(const Band& band, const RawView& image, SampleType type, const RawView& guide,
             SampleType guide_type, const RawView* mask, const RawView& out);

private:
    class Filter;

    BandScratch unit_image_, unit_guide_;
    std::unique_ptr<Filter> filter_;
};

}  // namespace bromide::detail
