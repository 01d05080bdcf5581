#pragma once

#include <Halide.h>

#include "common/image_arguments.h"
#include "common/samples.h"

namespace bromide::halide {

/// The base of every generator: the columns of the variant table.
template <class Derived>
class VariantGenerator : public Halide::Generator<Derived> {
public:
    Halide::GeneratorParam<Halide::Type> input_type{"input_type", Halide::UInt(8)};
    Halide::GeneratorParam<Halide::Type> output_type{"output_type", Halide::UInt(8)};
    Halide::GeneratorParam<int> fixed_channels{"fixed_channels", 0};
    Halide::GeneratorParam<std::string> mode{"mode", "plain"};

    /// Every pipeline's first argument.
    Halide::GeneratorInput<int> channel_count{"channel_count"};

protected:
    Halide::Expr channels() const {
        return fixed_channels.value() > 0 ? Halide::Expr(fixed_channels.value())
                                          : Halide::clamp(channel_count, 1, max_channels);
    }

    Shape shape_of(const ImageInput& image) const {
        return {image.row_samples() / channels(), image.height(), channels()};
    }

    bool on_gpu() const { return this->get_target().has_gpu_feature(); }
};

}  // namespace bromide::halide
