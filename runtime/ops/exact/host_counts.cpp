#include <iterator>
#include <utility>

#include "ops/exact/pattern_table.h"

namespace bromide::detail {

namespace {

/// Counts one channel. A slot's number is one more than its count, so that a count may be 0.
template <class Bits>
class Counter {
public:
    explicit Counter(std::size_t samples) : samples_(samples) {}

    /// `mask` may be null.
    void add(const Bits* samples, int step, const uint8_t* mask, int length) {
        for (int i = 0; i < length;) {
            i = mask != nullptr ? add_known(samples, step, i, length, [=](int x) { return mask[x] != 0; })
                                : add_known(samples, step, i, length, [](int /*x*/) { return 1; });
            if (i < length) {
                insert(samples[i * step], 0);
                make_room();
            }
        }
    }

    ValueCounts counts(NumberType type) const {
        std::vector<Slot> used;
        used.reserve(size_);
        std::copy_if(table_.slots().begin(), table_.slots().end(), std::back_inserter(used),
                     [](const Slot& slot) { return slot.number != 0; });
        std::sort(used.begin(), used.end(),
                  [](const Slot& a, const Slot& b) { return a.pattern < b.pattern; });
        ValueCounts values{type, cleared_bits_};
        values.patterns.reserve(used.size());
        values.counts.reserve(used.size());
        for (const Slot& slot : used) {
            values.patterns.push_back(slot.pattern);
            values.counts.push_back(slot.number - 1);
        }
        limit_values(values);
        return values;
    }

private:
    using Slot = typename PatternTable<Bits>::Slot;

    /// Counts from sample `first` on, and returns the number of the first whose value is new.
    template <class Weight>
    int add_known(const Bits* samples, std::ptrdiff_t step, int first, int length, const Weight& weight) {
        const auto finder = table_.finder(cleared_bits_);
        const auto kept = static_cast<Bits>(kept_bits(cleared_bits_));
        for (int i = first; i < length; ++i) {
            Slot& slot = finder.find(samples[i * step] & kept);
            if (slot.number == 0) {
                return i;
            }
            slot.number += weight(i);
        }
        return length;
    }

    void insert(Bits sample, uint32_t count) {
        const auto pattern = static_cast<Bits>(sample & kept_bits(cleared_bits_));
        Slot& slot = table_.finder(cleared_bits_).find(pattern);
        size_ += slot.number == 0 ? 1 : 0;
        slot = {pattern, std::max(slot.number, 1U) + count};
    }

    void make_room() {
        // The first limit is higher, so that bits are then cleared in one large step and not in many small
        // ones.
        constexpr std::size_t first_limit = 98000;
        while (size_ > room_) {
            if (cleared_bits_ > 0) {
                ++cleared_bits_;
            } else if (room_ == first_limit) {
                cleared_bits_ = counts({}).cleared_bits;
            }
            room_ = cleared_bits_ > 0 ? ValueCounts::most_values : std::min(4 * room_, first_limit);
            const PatternTable<Bits> old = std::exchange(table_, PatternTable<Bits>(room_, samples_));
            size_ = 0;
            for (const Slot& slot : old.slots()) {
                if (slot.number != 0) {
                    insert(slot.pattern, slot.number - 1);
                }
            }
        }
    }

    std::size_t samples_;
    std::size_t room_ = std::min<std::size_t>(samples_, 256);
    PatternTable<Bits> table_{room_, samples_};
    std::size_t size_ = 0;
    int cleared_bits_ = 0;
};

template <class Bits>
std::vector<ValueCounts> count_task(const RawView& image, NumberType type, const RawView* mask, int task) {
    const Runs runs(image);
    std::vector<Counter<Bits>> counters(image.channels, Counter<Bits>(runs.pixels()));
    runs.for_each(task, [&](int x, int y, int length) {
        const auto* chosen = mask != nullptr ? static_cast<uint8_t*>(mask->host_address(x, y, 0)) : nullptr;
        for (int c = 0; c < image.channels; ++c) {
            counters[c].add(static_cast<Bits*>(image.host_address(x, y, c)), image.channels, chosen, length);
        }
    });
    std::vector<ValueCounts> channels(image.channels);
    std::transform(counters.begin(), counters.end(), channels.begin(),
                   [&](const Counter<Bits>& counter) { return counter.counts(type); });
    return channels;
}

}  // namespace

std::vector<ValueCounts> count_in_hash_tables(const RawView& image, NumberType type, const RawView* mask) {
    const int tasks = Runs(image).tasks();
    std::vector<std::vector<ValueCounts>> of_tasks(tasks);
    for_each_in_parallel(tasks, [&](int task) {
        of_tasks[task] = with_bits(image.element_size, [&](auto zero) {
            return count_task<decltype(zero)>(image, type, mask, task);
        });
    });
    for_each_in_parallel(tasks > 1 ? image.channels : 0, [&](int c) {
        for (int task = 1; task < tasks; ++task) {
            of_tasks[0][c] += of_tasks[task][c];
        }
    });
    return std::move(of_tasks[0]);
}

}  // namespace bromide::detail
