#pragma once

#include <bromide/apply.h>

#include <mutex>

namespace bromide::detail {

class PipelineCall;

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

/// Tables are made at their first use, because the options of a call decide which it needs.
struct RawLook {
    RawLook(Look look, SampleType type, int channels, const Device& device);

    /// For a grey image, the look is three equal curves.
    const Look look;
    const SampleType type;
    const int channels;
    const Device device;

    /// For `transfer`. For integers the strength is part of them.
    const RawCurves& curves() const;

    /// The look's grid, or an identity that stands in for one.
    const BakedGrid& grid() const;

    /// The nodes of map_colour_words. Empty unless the grid is over 0..1 and its results are within
    /// -0.5..1.5.
    RawView packed_nodes() const;

    /// For integers: the `shaped` table of look_change.
    RawView level_table(bool dithered) const;

private:
    mutable std::mutex mutex_;
    mutable std::optional<RawCurves> curves_;
    mutable std::optional<BakedGrid> grid_;
    mutable std::optional<Image<uint64_t>> packed_nodes_;
    mutable std::array<Image<float>, 2> level_tables_;
};

}  // namespace bromide::detail
