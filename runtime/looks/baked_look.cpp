#include "looks/baked_look.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "checks.h"
#include "pipeline_call.h"

namespace bromide::detail {

namespace {

bool operator==(const TransferFunction& a, const TransferFunction& b) {
    return std::tie(a.values, a.source_min, a.source_max, a.target_min, a.target_max) ==
           std::tie(b.values, b.source_min, b.source_max, b.target_min, b.target_max);
}

/// The look as a grey image sees it.
Look grey_look(Look look, SampleType type) {
    const std::vector<TransferFunction>& curves = look.curves;
    if (look.is_per_channel() && (curves.empty() || (curves[0] == curves[1] && curves[0] == curves[2]))) {
        return look;
    }
    const float strength = std::exchange(look.strength, 1);
    TransferFunction curve{std::vector<float>(type == SampleType::uint8 ? 256 : 65536)};
    for (std::size_t i = 0; i < curve.values.size(); ++i) {
        const float grey = static_cast<float>(i) / static_cast<float>(curve.values.size() - 1);
        curve.values[i] = luma_of(look({grey, grey, grey}));
    }
    return {{curve, curve, curve}, {}, Only::all, strength};
}

/// A look's curve for samples whose white is `white`.
TransferFunction in_levels(const Look& look, int channel, float white) {
    TransferFunction curve = look.curves.empty() ? TransferFunction() : look.curves[channel];
    for (float* bound : {&curve.source_min, &curve.source_max, &curve.target_min, &curve.target_max}) {
        *bound *= white;
    }
    return curve;
}

/// In steps that a float holds exactly up to 65535, and downwards, so that it rounds to the same level.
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
    call.whole_input(nodes_.view().raw())
        .scalar(size_)
        .scalar(std::nextafter(static_cast<float>(size_ - 1), 0.0F));
    for (const Colour& numbers : {scale_, offset_}) {
        call.scalar(numbers[0]).scalar(numbers[1]).scalar(numbers[2]);
    }
    return call;
}

RawLook::RawLook(Look look, SampleType type, int channels, const Device& device)
    : look(channels < 3 ? grey_look(std::move(look), type) : std::move(look)),
      type(type),
      channels(channels),
      device(device) {}

const RawCurves& RawLook::curves() const {
    const std::lock_guard lock(mutex_);
    if (!curves_) {
        const auto white = static_cast<float>(full_scale(type));
        std::vector<TransferFunction> each(channels < 3 ? 1 : 3);
        for (int c = 0; c < static_cast<int>(each.size()); ++c) {
            each[c] = in_levels(look, c, white);
            if (type != SampleType::float32 && look.strength != 1) {
                each[c] = with_strength(each[c], look.strength, white);
            }
        }
        curves_ = bake(each, type, channels, device);
    }
    return *curves_;
}

const BakedGrid& RawLook::grid() const {
    const std::lock_guard lock(mutex_);
    if (!grid_) {
        const ColourGrid stand_in = ColourGrid::identity(2);
        grid_.emplace(look.grid.size != 0 ? look.grid : stand_in, static_cast<float>(full_scale(type)),
                      device);
    }
    return *grid_;
}

RawView RawLook::packed_nodes() const {
    const std::lock_guard lock(mutex_);
    if (!packed_nodes_) {
        packed_nodes_ = packed(look.grid, device);
    }
    return packed_nodes_->view().raw();
}

RawView RawLook::level_table(bool dithered) const {
    const std::lock_guard lock(mutex_);
    Image<float>& kept = level_tables_[dithered ? 1 : 0];
    if (kept.empty()) {
        const int white = static_cast<int>(full_scale(type));
        Image<float> table(white + 1, 6);
        for (int c = 0; c < 3; ++c) {
            const TransferFunction curve = in_levels(look, c, static_cast<float>(white));
            float* results = table.row(c);
            for (int level = 0; level <= white; ++level) {
                // A shaper's result is a place in the grid, which may magnify any rounding.
                results[level] =
                    look.grid.size != 0 ? static_cast<float>(curve(level)) : as_exact_level(curve(level));
            }
            if (dithered) {
                set_spreads(results, table.row(c + 3), white);
            }
        }
        kept = table.to(device);
    }
    return kept.view().raw();
}

std::shared_ptr<const RawLook> bake(const Look& look, SampleType type, int channels, const Device& device) {
    require_channels("apply_look", channels);
    validate(look);
    return std::make_shared<RawLook>(look, type, channels, device);
}

}  // namespace bromide::detail
