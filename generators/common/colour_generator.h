#pragma once

#include "common/pixel_output.h"
#include "common/rgb.h"
#include "common/tuning.h"
#include "common/variant_generator.h"

namespace bromide::halide {

/// The base of the ops that mix a pixel's channels, and so compute whole pixels where others compute samples.
template <class Derived>
class ColourGenerator : public VariantGenerator<Derived> {
public:
    BlockThreads block_threads{128};

protected:
    Halide::Expr is_grey() const {
        return this->fixed_channels.value() >= 3 ? Halide::Expr(0) > 0 : this->channels() < 3;
    }

    struct Pixel {
        Rgb colour;  ///< Grey is three equal values.
        Halide::Expr last_channel;
    };

    Halide::Func samples_of(ImageInput& image) { return inputs_.emplace_back(image.read()); }

    /// Pixel (x, y).
    Pixel read(ImageInput& image) {
        const Halide::Func samples = samples_of(image);
        const Halide::Expr first = x * this->channels(), step = Halide::select(is_grey(), 0, 1);
        return {{samples(first, y), samples(first + step, y), samples(first + 2 * step, y)},
                samples(first + this->channels() - 1, y)};
    }

    /// In as many channels as the input has, unless `output_channels` says otherwise.
    Halide::LoopLevel write(PixelOutput& output, const Halide::Func& pixel, int output_channels = 0) {
        Halide::LoopLevel level =
            output.write(pixel, output_channels > 0 ? output_channels : this->fixed_channels,
                         this->channels(), block_threads.checked());
        if (!this->on_gpu()) {
            for (const Halide::Func& samples : inputs_) {
                PixelOutput::stage_samples(samples, level);
            }
        }
        return level;
    }

    /// A value for each channel of a pixel with this colour and alpha.
    Halide::Func pixel_of_values(const Rgb& colour, const Halide::Expr& alpha) const {
        std::vector<Halide::Expr> values{colour[0], Halide::select(is_grey(), alpha, colour[1]), colour[2],
                                         alpha};
        values.resize(this->fixed_channels.value() == 3 ? 3 : 4);
        Halide::Func pixel("pixel");
        pixel(x, y) = Halide::Tuple(values);
        return pixel;
    }

    Halide::Var x{"x"}, y{"y"};

private:
    std::vector<Halide::Func> inputs_;
};

}  // namespace bromide::halide
