// definition.h says what this computes. This is the guided filter of bytes in two fused passes, whose window
// sums are exact integers.

#include "common/sliding_generator.h"

namespace bromide::halide {

using namespace Halide;

/// The base of the guided filter's passes over bytes. They measure levels from the middle of their range,
/// which keeps products in 16 bits, and the floats made from them four times as precise.
template <class Derived>
class GuidedPass : public SlidingGenerator<Derived> {
public:
    ImageInput guide{"guide"};
    GeneratorInput<bool> one_for_all{"one_for_all"};
    GeneratorInput<float> scale{"scale"};  ///< An offset of one level, or a slope of 1 / 128, in fixed point.

protected:
    using Site = typename SlidingGenerator<Derived>::Site;

    static constexpr int middle = 128;

    /// Narrow integers make the host's vectors longer, and only cost a GPU instructions.
    Expr centred(const Expr& sample) const { return cast(Int(this->on_gpu() ? 32 : 16), sample) - middle; }

    /// The guide's sample for each of the image's. A guide has the image's channels, or one for them all.
    std::function<Expr(const Site&)> read_guide(const Shape& shape) {
        const Func samples = guide.read_inside();
        if (this->on_gpu()) {
            return [=](const Site& site) {
                return centred(samples(select(one_for_all, site.pixel, site.x), site.y));
            };
        }
        // The host first spreads the guide over the channels, so that its later loads are whole vectors.
        const Var x("x"), y("y");
        Func spread("spread");
        spread(x, y) = samples(select(one_for_all, pixel_of(x, shape.channels, this->get_target()), x), y);
        spread.compute_root().bound(x, 0, shape.row_samples()).bound(y, 0, shape.height);
        spread.specialize(!one_for_all).vectorize(x, 16, TailStrategy::GuardWithIf);
        for (int channels = 2; channels <= max_channels; ++channels) {
            spread.specialize(this->channel_count == channels)
                .vectorize(x, 16 * channels, TailStrategy::GuardWithIf);
        }
        return [=](const Site& site) { return centred(spread(site.x, site.y)); };
    }

    static Expr as_float(const Expr& sum) { return cast<float>(cast<int>(sum)); }
};

/// Fits each window of the image as slope x guide + offset. `epsilon` is in squared levels.
class GuidedFit : public GuidedPass<GuidedFit> {
public:
    ImageInput input{"input"};
    GeneratorInput<float> epsilon{"epsilon"};
    GeneratorInput<float> steepest{"steepest"};  ///< No true slope is steeper, but a rounded one could be.
    GeneratorOutput<Buffer<>> fits{"fits"};

    void configure() {
        guide.declare(input_type, get_target());
        input.declare(input_type, get_target());
        declare(fits, {Int(32), Int(32)});
    }

    void generate() {
        const Func samples = input.read_inside();
        const auto guide_at = read_guide(shape_of(input));
        const auto terms = [&](const Site& site, const auto& seen) {
            const Expr g = seen(guide_at(site)), p = seen(centred(samples(site.x, site.y)));
            return Values{g, p, g * g, g * p};
        };
        const auto results = [&](const Site& /*site*/, const Values& sums, const Expr& area) {
            const Expr share = 1 / cast<float>(area);
            const Expr g = as_float(sums[0]) * share, p = as_float(sums[1]) * share;
            const Expr variance = max(as_float(sums[2]) * share - g * g, 0);
            const Expr covariance = as_float(sums[3]) * share - g * p;
            const Expr slope = clamp(covariance / (variance + epsilon), -steepest, steepest);
            return Values{cast<int>(round(slope * (scale * middle))),
                          cast<int>(round((p - slope * g) * scale))};
        };
        slide({shape_of(input), UInt(32), terms, results, true}, fits);
    }
};

/// Applies to the guide the mean of the fits of the windows that each pixel is in.
class GuidedBlend : public GuidedPass<GuidedBlend> {
public:
    ImageInput slopes{"slopes"};
    ImageInput offsets{"offsets"};
    GeneratorInput<int> output_lead{"output_lead"};
    GeneratorOutput<Buffer<>> output{"output"};

    void configure() {
        guide.declare(input_type, get_target());
        slopes.declare(Int(32), get_target());
        offsets.declare(Int(32), get_target());
        declare(output, {input_type});
    }

    void generate() {
        const Shape shape = shape_of(slopes);
        const Func slope = slopes.read_inside(), offset = offsets.read_inside();
        const auto guide_at = read_guide(shape);
        const auto terms = [&](const Site& site, const auto& seen) {
            const Expr x = planar_x(site, shape.width);
            return Values{seen(cast<uint32_t>(slope(x, site.y))), seen(cast<uint32_t>(offset(x, site.y)))};
        };
        const auto results = [&](const Site& site, const Values& sums, const Expr& area) {
            const Expr total = as_float(sums[0]) * (guide_at(site) * (1.0F / middle)) + as_float(sums[1]);
            const Expr level = cast<int>(total / (cast<float>(area) * scale) + (middle + 0.5F));
            return Values{saturating_cast<uint8_t>(on_gpu() ? level : saturating_cast<int16_t>(level))};
        };
        slide({shape, UInt(32), terms, results}, output, output_lead);
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::GuidedFit, guided_fit)
HALIDE_REGISTER_GENERATOR(bromide::halide::GuidedBlend, guided_blend)
