#include "looks/float_cells.h"

#include <algorithm>
#include <cstring>

#include "checks.h"

namespace bromide::detail {

namespace {

constexpr uint32_t key_of_zero = 0x80000000;

}  // namespace

uint32_t key_of(float value) {
    uint32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return bits >= key_of_zero ? key_of_zero - (bits - key_of_zero) : key_of_zero + bits;
}

float float_at(uint32_t key) {
    const uint32_t bits = key < key_of_zero ? key_of_zero + (key_of_zero - key) : key - key_of_zero;
    float value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

FloatCells::FloatCells(const std::vector<CutSpan>& cuts, uint32_t first_number) {
    spans_.reserve(span_count);
    const auto next_number = [&] { return first_number + static_cast<uint32_t>(first_keys_.size()); };
    const auto one_cell_up_to = [&](std::size_t span) {
        if (const auto start = static_cast<uint32_t>(spans_.size()); start < span) {
            spans_.resize(span, next_number() << 5 | 16);
            first_keys_.push_back(start << 16);
        }
    };
    for (const CutSpan& cut : cuts) {
        one_cell_up_to(cut.first_key >> 16);
        // The cells before `first_key` are left out. The pipeline reads the number with its sign.
        spans_.push_back((next_number() - ((cut.first_key & 0xffff) >> cut.shift)) << 5 | cut.shift);
        for (uint32_t cell = 0; cell < cut.cell_count(); ++cell) {
            first_keys_.push_back(
                std::max(cut.first_key, ((cut.first_key >> cut.shift) + cell) << cut.shift));
        }
    }
    one_cell_up_to(span_count);
}

FloatCells FloatCells::of_spans() {
    std::vector<CutSpan> cuts;
    cuts.reserve(span_count);
    for (uint32_t span = 0; span < span_count; ++span) {
        cuts.push_back(CutSpan::whole(span, 16));
    }
    return FloatCells(cuts);
}

Image<uint32_t> FloatCells::table(const std::vector<FloatCells>& channels, const Device& device) {
    Image<uint32_t> rows(span_count, max_channels, 1, Device(), uninitialized);
    for (int c = 0; c < max_channels; ++c) {
        const std::vector<uint32_t>& spans = channels[std::min<std::size_t>(c, channels.size() - 1)].spans_;
        std::copy(spans.begin(), spans.end(), rows.row(c));
    }
    return device == Device() ? std::move(rows) : rows.to(device);
}

}  // namespace bromide::detail
