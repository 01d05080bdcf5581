#pragma once

#include <Halide.h>

#include <bromide/detail/window_constants.h>
#include "common/gpu_tiles.h"
#include "common/tuning.h"

// Window sums on a GPU, with no table in device memory.
//
// A block takes a strip of columns and walks down a band of rows. In shared memory it keeps the running sums,
// along the strip, of the rows in the current window, so that a window's sum is the difference of two of
// them. Sums are linear: to move down a row, the block adds the running sums of the row that enters less the
// row that leaves. Each thread sums a short run of columns, and the runs' totals are scanned in two levels.

namespace bromide::halide {

// These take a block's index apart. Halide's own division, which rounds down, costs twice the instructions.

inline Halide::Expr quotient_of(const Halide::Expr& index, const Halide::Expr& count) {
    return Halide::unsafe_promise_clamped(Halide::div_round_to_zero(index, Halide::max(count, 1)), 0, index);
}

inline Halide::Expr remainder_of(const Halide::Expr& index, const Halide::Expr& count) {
    return Halide::unsafe_promise_clamped(index - quotient_of(index, count) * count, 0, count - 1);
}

class StripSums {
public:
    /// A column holds `slots` terms. Taken column after column, terms that are `lines` apart are summed.
    struct Layout {
        int threads;
        int slots;
        int lines;

        int columns() const { return threads * thread_columns; }
    };

    /// `count` terms(slot, column, i, block), whose sum is a part of the window above a band's first row.
    struct Start {
        Halide::Func terms;
        Halide::Expr count;
    };

    /// `steps(slot, column, row, block)` is what enters the window at a row of the band less what leaves it.
    /// Only the first `columns` are summed. Sums have the type of the steps, and may wrap.
    StripSums(const Layout& layout, Halide::Func steps, std::vector<Start> starts,
              const Halide::Expr& columns)
        : layout_(layout), steps_(std::move(steps)), starts_(std::move(starts)) {
        using namespace Halide;
        const Type type = steps_.type();
        const int length = layout.slots * thread_columns, lines = layout.lines;
        require_shared_bytes("block_threads", layout.threads * (length + lines + 1) * type.bytes());

        // Registers do not last from one stage to the next, so a run is loaded twice: first for its totals.
        const Var term("term");
        run_totals_ = in_registers("run_totals", term, lines, [&](const auto& term_at) {
            Expr total = term_at(term);
            for (int next = lines; next < length; next += lines) {
                total += term_at(term + next);
            }
            return total;
        });

        const Var line("line"), member("member"), group("group");
        totals_(member, group, line, row_, block_) = undef(type);
        totalled_ = RDom(0, lines, 0, layout.threads, "totalled");
        totalled_.where(totalled_.y * thread_columns < columns);
        totals_(totalled_.y % group_size + 1, totalled_.y / group_size, totalled_.x, row_, block_) =
            run_totals_(totalled_.x, totalled_.y, row_, block_);
        // Entry i of a group becomes the sum of its first i runs.
        within_ = RDom(0, group_size + 1, "within");
        const auto entry = [&](const Expr& i) { return totals_(max(i, 0), group, line, row_, block_); };
        totals_(within_, group, line, row_, block_) =
            select(within_ == 0, 0, entry(within_) + entry(within_ - 1));

        Expr earlier = cast(type, 0);
        for (int other = 0; other + 1 < groups(); ++other) {
            earlier += select(other < group, totals_(group_size, other, line, row_, block_), 0);
        }
        earlier_groups_(group, line, row_, block_) = earlier;

        run_ = in_registers("run", term, length, [&](const auto& term_at) { return term_at(term); });
        const RDom along(0, length, "along");
        const Expr own_line = along % lines, own_group = thread_ / group_size;
        const Expr before = earlier_groups_(own_group, own_line, row_, block_) +
                            totals_(thread_ % group_size, own_group, own_line, row_, block_);
        run_(along, thread_, row_, block_) +=
            select(along < lines, before, run_(max(along - lines, 0), thread_, row_, block_));
        run_.update(run_.num_update_definitions() - 1).unroll(along);

        // Each row finds the sums of the row above still in the storage.
        sums_(column_, slot_, row_, block_) = undef(type);
        stored_ = RDom(0, length, 0, layout.threads, "stored");
        stored_.where(stored_.y * thread_columns < columns);
        const std::vector<Expr> here{stored_.y * thread_columns + stored_.x / layout.slots,
                                     stored_.x % layout.slots, row_, block_};
        sums_(here) = select(row_ > 0, sums_(here), 0) + run_(stored_.x, stored_.y, row_, block_);
    }

