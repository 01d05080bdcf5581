#pragma once

#include <bromide/look.h>

#include <memory>
#include <optional>

#include "looks/point_curve.h"
#include "looks/restate.h"

namespace bromide::detail {

/// A ColourGrid on a device, in an image's own levels. generators/common/grid.h is the other side.
class BakedGrid {
public:
    BakedGrid(const ColourGrid& grid, float white, const Device& device);

    /// Adds the arguments of a GridInput.
    PipelineCall& pass(PipelineCall& call) const;

private:
    Image<float> nodes_;
    int size_;
    Colour scale_{}, offset_{};
};

/// The working pixels that tables are for.
struct TableKind {
    SampleType type;
    int channels;
    bool reversed;  ///< BGR.
    Device device;

    friend bool operator==(const TableKind& a, const TableKind& b) {
        return a.type == b.type && a.channels == b.channels && a.reversed == b.reversed &&
               a.device == b.device;
    }
};

/// A look's tables on a device. Each is made at its first use, because the options of a call decide which it
/// needs.
class LookTables {
public:
    LookTables(Look original, const TableKind& kind);

    /// Restated for these pixels.
    const Look look;
    const TableKind kind;

    /// For `transfer`. For integers the look's strength is part of them.
    const RawCurves& curves() const;

    /// For integers: the same at any strength, made on the device. The last ones are kept, for the next tile.
    std::shared_ptr<const RawCurves> weakened_curves(float strength) const;

    /// For integers: what the curves add to each level, with a row for each of four channels.
    RawView level_changes() const;

    /// For integers: the `shaped` table of look_change.
    RawView level_table(bool dithered) const;

    /// The look's grid, or an identity that stands in for one.
    const BakedGrid& grid() const;

    /// The nodes of a PackedGridInput. Empty unless the grid is over 0..1 and its results are within
    /// -0.5..1.5.
    RawView packed_nodes() const;

    // For floats.
    const BakedPoints& input_curves() const;
    const BakedPoints& output_curves() const;
    RawView field_nodes() const;

private:
    template <class Table, class Make>
    const Table& once(std::optional<Table>& kept, const Make& make) const;

    float white() const { return static_cast<float>(full_scale(kind.type)); }

    // A ProcessLock guards these, so that the child of a fork can go on using the look.
    mutable std::optional<RawCurves> curves_;
    mutable std::shared_ptr<const RawCurves> weakened_curves_;
    mutable float weakened_strength_ = 0;
    mutable std::optional<Image<float>> level_changes_, field_nodes_;
    mutable std::array<std::optional<Image<float>>, 2> level_tables_;
    mutable std::optional<BakedGrid> grid_;
    mutable std::optional<Image<uint64_t>> packed_nodes_;
    mutable std::optional<BakedPoints> input_curves_, output_curves_;
};

}  // namespace bromide::detail
