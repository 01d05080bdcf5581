#include <bromide/halide/transfer.h>

#include "common/pointwise.h"
#include "common/samples.h"

namespace bromide::halide {

using namespace Halide;

namespace {

/// Byte tables go into shared memory, where a warp's 32 lookups collide at most a few times.
void schedule_lookup_gpu(Func entries, bool byte_table, const Consumer& consumer,
                         const std::vector<Func>& loads) {
    const GpuLevels levels = schedule_pointwise_gpu(consumer, loads);
    if (byte_table) {
        const Var level = entries.args()[0], channel = entries.args()[1];
        entries.compute_at(levels.block)
            .store_in(MemoryType::GPUShared)
            .bound(level, 0, 256)
            .bound(channel, 0, max_channels)
            .gpu_threads(level)
            .unroll(channel);
    }
}

}  // namespace

Block lookup(const Func& input, const Func& table, const Expr& channels, const Target& target) {
    const Var x("x"), y("y"), level("level"), channel("channel");
    Func entries("entries"), result("looked_up");
    entries(level, channel) = table(level, channel);
    result(x, y) = entries(cast<int>(input(x, y)), channel_of(x, channels));

    const bool byte_table = input.type().bits() == 8;
    return {result, {entries}, [=](const Consumer& consumer, const std::vector<Func>& loads) {
                if (target.has_gpu_feature()) {
                    schedule_lookup_gpu(entries, byte_table, consumer, loads);
                } else {
                    schedule_pointwise_host(consumer, target, HostLoop::unrolled);
                }
            }};
}

Block transfer(const Func& input, const Curves& curves, const Expr& channels, const Target& target) {
    const Var x("x"), y("y");
    const Expr sample = input(x, y), last = max(curves.last(x), 0.0F);
    const Expr passes = curves.last(x) < 0 || is_nan_by_bits(sample);
    // Keeps NaN and infinities out of the arithmetic, which is compiled as if there were none.
    const Expr largest = (reinterpret<uint32_t>(sample) & Expr(0x80000000U)) | Expr(0x7f7fffffU);
    const Expr finite = reinterpret<float>(select(is_finite_by_bits(sample), reinterpret<uint32_t>(sample), largest));
    const Expr scaled = strict_float((finite * 0.5F - curves.source_min(x) * 0.5F) * curves.scale(x));
    const Expr stepped = select(finite > curves.source_min(x), last, 0.0F);

    Func position("position"), result("transferred");
    position(x, y) = select(curves.scale(x) == 0, stepped, strict_float(clamp(scaled, 0.0F, last)));
    const Expr index = clamp(cast<int>(position(x, y)), 0, curves.capacity - 2);
    const Expr below = curves.values(index, channel_of(x, channels));
    const Expr above = curves.values(index + 1, channel_of(x, channels));
    const Expr blended = below + (above - below) * (position(x, y) - cast<float>(index));
    result(x, y) = reinterpret<float>(select(passes, reinterpret<uint32_t>(sample), reinterpret<uint32_t>(blended)));

    return {result, {position}, [=](const Consumer& consumer, const std::vector<Func>& loads) {
                schedule_pointwise(consumer, loads, target);
            }};
}

}  // namespace bromide::halide
