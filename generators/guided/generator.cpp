// definition.h has the guided filter. Its means are the library's box blurs, and these pipelines are the
// arithmetic between them, on floats in which white is 1. runtime/ops/guided_filter.cpp calls them in turn.

#include "common/pointwise.h"
#include "common/sample_threads.h"
#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;

template <class Derived>
class StepGenerator : public VariantGenerator<Derived> {
public:
    BlockThreads block_threads;

protected:
    /// The x of the guide's sample that belongs to the image's sample `x`. A guide has as many channels as
    /// the image, or else one channel that serves them all.
    Expr in_guide(const Expr& one_for_all) const {
        return select(one_for_all, pixel_of(x, this->channels(), this->get_target()), x);
    }

    Consumer write(ImageOutput& output, const Expr& value) {
        Func result("result");
        result(x, y) = value;
        Consumer consumer = output.write(result);
        schedule(consumer, result);
        return consumer;
    }

    void schedule(const Consumer& consumer, const Func& result) {
        if (this->on_gpu()) {
            schedule_sample_threads(consumer, result, 4, block_threads);
        } else {
            schedule_pointwise_host(consumer, this->get_target(), HostLoop::vectors);
        }
    }

    /// On the host, a guide with the image's channels gets a loop of its own, which loads whole vectors.
    void write_guided(ImageOutput& output, const Expr& value, const Expr& one_for_all) {
        const Consumer consumer = write(output, value);
        if (!this->on_gpu()) {
            consumer.stage().specialize(!one_for_all);
        }
    }

    Var x{"x"}, y{"y"};
};

class ToUnit : public StepGenerator<ToUnit> {
public:
    ImageInput input{"input"};
    ImageOutput output{"output"};

    void configure() {
        input.declare(input_type, get_target());
        output.declare(Float(32), get_target());
    }

    void generate() { write(output, input.read()(x, y) * (1 / white_of(input_type))); }
};

/// product_weight x factor x guide + addend_weight x addend, scaled to the output's type.
class MultiplyAdd : public StepGenerator<MultiplyAdd> {
public:
    ImageInput factor{"factor"};
    ImageInput guide{"guide"};
    ImageInput addend{"addend"};
    GeneratorInput<bool> one_for_all{"one_for_all"};
    GeneratorInput<float> product_weight{"product_weight"};
    GeneratorInput<float> addend_weight{"addend_weight"};
    ImageOutput output{"output"};

    void configure() {
        for (ImageInput* image : {&factor, &guide, &addend}) {
            image->declare(Float(32), get_target());
        }
        output.declare(output_type, get_target());
    }

    void generate() {
        const auto finite = [&](ImageInput& image, const Expr& at) {
            return finite_or_zero(image.read()(at, y));
        };
        Expr value = product_weight * finite(factor, x) * finite(guide, in_guide(one_for_all)) +
                     addend_weight * finite(addend, x);
        if (const Type type = output_type; !type.is_float()) {
            value = cast(type, cast<int>(clamp(value, 0, 1) * white_of(type) + 0.5F));
        }
        write_guided(output, value, one_for_all);
    }
};

/// cov(guide, image) / (var(guide) + epsilon), from four box means.
class GuidedSlope : public StepGenerator<GuidedSlope> {
public:
    ImageInput image_mean{"image_mean"};
    ImageInput product_mean{"product_mean"};
    ImageInput guide_mean{"guide_mean"};
    ImageInput square_mean{"square_mean"};
    GeneratorInput<bool> one_for_all{"one_for_all"};
    GeneratorInput<float> epsilon{"epsilon"};
    ImageOutput output{"output"};

    void configure() {
        for (ImageInput* image : {&image_mean, &product_mean, &guide_mean, &square_mean}) {
            image->declare(Float(32), get_target());
        }
        output.declare(Float(32), get_target());
    }

    void generate() {
        const Expr guide_x = in_guide(one_for_all), guide = guide_mean.read()(guide_x, y);
        const Expr covariance = product_mean.read()(x, y) - guide * image_mean.read()(x, y);
        const Expr variance = max(square_mean.read()(guide_x, y) - guide * guide, 0);
        write_guided(output, covariance / (variance + epsilon), one_for_all);
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::ToUnit, to_unit)
HALIDE_REGISTER_GENERATOR(bromide::halide::MultiplyAdd, multiply_add)
HALIDE_REGISTER_GENERATOR(bromide::halide::GuidedSlope, guided_slope)