    /// The sum of this term's line up to and including it, over the window's rows.
    Halide::Expr at(const Halide::Expr& slot, const Halide::Expr& column, const Halide::Expr& row,
                    const Halide::Expr& block) const {
        return sums_(Halide::unsafe_promise_clamped(column, 0, layout_.columns() - 1), slot, row, block);
    }

    /// The consumer's loop over a band's rows must be serial, and stand directly inside that over blocks.
    void schedule(const Halide::LoopLevel& each_row, const Halide::LoopLevel& each_block) {
        using namespace Halide;
        // Halide lets stages share memory if their lives do not overlap, and does not see that the sums live
        // on into the next row. So all three are allocated for the whole block.
        for (Func stage : {totals_, earlier_groups_, sums_}) {
            in_shared_memory(stage, each_row).hoist_storage(each_block);
        }
        const std::vector<Var> of_totals = totals_.args(), of_groups = earlier_groups_.args();
        totals_.bound(of_totals[0], 0, group_size + 1)
            .bound(of_totals[1], 0, groups())
            .bound(of_totals[2], 0, layout_.lines);
        totals_.update(0).allow_race_conditions().unroll(totalled_.x).gpu_threads(totalled_.y);
        totals_.update(1).unroll(within_).fuse(of_totals[1], of_totals[2], thread_).gpu_threads(thread_);
        earlier_groups_.bound(of_groups[0], 0, groups())
            .bound(of_groups[1], 0, layout_.lines)
            .fuse(of_groups[0], of_groups[1], thread_)
            .gpu_threads(thread_);
        sums_.bound(column_, 0, layout_.columns()).bound(slot_, 0, layout_.slots);
        sums_.update().allow_race_conditions().unroll(stored_.x).gpu_threads(stored_.y);
        run_totals_.compute_at(totals_, totalled_.y);
        run_.compute_at(sums_, stored_.y);
    }

private:
    static constexpr int thread_columns = detail::strip_thread_columns;
    static constexpr int group_size = 16;

    int groups() const { return layout_.threads / group_size; }

    /// `count` values for each thread. `value` makes one from a function that gives the terms of the thread's
    /// run. It is used on the steps, and in a band's first row on the starts too.
    template <class Value>
    Halide::Func in_registers(const std::string& name, const Halide::Var& term, int count,
                              const Value& value) {
        using namespace Halide;
        const auto value_from = [&](const Func& terms, const Expr& which) {
            return value([&](const Expr& i) {
                return Expr(
                    terms(i % layout_.slots, thread_ * thread_columns + i / layout_.slots, which, block_));
            });
        };
        Func values(name);
        values(term, thread_, row_, block_) = value_from(steps_, row_);
        values.bound(term, 0, count).bound_extent(thread_, 1).bound_extent(row_, 1).bound_extent(block_, 1);
        values.unroll(term).never_partition_all();
        for (const Start& start : starts_) {
            RDom part(0, start.count, "part");
            part.where(row_ == 0);
            values(term, thread_, row_, block_) += value_from(start.terms, part);
            values.update(values.num_update_definitions() - 1)
                .reorder(term, part)
                .unroll(term)
                .never_partition_all();
        }
        return values;
    }

    Layout layout_;
    Halide::Func steps_;
    std::vector<Start> starts_;
    Halide::Var slot_{"slot"}, column_{"column"}, thread_{"thread"}, row_{"row"}, block_{"block"};
    Halide::Func run_totals_, run_;
    Halide::Func totals_{"totals"}, earlier_groups_{"earlier_groups"}, sums_{"sums"};
    Halide::RDom totalled_, within_, stored_;
};

}  // namespace bromide::halide
