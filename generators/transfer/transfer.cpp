#include "common/phases.h"
#include "common/pointwise.h"
#include "common/samples.h"
#include "transfer/curve_table.h"
#include "transfer/float_curve.h"
#include "transfer/forms.h"

namespace bromide::halide {

using namespace Halide;

namespace {

struct Lookup {
    Var level{"level"}, slot{"slot"};
    Func entries{"entries"}, result{"looked_up"};
    bool byte_table;

    Lookup(const Func& input, bool byte_table, const Func& table, const Shape& shape, const Target& target)
        : byte_table(byte_table) {
        const Var x("x"), y("y");
        const Expr& channels = shape.channels;
        if (byte_table && !target.has_gpu_feature()) {
            // Stores are the limit, so four results make one word. Each position in the period has its own
            // table, already shifted to its place in the word, at a constant address.
            const Expr shift = cast<uint32_t>(slot % 4 * 8);
            entries(level, slot) = cast<uint32_t>(table(level, channel_of(slot, channels, target))) << shift;
            Expr word = cast<uint32_t>(0);
            for (int k = 0; k < 4; ++k) {
                const Expr at = x / 4 * 4 + k;
                word = word | entries(cast<int>(input(min(likely(at), shape.row_samples() - 1), y)),
                                      at % channel_period);
            }
            result(x, y) = cast<uint8_t>(word >> cast<uint32_t>(x % 4 * 8));
        } else {
            entries(level, slot) = table(level, slot);
            result(x, y) = entries(cast<int>(input(x, y)), channel_of(x, channels, target));
        }
    }
};

void schedule_lookup_host(Lookup l, const Consumer& consumer, const Target& target) {
    schedule_pointwise_host(consumer, target, HostLoop::unrolled);
    if (l.byte_table) {
        l.entries.compute_root()
            .bound(l.level, 0, 256)
            .bound(l.slot, 0, channel_period)
            .vectorize(l.level, 16);
    }
}

void schedule_lookup_gpu(const Lookup& l, const Consumer& consumer, const std::vector<Func>& loads,
                         const PointwiseTuning& tuning) {
    const LoopLevel block = schedule_pointwise_gpu(consumer, loads, tuning);
    if (l.byte_table) {
        share_byte_table(l.entries, block, tuning.block_threads);
    }
}

/// Three channels' 16-bit tables overflow a GPU's L1 cache, and a miss costs several times a hit. So each
/// cell of 16 levels is packed into a word: the line through its ends, and 2 bits a level for the distance
/// from that line. A cell too rough for that is marked, and read from the table itself.
struct PackedLookup {
    static constexpr int cell_levels = 16;
    Var cell{"cell"}, slot{"slot"};
    Func cells{"cells"}, result{"looked_up"};

    PackedLookup(const Func& input, const Func& table, const Expr& channels, const Target& target) {
        // From a line that is a step too low, distances of 0 to 3 cover the results' rounding.
        const auto on_line = [](const Expr& first, const Expr& rise, const Expr& step) {
            return first + rise * step / cell_levels - 1;
        };
        const auto entry = [&](int step) { return cast<int>(table(cell * cell_levels + step, slot)); };
        const Expr rise = clamp((entry(cell_levels - 1) - entry(0)) * cell_levels / (cell_levels - 1),
                                rough + 1, INT16_MAX);
        Expr distances = cast<uint32_t>(0), all_distances = cast<uint32_t>(0);
        for (int step = 0; step < cell_levels; ++step) {
            const Expr distance = reinterpret<uint32_t>(entry(step) - on_line(entry(0), rise, step));
            distances = distances | distance << (2 * step);
            all_distances = all_distances | distance;
        }
        const Expr line = reinterpret<uint32_t>(select(all_distances < 4, rise, rough) * 65536 + entry(0));
        cells(cell, slot) = cast<uint64_t>(distances) << 32 | cast<uint64_t>(line);

        const Var x("x"), y("y");
        const Expr level = cast<int>(input(x, y)), channel = channel_of(x, channels, target);
        const Expr word = cells(level / cell_levels, channel), step = level % cell_levels;
        const Expr own_line = reinterpret<int>(cast<uint32_t>(word)), own_rise = own_line >> 16;
        const Expr distance = cast<uint32_t>(word >> 32) >> cast<uint32_t>(2 * step) & 3;
        const Expr is_rough = own_rise == rough;
        result(x, y) =
            select(is_rough, table(select(is_rough, level, 0), channel),
                   cast<uint16_t>(on_line(own_line & 0xffff, own_rise, step) + cast<int>(distance)));
    }

