#include "looks/look_tables.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "checks.h"
#include "pipeline_call.h"
#include "pipelines/weaken_levels.h"
#include "system/fork.h"

namespace bromide::detail {

namespace {

/// A look's curve for samples whose white is `white`.
TransferFunction in_levels(const Look& look, int channel, float white) {
    TransferFunction curve = look.curves.empty() ? TransferFunction() : look.curves[channel];
    for (float* bound : {&curve.source_min, &curve.source_max, &curve.target_min, &curve.target_max}) {
        *bound *= white;
    }
    return curve;
}

/// Rounds down to a 128th of a level. A float holds that exactly up to 65535, and its nearest whole level is
/// the same.
float as_exact_level(double level) {
    return static_cast<float>(std::floor(level * 128) / 128);
}

TransferFunction with_strength(const TransferFunction& curve, float strength, float white) {
    // The target range is a power of two, which scales a value without rounding it.
    constexpr float range = 65536;
    TransferFunction weaker{std::vector<float>(static_cast<std::size_t>(white) + 1), 0, white, 0, range};
    for (int level = 0; level < static_cast<int>(weaker.values.size()); ++level) {
        const double result = std::clamp<double>(curve(level), 0, white);
        weaker.values[level] = as_exact_level(level + (result - level) * strength) / range;
    }
    return weaker;
}

/// Noise as wide as the smaller step to a neighbouring level closes the gaps of a steep curve, but does not
/// blow up a flat area at a jump. It narrows towards black and white, where clamping would move its mean.
void set_spreads(const float* results, float* spreads, int white) {
    for (int level = 1; level < white; ++level) {
        const float result = results[level];
        const float step =
            std::min(std::abs(result - results[level - 1]), std::abs(results[level + 1] - result));
        const float room = 2 * std::min(result, static_cast<float>(white) - result);
        spreads[level] = std::max(1.0F, std::min(step, room));
    }
}

Image<uint64_t> packed(const ColourGrid& grid, const Device& device) {
    if (grid.domain_min != Colour{0, 0, 0} || grid.domain_max != Colour{1, 1, 1}) {
        return {};
    }
    std::vector<uint64_t> nodes(grid.nodes.size());
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        for (int c = 0; c < 3; ++c) {
            const double field = (grid.nodes[node][c] + 128.0 / 255) * 4096 + 0.5;
            if (field < 0 || field >= 8192) {
                return {};
            }
            nodes[node] |= static_cast<uint64_t>(field) << 21 * c;
        }
    }
    return {View<const uint64_t>(nodes.data(), static_cast<int>(nodes.size()), 1), device};
}

}  // namespace

BakedGrid::BakedGrid(const ColourGrid& grid, float white, const Device& device)
    : nodes_(static_cast<int>(grid.nodes.size()) * 4, 1), size_(grid.size) {
    float* sample = nodes_.data();
    for (const Colour& node : grid.nodes) {
        // Far beyond any real table, and small enough that no blend overflows.
        constexpr float largest = 1e30F;
        sample = std::transform(node.begin(), node.end(), sample,
                                [=](float value) { return std::clamp(value, -largest, largest) * white; }) +
                 1;
    }
    if (device.backend() != Backend::host) {
        nodes_ = nodes_.to(device);
    }
    for (int c = 0; c < 3; ++c) {
        const double per_unit = (size_ - 1) / (static_cast<double>(grid.domain_max[c]) - grid.domain_min[c]);
        constexpr double largest = 1e30;
        scale_[c] = static_cast<float>(std::min(per_unit / white, largest));
        offset_[c] = static_cast<float>(std::clamp(-grid.domain_min[c] * per_unit, -largest, largest));
    }
}

PipelineCall& BakedGrid::pass(PipelineCall& call) const {
    // Just short of the last node, so that a position's cell always has a far side.
    call.whole_input("nodes", nodes_.view().raw())
        .scalar("grid_size", size_)
        .scalar("last_position", std::nextafter(static_cast<float>(size_ - 1), 0.0F));
    call.scalar("grid_scale_0", scale_[0])
        .scalar("grid_scale_1", scale_[1])
        .scalar("grid_scale_2", scale_[2]);
    return call.scalar("grid_offset_0", offset_[0])
        .scalar("grid_offset_1", offset_[1])
        .scalar("grid_offset_2", offset_[2]);
}

LookTables::LookTables(Look original, const TableKind& kind)
    : look(restated(std::move(original), kind.type, kind.channels, kind.reversed)), kind(kind) {}

