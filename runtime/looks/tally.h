#pragma once

#include <bromide/colours.h>

#include "looks/cell_grid.h"
#include "looks/float_cells.h"
#include "looks/pass_state.h"
#include "ops/count.h"
#include "pixels/working.h"

namespace bromide::detail {

/// Some working pixels, and which of them count.
struct Subject {
    RawView image;
    SampleType type;
    std::optional<RawView> mask;
    bool is_reversed = false;  ///< BGR. Only for a Tally that `takes_reversed()`.
};

/// The counts behind one picture's Colours, taken a piece at a time in one or more passes. They are all
/// integers, so the result does not depend on how the picture is cut.
class Tally {
public:
    /// For pixels that are stored in `format`, which is not taken by bands.
    Tally(Method method, const PixelFormat& format, const MeasureOptions& options);

    bool is_done() const { return pass_ == Pass::done; }
    bool takes_reversed() const;

    /// Whether this pass makes images as large as a subject, which should then be only a band.
    bool makes_images() const;

    /// About how much of the work is done when this pass has ended.
    double share_after_pass() const;

    /// Whether this pass counts nothing, and only wants some pixels for `place_ties`.
    bool looks_for_ties() const { return pass_ == Pass::ties; }

    /// Moves the value of each crowded cell from the cell's start to the value that its samples share.
    void place_ties(const Thumbnail& samples);

    void count(const Subject& subject);
    void list_pass_state(PassState& state);
    void next_pass();

    /// Once it is done. It has no thumbnail.
    const Colours& colours() const { return colours_; }

private:
    enum class Pass {
        levels,  ///< Each channel's histogram, and the range of floats.
        spans,   ///< Floats that levels cannot hold, in coarse cells.
        ranks,   ///< The same in cells of about equal shares.
        joint,   ///< How the three channels go together.
        ties,    ///< The very values that many floats share. It never follows `joint`.
        done,
    };

    /// How the pipeline channel_differences keeps its results inside 16 bits.
    struct Differences {
        int shift = 0;
        std::array<int, 3> offsets{};
        Range range{};  ///< Of ranked values, which are first made into levels of 15 bits.
    };

    void count_levels(const Subject& subject);
    void count_joint(const Subject& subject);
    void add_counts(const RawView& image, SampleType type, const Subject& subject, Histogram& total) const;

    RawView in_colours_measured(const RawView& image, SampleType type);
    RawView rounded(const RawView& floats);
    RawView codes_of(const RawView& floats);
    RawView integers_for_joint_pass(const Subject& subject);

    bool matches_ranks() const;
    bool needs_ranks() const;
    bool has_ties_to_place() const;
    Pass pass_after_levels();
    void choose_cells();
    void collect_ranks();
    Pass pass_after_channels();
    void collect_differences();

    Pass pass_ = Pass::levels;
    PixelFormat format_;
    bool takes_luma_;
    bool weighs_;
    Colours colours_;
    FiniteRanges ranges_;

    // Ranked values are counted as uint16 codes: an int16 sample plus 32768, or a float's cell.
    std::vector<FloatCells> cells_;
    Image<uint32_t> cell_table_;
    std::vector<std::vector<float>> code_values_;
    std::optional<Histogram> codes_;

    Differences differences_;
    std::optional<CellGrid> grid_;
    Image<uint16_t> grid_parts_;
    std::optional<Histogram> joint_;

    Scratch rounded_, grey_, float_grey_, coded_, keys_;
};

}  // namespace bromide::detail
