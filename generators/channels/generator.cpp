// definition.h says what these compute. The luma of integers is summed in thousandths, so that every backend
// rounds it alike. A float alpha is tested by its bits, because the code is compiled as if there were no NaN.

#include "common/pointwise.h"
#include "common/tuning.h"
#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;

/// The base of the ops that make one sample from each pixel.
template <class Derived>
class PixelGenerator : public VariantGenerator<Derived> {
public:
    ImageInput input{"input"};
    ImageOutput output{"output"};
    PointwiseParams tuning;

    void configure() {
        input.declare(this->input_type, this->get_target());
        output.declare(this->output_type, this->get_target());
    }

protected:
    /// Each of `channel_counts` gets its own host code, in which strided loads become vector shuffles.
    void schedule(const Consumer& consumer, std::initializer_list<int> channel_counts) {
        schedule_pointwise(consumer, {}, this->get_target(), tuning.value());
        if (!this->on_gpu()) {
            for (int count : channel_counts) {
                consumer.stage().specialize(this->channel_count == count);
            }
        }
    }
};

class Luma : public PixelGenerator<Luma> {
public:
    void generate() {
        const Var x("x"), y("y");
        const Func samples = input.read();
        const Type type = input_type;
        const auto weighted = [&](int channel, int thousandths) {
            const Expr sample = samples(x * channels() + channel, y);
            return type.is_float() ? sample * (thousandths / 1000.0F) : cast<uint32_t>(sample) * thousandths;
        };
        const Expr sum = weighted(0, 299) + weighted(1, 587) + weighted(2, 114);

        Func luma("luma");
        luma(x, y) = type.is_float() ? sum : cast(type, (sum + 500) / 1000);
        schedule(output.write(luma), {3, 4});
    }
};

class VisibilityMask : public PixelGenerator<VisibilityMask> {
public:
    void generate() {
        const Var x("x"), y("y");
        const Expr alpha = input.read()((x + 1) * channels() - 1, y);
        const Expr above_zero =
            alpha.type().is_float() ? reinterpret<int32_t>(alpha) > 0 && !is_nan_by_bits(alpha) : alpha > 0;

        Func visible("visible");
        visible(x, y) = select(above_zero, cast<uint8_t>(255), cast<uint8_t>(0));
        schedule(output.write(visible), {2, 4});
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::Luma, luma)
HALIDE_REGISTER_GENERATOR(bromide::halide::VisibilityMask, visibility_mask)
