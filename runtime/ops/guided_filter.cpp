#include "ops/guided_filter.h"

#include <bromide/blur.h>

#include <array>
#include <cmath>

#include "checks.h"
#include "ops/guided_bytes.h"
#include "pipeline_call.h"
#include "pipelines/guided_slope.h"

namespace bromide::detail {

namespace {

constexpr SampleType real = SampleType::float32;

/// Below this, the rounding of a float variance would decide the result.
constexpr float least_epsilon = 1e-9F;

/// All five images are floats of one size. The guide's have one channel, or the image's.
void find_slope(const RawView& image_mean, const RawView& product_mean, const RawView& guide_mean,
                const RawView& square_mean, float epsilon, const RawView& slope) {
    PipelineCall({"guided_slope", real, real, slope.channels}, slope.device)
        .input("image_mean", image_mean)
        .input("product_mean", product_mean)
        .input("guide_mean", guide_mean)
        .input("square_mean", square_mean)
        .scalar("one_for_all", guide_mean.channels != slope.channels)
        .scalar("epsilon", epsilon)
        .output("output", slope)
        .run();
}

/// Box means over the pixels that a mask chooses, for one band after another.
class ChosenMeans {
public:
    ChosenMeans(const std::vector<Band>& bands, int radius)
        : radius_(radius),
          for_mask_{BandScratch(bands), BandScratch(bands), BandScratch(bands), BandScratch(bands),
                    BandScratch(bands)},
          spare_(bands) {}

    /// Starts on a band's source.
    void take(const RawView& mask) {
        chosen_ = as_unit_floats(mask, SampleType::uint8, for_mask_[0]);
        const RawView share = for_mask_[1].like(mask, real), zero = for_mask_[2].like(mask, real);
        box_blur(chosen_, real, radius_, share, Alpha::none);
        // With means of zero the slope is a plain quotient. This one is 1 / share, and 0 where that is 0.
        const RawView square = for_mask_[4].like(mask, real);
        multiply_add(0, share, share, 0, share, zero);
        multiply_add(1, share, share, 0, share, square);
        scale_ = for_mask_[3].like(mask, real);
        find_slope(zero, share, zero, square, 1e-20F, scale_);
    }

    /// The mean is 0 where a window has no chosen pixel.
    void blur(const RawView& from, const RawView& to) {
        const RawView spare = spare_.like(from, real);
        multiply_add(1, from, chosen_, 0, from, to);
        box_blur(to, real, radius_, spare, Alpha::none);
        multiply_add(1, spare, scale_, 0, spare, to);
    }

private:
    int radius_;
    std::array<BandScratch, 5> for_mask_;
    BandScratch spare_;
    RawView chosen_, scale_;
};

}  // namespace

class GuidedFits::Filter {
public:
    Filter(const std::vector<Band>& bands, int radius, float epsilon)
        : radius_(radius),
          epsilon_(epsilon),
          chosen_(bands, radius),
          for_guide_{BandScratch(bands), BandScratch(bands)},
          for_image_{BandScratch(bands), BandScratch(bands), BandScratch(bands)} {}

    /// Each scratch image is reused once it is spent.
    Means run(const Band& band, const RawView& image, const RawView& guide,
              const std::optional<RawView>& mask) {
        masked_ = mask.has_value();
        if (mask) {
            chosen_.take(*mask);
        }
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
        find_slope(image_mean, product_mean, guide_mean, square_mean, epsilon_, slope);
        multiply_add(-1, slope, guide_mean, 1, image_mean, offset);

        const RawView &slope_mean = image_mean, &offset_mean = slope;
        blur(slope, slope_mean);
        blur(offset, offset_mean);
        const Box kept{0, band.first_row(), image.width, band.height};
        return {slope_mean.region(kept), offset_mean.region(kept), guide.region(kept)};
    }

private:
    void blur(const RawView& from, const RawView& to) {
        if (masked_) {
            chosen_.blur(from, to);
        } else {
            box_blur(from, real, radius_, to, Alpha::none);
        }
    }

    int radius_;
    float epsilon_;
    bool masked_ = false;
    ChosenMeans chosen_;
    std::array<BandScratch, 2> for_guide_;
    std::array<BandScratch, 3> for_image_;
};

GuidedFits::GuidedFits(const std::vector<Band>& bands, int radius, float epsilon)
    : unit_image_(bands), unit_guide_(bands), filter_(std::make_unique<Filter>(bands, radius, epsilon)) {}

GuidedFits::~GuidedFits() = default;

GuidedFits::Means GuidedFits::run(const Band& band, const RawView& image, SampleType type,
                                  const RawView& guide, SampleType guide_type,
                                  const std::optional<RawView>& mask) {
    return filter_->run(band, as_unit_floats(band.source_of(image), type, unit_image_),
                        as_unit_floats(band.source_of(guide), guide_type, unit_guide_),
                        mask ? std::optional(band.source_of(*mask)) : std::nullopt);
}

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
    if (type == SampleType::uint8 && guide_type == type && can_guide_bytes(image, radius, epsilon)) {
        guide_bytes(image, guide, radius, epsilon, out);
        return;
    }
    const std::vector<Band> bands = bands_of(image, GuidedFits::reach(radius));
    GuidedFits filter(bands, radius, epsilon);
    for (const Band& band : bands) {
        const GuidedFits::Means means = filter.run(band, image, type, guide, guide_type, std::nullopt);
        multiply_add(1, means.slopes, means.guide, 1, means.offsets, band.rows_of(out), type);
    }
}

}  // namespace bromide::detail
