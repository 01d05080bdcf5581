#pragma once

#include "common/blend.h"
#include "common/pointwise.h"
#include "common/tuning.h"
#include "common/variant_generator.h"

namespace bromide::halide {

/// The base of the steps of a look that work sample by sample, and make a part of their change in the same
/// pass. The mode "masked" reads the mask, and "plain" does not.
template <class Derived>
class BlendGenerator : public VariantGenerator<Derived> {
public:
    ImageInput source{"source"};
    BlendInputs blend;
    PointwiseParams tuning;

protected:
    void declare_images() {
        source.declare(this->input_type, this->get_target(), Access::words);
        blend.mask.declare(Halide::UInt(8), this->get_target());
        own_output().declare(this->input_type, this->get_target());
    }

    bool is_masked() const { return this->mode.value() == "masked"; }
    Halide::Expr channel() const { return channel_of(x, this->channels(), this->get_target()); }

    /// The mask's value for sample (x, y).
    Halide::Expr cover() {
        if (!is_masked()) {
            return 255;
        }
        mask_samples_ = blend.mask.read();
        if (!this->on_gpu()) {
            covers_(x, y) = mask_samples_(x / this->channels(), y);
            return covers_(x, y);
        }
        const int lanes = gpu_lanes(this->input_type);
        const Halide::Expr at = x + own_output().lead();
        covers_(x, y) = covers_from(x * lanes - own_output().lead(), lanes);
        return Halide::cast<uint32_t>(covers_(at / lanes, y) >> Halide::cast<uint32_t>(at % lanes * 8)) & 255;
    }

    /// The whole change gives `mapped` itself, and a sample that is not finite stays as it is.
    Halide::Func blended_floats(const Halide::Expr& sample, const Halide::Expr& mapped) {
        using namespace Halide;
        const Expr value = cover(), number = finite_or_zero(sample), wanted = finite_or_zero(mapped);
        const Expr moved =
            select(value == 255 && blend.strength == 1, wanted, blend.partly(number, wanted - number, value));
        Func result("result");
        result(x, y) =
            reinterpret<float>(select(is_finite_by_bits(sample) && value != 0, reinterpret<uint32_t>(moved),
                                      reinterpret<uint32_t>(sample)));
        return result;
    }

    /// What a GPU thread reads for all of its rows before its first store.
    std::vector<Halide::Func> loads() const {
        return is_masked() ? std::vector{source.loads(), covers_} : std::vector{source.loads()};
    }

    /// On the host, table lookups are scalar in `lookups`, and the arithmetic after them is in vectors.
    void schedule_with_lookups(const Consumer& consumer, Halide::Func lookups) {
        constexpr int run_samples = 384;
        const Halide::VarOrRVar run = consumer.loop("run");
        consumer.stage().split(consumer.x, run, consumer.x, run_samples, Halide::TailStrategy::GuardWithIf);
        schedule_pointwise_host(consumer, this->get_target(), HostLoop::vectors);
        lookups.compute_at(consumer.at(run)).unroll(x, channel_period, Halide::TailStrategy::GuardWithIf);
        schedule_covers_host(consumer);
    }

    /// Spreads a row of the mask over the samples with shuffles, which needs the channel count.
    void schedule_covers_host(const Consumer& consumer) {
        if (!is_masked() || this->on_gpu()) {
            return;
        }
        constexpr auto round_up = Halide::TailStrategy::RoundUp;
        const Halide::Var pixel("pixel"), within("within");
        for (Halide::Func row : {mask_samples_, covers_}) {
            row.compute_at(consumer.at(consumer.loop("row")))
                .hoist_storage(consumer.at(consumer.loop("task")));
        }
        mask_samples_.vectorize(mask_samples_.args().at(0), 32, Halide::TailStrategy::GuardWithIf);
        for (int count = 1; count <= max_channels; ++count) {
            covers_.specialize(this->channel_count == count)
                .split(x, pixel, within, count, round_up)
                .unroll(within)
                .vectorize(pixel, 32, round_up);
        }
    }

    Halide::Var x{"x"}, y{"y"};

private:
    /// Halide wants it declared after all the inputs, and so in the derived class.
    ImageOutput& own_output() { return static_cast<Derived*>(this)->output; }

    /// The mask's bytes for `lanes` samples from `first` on, in one word.
    Halide::Expr covers_from(const Halide::Expr& first, int lanes) const {
        using namespace Halide;
        const auto byte = [&](const Expr& pixel) { return cast<uint64_t>(mask_samples_(pixel, y)); };
        const int channels = this->fixed_channels;
        Expr word = cast<uint64_t>(0);
        if (channels == 0) {
            for (int lane = 0; lane < lanes; ++lane) {
                word = word | byte(pixel_of(max(first + lane, 0), this->channels(), this->get_target()))
                                  << 8 * lane;
            }
            return word;
        }
        // With a known channel count, each pixel is loaded once and its byte is repeated by a product.
        const Expr pixel = first / channels, phase = first % channels;
        const Expr repeat(uint64_t{0x01010101} >> 8 * (4 - channels));
        word = byte(pixel) * repeat >> cast<uint32_t>(8 * phase);
        for (int next = 1; next * channels < lanes + channels - 1; ++next) {
            // In two steps, because a shift by 64 or more is undefined.
            word = word | (byte(pixel + next) * repeat << cast<uint32_t>(8 * (channels - phase)))
                              << 8 * channels * (next - 1);
        }
        return word;
    }

    Halide::Func mask_samples_, covers_{"covers"};
};

}  // namespace bromide::halide
