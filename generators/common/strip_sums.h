#pragma once

#include <Halide.h>

#include <bromide/detail/window_constants.h>
#include "common/gpu_tiles.h"
#include "common/tuning.h"

// Window sums on a GPU, with no table in device memory.
//
// A block takes a strip of columns and walks down a band of rows. Each thread has a short run of columns, and
// keeps their sums over the current window's rows in registers: to move down, it adds the row that enters and
// subtracts the row that leaves. For each row the block then makes running sums along the strip, in shared
// memory, so that a window's sum is the difference of two of them.

namespace bromide::halide {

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
    /// Only the first `columns` are summed. Sums have the type of the steps, and may wrap. So columns outside
    /// the image may hold anything, if no window includes them.
    StripSums(const Layout& layout, const Halide::Func& steps, const std::vector<Start>& starts,
              const Halide::Expr& columns)
        : layout_(layout), columns_(columns) {
        using namespace Halide;
        const Type type = steps.type();
        const int length = layout.slots * thread_columns, lines = layout.lines;
        require_shared_bytes("block_threads", layout.threads * (length + lines + 1) * type.bytes());
        sum_down(steps, starts);

        const Var line("line"), member("member"), group("group");
        totals_(member, group, line, row_, block_) = undef(type);
        totalled_ = for_each_thread(lines);
        Expr total = own_(totalled_.x, row_, block_);
        for (int next = lines; next < length; next += lines) {
            total += own_(totalled_.x + next, row_, block_);
        }
        totals_(totalled_.y % group_size + 1, totalled_.y / group_size, totalled_.x, row_, block_) = total;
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

        run_(term_, thread_, row_, block_) = own_(term_, row_, block_);
        const RDom along(0, length, "along");
        const Expr own_line = along % lines, own_group = thread_ / group_size;
        const Expr before = earlier_groups_(own_group, own_line, row_, block_) +
                            totals_(thread_ % group_size, own_group, own_line, row_, block_);
        run_(along, thread_, row_, block_) +=
            select(along < lines, before, run_(max(along - lines, 0), thread_, row_, block_));
        run_.update().unroll(along);

        sums_(column_, slot_, row_, block_) = undef(type);
        stored_ = for_each_thread(length);
        sums_(column_of(stored_), stored_.x % layout.slots, row_, block_) =
            run_(stored_.x, stored_.y, row_, block_);
    }

    /// The sum of this term's line up to and including it, over the window's rows.
    Halide::Expr at(const Halide::Expr& slot, const Halide::Expr& column, const Halide::Expr& row,
                    const Halide::Expr& block) const {
        return sums_(Halide::unsafe_promise_clamped(column, 0, layout_.columns() - 1), slot, row, block);
    }

    /// For a row in one of the consumer's conditions. Halide would otherwise put that test around the block's
    /// barriers, and PoCL compiles such kernels wrongly. It never moves a test that holds a promise.
    static Halide::Expr tested_by_each_thread(const Halide::Expr& row) {
        return Halide::unsafe_promise_clamped(row, row, row);
    }

    /// The consumer's loop over a band's rows must be serial, and stand directly inside that over blocks.
    void schedule(const Halide::LoopLevel& each_row, const Halide::LoopLevel& each_block) {
        using namespace Halide;
        // Registers at the level of a block give each thread its own copy, which lasts from row to row.
        own_.compute_at(each_row)
            .hoist_storage(each_block)
            .store_in(MemoryType::Register)
            .bound(term_, 0, layout_.slots * thread_columns)
            .bound_extent(row_, 1)
            .bound_extent(block_, 1);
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
        run_.compute_at(sums_, stored_.y)
            .bound(term_, 0, layout_.slots * thread_columns)
            .bound_extent(thread_, 1)
            .bound_extent(row_, 1)
            .bound_extent(block_, 1)
            .unroll(term_);
    }

private:
    static constexpr int thread_columns = detail::strip_thread_columns;
    static constexpr int group_size = 16;

    int groups() const { return layout_.threads / group_size; }

    /// x counts a thread's terms, y the threads that have any columns, and z the `repeats`.
    Halide::RDom for_each_thread(int terms, const Halide::Expr& repeats = 1) const {
        Halide::RDom each(0, terms, 0, layout_.threads, 0, repeats, "each");
        each.where(each.y * thread_columns < columns_);
        return each;
    }

    Halide::Expr column_of(const Halide::RDom& each) const {
        return each.y * thread_columns + each.x / layout_.slots;
    }

    /// Defines `own_`. It has no dimension for the thread, since each thread has a copy.
    void sum_down(const Halide::Func& steps, const std::vector<Start>& starts) {
        using namespace Halide;
        const int length = layout_.slots * thread_columns;
        const auto set_own = [&](const RDom& each, const Expr& value) {
            own_(each.x, row_, block_) = value;
            own_.update(own_.num_update_definitions() - 1)
                .allow_race_conditions()
                .reorder(each.x, each.z, each.y)
                .unroll(each.x)
                .gpu_threads(each.y)
                .never_partition_all();
        };
        const auto add_to_own = [&](const RDom& each, const Func& terms, const Expr& row) {
            set_own(each,
                    own_(each.x, row_, block_) + terms(each.x % layout_.slots, column_of(each), row, block_));
        };
        own_(term_, row_, block_) = undef(steps.type());
        RDom cleared = for_each_thread(length);
        cleared.where(row_ == 0);
        set_own(cleared, cast(steps.type(), 0));
        for (const Start& start : starts) {
            RDom parts = for_each_thread(length, start.count);
            parts.where(row_ == 0);
            add_to_own(parts, start.terms, parts.z);
        }
        add_to_own(for_each_thread(length), steps, row_);
    }

    Layout layout_;
    Halide::Expr columns_;
    Halide::Var slot_{"slot"}, column_{"column"}, term_{"term"}, thread_{"thread"}, row_{"row"},
        block_{"block"};
    Halide::Func own_{"own"}, run_{"run"};
    Halide::Func totals_{"totals"}, earlier_groups_{"earlier_groups"}, sums_{"sums"};
    Halide::RDom totalled_, within_, stored_;
};

}  // namespace bromide::halide