// Making or freeing a table may call a GPU's driver, which must not happen under the lock. So threads that
// race each make one, and the first to finish is kept.
template <class Table, class Make>
const Table& LookTables::once(std::optional<Table>& kept, const Make& make) const {
    if (const ProcessLock lock; kept) {
        return *kept;
    }
    Table made = make();
    const ProcessLock lock;
    return kept ? *kept : kept.emplace(std::move(made));
}

const RawCurves& LookTables::curves() const {
    return once(curves_, [&] {
        std::vector<TransferFunction> each(kind.channels < 3 ? 1 : 3);
        for (int c = 0; c < static_cast<int>(each.size()); ++c) {
            each[c] = in_levels(look, c, white());
            if (kind.type != SampleType::float32 && look.strength != 1) {
                each[c] = with_strength(each[c], look.strength, white());
            }
        }
        return bake(each, kind.type, kind.channels, kind.device);
    });
}

std::shared_ptr<const RawCurves> LookTables::weakened_curves(float strength) const {
    const RawView changes = level_changes();
    if (const ProcessLock lock; weakened_curves_ && weakened_strength_ == strength) {
        return weakened_curves_;
    }
    Storage table(changes.width, changes.height, 1, sample_bytes(kind.type), kind.device);
    PipelineCall({"weaken_levels", SampleType::float32, kind.type, 1}, kind.device)
        .input("changes", changes)
        .scalar("strength", strength)
        .output("output", table.view())
        .run();
    // The earlier table is freed after the lock is released.
    std::shared_ptr<const RawCurves> earlier;
    auto made = std::make_shared<RawCurves>(RawCurves{std::move(table), kind.channels});
    const ProcessLock lock;
    earlier = std::exchange(weakened_curves_, made);
    weakened_strength_ = strength;
    return made;
}

RawView LookTables::level_changes() const {
    const auto make = [&] {
        Image<float> table(static_cast<int>(white()) + 1, max_channels);
        for (int c = 0; c < (kind.channels < 3 ? 1 : 3); ++c) {
            const TransferFunction curve = in_levels(look, c, white());
            float* changes = table.row(c);
            for (int level = 0; level < table.width(); ++level) {
                changes[level] =
                    as_exact_level(std::clamp<double>(curve(level), 0, white())) - static_cast<float>(level);
            }
        }
        return table.to(kind.device);
    };
    return once(level_changes_, make).view().raw();
}

RawView LookTables::level_table(bool dithered) const {
    const auto make = [&] {
        Image<float> table(static_cast<int>(white()) + 1, 6);
        for (int c = 0; c < 3; ++c) {
            const TransferFunction curve = in_levels(look, c, white());
            float* results = table.row(c);
            for (int level = 0; level < table.width(); ++level) {
                // Before a grid, a curve's result is a place in the grid, which may magnify any rounding.
                results[level] =
                    look.grid.size != 0 ? static_cast<float>(curve(level)) : as_exact_level(curve(level));
            }
            if (dithered) {
                set_spreads(results, table.row(c + 3), table.width() - 1);
            }
        }
        return table.to(kind.device);
    };
    return once(level_tables_[dithered ? 1 : 0], make).view().raw();
}

const BakedGrid& LookTables::grid() const {
    return once(grid_, [&] {
        const ColourGrid stand_in = ColourGrid::identity(2);
        return BakedGrid(look.grid.size != 0 ? look.grid : stand_in, white(), kind.device);
    });
}

RawView LookTables::packed_nodes() const {
    return once(packed_nodes_, [&] { return packed(look.grid, kind.device); }).view().raw();
}

const BakedPoints& LookTables::input_curves() const {
    return once(input_curves_, [&] { return BakedPoints(look.input_curves, kind.channels, kind.device); });
}

const BakedPoints& LookTables::output_curves() const {
    return once(output_curves_, [&] { return BakedPoints(look.output_curves, kind.channels, kind.device); });
}

RawView LookTables::field_nodes() const {
    const auto make = [&] {
        const ColourField& field = look.field;
        std::vector<float> nodes;
        for (std::size_t node = 0; node < field.gains.size(); ++node) {
            const Colour &gain = field.gains[node], &offset = field.offsets[node];
            nodes.insert(nodes.end(), {gain[0], gain[1], gain[2], 1, offset[0], offset[1], offset[2], 0});
        }
        return Image<float>(View<const float>(nodes.data(), 8 * field.width, field.height), kind.device);
    };
    return once(field_nodes_, make).view().raw();
}

}  // namespace bromide::detail