    static constexpr int rough = INT16_MIN;
};

Block packed_lookup(const Func& input, const Func& table, const Expr& channels, const Target& target,
                    const PointwiseTuning& tuning) {
    const PackedLookup l(input, table, channels, target);
    return {l.result, {l.cells}, [=](const Consumer& consumer, const std::vector<Func>& loads) {
                const Var block("block"), thread("thread");
                schedule_pointwise_gpu(consumer, loads, tuning);
                Func(l.cells).compute_root().gpu_tile(l.cell, block, thread, 64).gpu_blocks(l.slot);
            }};
}

Block as_block(const Lookup& l, const Target& target, const PointwiseTuning& tuning) {
    return {l.result, {l.entries}, [=](const Consumer& consumer, const std::vector<Func>& loads) {
                target.has_gpu_feature() ? schedule_lookup_gpu(l, consumer, loads, tuning)
                                         : schedule_lookup_host(l, consumer, target);
            }};
}

}  // namespace

Block byte_lookup(const Func& levels, const Func& table, const Shape& shape, const Target& target,
                  const PointwiseTuning& tuning) {
    return as_block({levels, true, table, shape, target}, target, tuning);
}

Block lookup(const Func& input, const Func& table, const Shape& shape, const Target& target,
             const PointwiseTuning& tuning) {
    if (target.has_gpu_feature() && input.type().bits() == 16 && table.type() == UInt(16)) {
        return packed_lookup(input, table, shape.channels, target, tuning);
    }
    return as_block({input, input.type().bits() == 8, table, shape, target}, target, tuning);
}

Block transfer(const Func& input, const Curves& curves, const Expr& channels, const Target& target,
               const PointwiseTuning& tuning) {
    const Var x("x"), y("y");
    const FloatCurve curve{curves.last(x), curves.source_min(x), curves.scale(x)};
    Func position("position"), index("index"), ends("ends"), result("transferred");
    position(x, y) = curve.position_of(input(x, y));
    index(x, y) = clamp(cast<int>(position(x, y)), 0, curves.capacity - 2);
    const Expr channel = channel_of(x, channels, target);
    ends(x, y) = Tuple(curves.values(index(x, y), channel), curves.values(index(x, y) + 1, channel));
    result(x, y) =
        curve.result_of(input(x, y), position(x, y) - cast<float>(index(x, y)), ends(x, y)[0], ends(x, y)[1]);

    return {result,
            {position, index, ends},
            [=](const Consumer& consumer, const std::vector<Func>& loads) mutable {
                if (target.has_gpu_feature()) {
                    schedule_pointwise_gpu(consumer, loads, tuning);
                    return;
                }
                // In stages of their own, the lookups are scalar and the arithmetic around them is not.
                const VarOrRVar run = consumer.loop("run");
                consumer.stage().split(consumer.x, run, consumer.x, phase_count, TailStrategy::GuardWithIf);
                schedule_pointwise_host(consumer, target, HostLoop::vectors);
                position.compute_at(consumer.at(run)).vectorize(x, 16, TailStrategy::GuardWithIf);
                index.compute_at(consumer.at(run)).vectorize(x, 16, TailStrategy::GuardWithIf);
                ends.compute_at(consumer.at(run)).unroll(x, channel_period, TailStrategy::GuardWithIf);
            }};
}

}  // namespace bromide::halide
