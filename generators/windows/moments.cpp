// definition.h says what this computes. These are the local statistics of integers in one pass, with no
// table.

#include "common/moments.h"

#include "common/sliding_generator.h"

namespace bromide::halide {

using namespace Halide;

/// The mean and the variance of each window. For bytes, sums have 32 bits, and a window at most 2^17 - 1
/// pixels.
class WindowMoments : public SlidingGenerator<WindowMoments> {
public:
    ImageInput input{"input"};
    GeneratorOutput<Buffer<>> moments{"moments"};

    void configure() {
        input.declare(input_type, get_target());
        declare(moments, {Float(32), Float(32)});
    }

    void generate() {
        const Func samples = input.read_inside();
        const int bits = 4 * input_type.value().bits();
        const auto terms = [&](const Site& site, const auto& seen) {
            const Expr sample = seen(cast<uint32_t>(samples(site.x, site.y)));
            return Values{cast(UInt(bits), sample), cast(UInt(bits), sample * sample)};
        };
        const auto results = [](const Site& /*site*/, const Values& sums, const Expr& area) {
            const IntegerMoments found(sums[0], sums[1], area, 1 / cast<float>(area));
            return Values{found.mean, found.variance};
        };
        slide({shape_of(input), UInt(bits), terms, results}, moments);
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::WindowMoments, window_moments)
