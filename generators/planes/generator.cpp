// definition.h has the filter. Smoothing works on planes, which are one channel of floats each, so an image
// is split into planes first and merged afterwards. The filter runs down the columns and then along the rows.
// Its taps are symmetric or antisymmetric, so the two samples at each distance share one product.

#include "common/planes.h"
#include "common/pointwise.h"
#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;

/// One channel of an image, times `gain`.
class SplitPlane : public VariantGenerator<SplitPlane> {
public:
    ImageInput input{"input"};
    Input<int> channel{"channel"};
    Input<float> gain{"gain"};
    PlaneOutput plane{"plane"};
    BlockThreads block_threads;

    void configure() { input.declare(input_type, get_target()); }

    void generate() {
        const Var x("x"), y("y");
        Func scaled("scaled");
        scaled(x, y) = input.read_inside()(x * channels() + channel, y) * gain;
        schedule(plane.write(scaled));
    }

private:
    void schedule(const Func& stage) {
        if (on_gpu()) {
            schedule_sample_per_thread(stage, block_threads);
        } else {
            schedule_pointwise_host(stage, get_target(), HostLoop::unrolled);
        }
    }
};

/// Interleaves a plane for each channel, times its gain. Integers are rounded and clamped.
class MergePlanes : public VariantGenerator<MergePlanes> {
public:
    Input<Buffer<float, 2>[max_channels]> planes { "planes" };
    Input<float[max_channels]> gains{"gains"};
    ImageOutput output{"output"};
    BlockThreads block_threads;

    void configure() { output.declare(output_type, get_target()); }

    void generate() {
        const Var x("x"), y("y");
        const Expr column = pixel_of(x, channels(), get_target());
        std::vector<Expr> choices;
        for (int c = 0; c < max_channels; ++c) {
            ImageParam plane = planes[c];
            plane.dim(0).set_min(0).dim(1).set_min(0);
            choices.push_back(plane(unsafe_promise_clamped(column, 0, plane.width() - 1), y) * gains[c]);
        }
        const Type type = output_type;
        const Expr value = mux(channel_of(x, channels(), get_target()), choices);
        Func merged("merged");
        merged(x, y) =
            type.is_float() ? value : cast(type, cast<int>(clamp(value + 0.5F, 0, white_of(type))));

        const Consumer consumer = output.write(merged);
        on_gpu() ? schedule_sample_per_thread(consumer, block_threads) : schedule_host(consumer);
    }

private:
    /// With the channel count known, each unrolled sample reads its own plane and no other.
    void schedule_host(const Consumer& consumer) {
        schedule_pointwise_host(consumer, get_target(), HostLoop::unrolled);
        for (int count = 1; count <= max_channels; ++count) {
            consumer.stage().specialize(channel_count == count);
        }
    }
};

/// A separable filter, with the edges repeated. Row 0 of `taps` is for x and row 1 for y. They run from the
/// centre outwards, and each weighs the sample ahead plus `parity` times the one behind.
class ConvolvePlane : public VariantGenerator<ConvolvePlane> {
public:
    PlaneInput input{"input"};
    PlaneInput taps{"taps"};
    Input<float> x_parity{"x_parity"};
    Input<float> y_parity{"y_parity"};
    PlaneOutput output{"output"};
    BlockThreads block_threads;

    void generate() {
        const Func weight = inside(taps), samples = inside(input);
        const auto row = [&](const Expr& at) { return samples(x, clamp(at, 0, input.height() - 1)); };
        reach = RDom(0, taps.width(), "reach");
        down(x, y) += weight(reach, 1) * (row(y + reach) + y_parity * row(y - reach));
        padded(x, y) = down(clamp(likely(x), 0, input.width() - 1), y);
        across(x, y) += weight(reach, 0) * (padded(x + reach, y) + x_parity * padded(x - reach, y));

        const Func stage = output.write(across);
        on_gpu() ? schedule_gpu(stage) : schedule_host(stage);
    }

private:
    /// A row at a time, which stays in the cache while the taps pass over it.
    void schedule_host(const Func& stage) {
        const int lanes = natural_vector_size<float>();
        schedule_pointwise_host(stage, get_target(), HostLoop::vectors);
        for (Func line : {down, padded, across}) {
            line.compute_at(stage, Var("row")).hoist_storage(stage, Var("task"));
            line.vectorize(x, lanes, TailStrategy::GuardWithIf);
        }
        for (Func sums : {down, across}) {
            sums.update().reorder(x, reach).vectorize(x, lanes, TailStrategy::GuardWithIf);
        }
    }

    /// Two kernels, one for each direction.
    void schedule_gpu(const Func& stage) {
        schedule_sample_per_thread(down.in().compute_root(), block_threads);
        schedule_sample_per_thread(stage, block_threads);
    }

    Var x{"x"}, y{"y"};
    Func down{"down"}, padded{"padded"}, across{"across"};
    RDom reach;
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::SplitPlane, split_plane)
HALIDE_REGISTER_GENERATOR(bromide::halide::MergePlanes, merge_planes)
HALIDE_REGISTER_GENERATOR(bromide::halide::ConvolvePlane, convolve_plane)
