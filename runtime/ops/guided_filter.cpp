#include <bromide/blur.h>

#include <array>
#include <cmath>

#include "checks.h"
#include "ops/windows.h"
#include "pipeline_call.h"
#include "pipelines/guided_slope.h"

namespace bromide::detail {

namespace {

constexpr SampleType real = SampleType::float32;

/// Below this, the rounding of a float variance would decide the result.
constexpr float least_epsilon = 1e-9F;

class BandFilter {
public:
    BandFilter(const std::vector<Band>& bands, int radius, float epsilon)
        : radius_(radius),
          epsilon_(epsilon),
          for_guide_{BandScratch(bands), BandScratch(bands)},
          for_image_{BandScratch(bands), BandScratch(bands), BandScratch(bands)} {}

    /// `image` and `guide` are the band's source, as floats. Each scratch image is reused once it is spent.
    void run(const Band& band, const RawView& image, const RawView& guide, const RawView& out,
             SampleType type) {
        const RawView guide_mean = for_guide_[0].like(guide, real),
                      square_mean = for_guide_[1].like(guide, real);
        const RawView& square = guide_mean;
        multiply_add(1, guide, guide, 0, guide, square);
        blur(square, square_mean);
        blur(guide, guide_mean);

        const RawView image_mean = for_image_[0].like(image, real);
        const RawView product = for_image_[1].like(image, real),
                      product_mean = for_image_[2].like(image, real);
        multiply_add(1, image, guide, 0, image, product);
        blur(product, product_mean);
        blur(image, image_mean);

        const RawView &slope = product, &offset = product_mean;
        PipelineCall({"guided_slope", real, real, image.channels}, image.device)
            .input(image_mean)
            .input(product_mean)
            .input(guide_mean)
            .input(square_mean)
            .scalar(guide.channels != image.channels)
            .scalar(epsilon_)
            .output(slope)
            .run();
        multiply_add(-1, slope, guide_mean, 1, image_mean, offset);

        const RawView &slope_mean = image_mean, &offset_mean = slope;
        blur(slope, slope_mean);
        blur(offset, offset_mean);
        const Box kept{0, band.first_row(), image.width, band.height};
        multiply_add(1, slope_mean.region(kept), guide.region(kept), 1, offset_mean.region(kept), out, type);
    }

private:
    void blur(const RawView& from, const RawView& to) const {
        box_blur(from, real, radius_, to, Alpha::none);
    }

    int radius_;
    float epsilon_;
    std::array<BandScratch, 2> for_guide_;
    std::array<BandScratch, 3> for_image_;
};

}  // namespace

void guided_filter(const RawView& image, SampleType type, const RawView& guide, SampleType guide_type,
                   int radius, float epsilon, const RawView& out) {
    constexpr std::string_view op = "guided_filter";
    require_channels(op, image.channels);
    require_output(op, image, out, image.width, image.height, image.channels);
    require_companion(op, "the guide", guide, image, guide.channels == 1 ? 1 : image.channels);
    require_apart(op, guide, out);
    radius = checked_radius(op, radius, image);
    if (!std::isfinite(epsilon) || epsilon < least_epsilon) {
        fail(ErrorCode::invalid_argument, op, "epsilon is ", epsilon, ", and must be finite and at least ",
             least_epsilon);
    }
    if (image.empty()) {
        return;
    }

    // A result is a mean of coefficients that are themselves means, so it reaches two radii.
    const std::vector<Band> bands = bands_of(image, 2 * int64_t{radius});
    BandScratch unit_image(bands), unit_guide(bands);
    BandFilter filter(bands, radius, epsilon);
    for (const Band& band : bands) {
        filter.run(band, as_unit_floats(band.source_of(image), type, unit_image),
                   as_unit_floats(band.source_of(guide), guide_type, unit_guide), band.rows_of(out), type);
    }
}

}  // namespace bromide::detail
