#pragma once

#include <bromide/apply.h>

#include "looks/detail_filter.h"
#include "looks/step_calls.h"
#include "pixels/working.h"

namespace bromide::detail {

/// One band's part of applying a look.
struct Piece {
    WorkingPixels source;
    RawView out;  ///< It may be the source.
    std::optional<RawView> mask;
    Tile place;  ///< Of the output, in the whole picture.

    RawView image() const { return source.view; }
};

/// What a call adds to a look, besides its mask and its nodata.
struct PassOptions {
    float strength = 1;
    std::optional<uint32_t> dither_seed;
    float dither_width = 0;  ///< One level of the stored samples, in the working pixels' units; 0 for floats.
    Range range{0, 1};       ///< For `only`, on floats.
    bool keeps_detail = false;
};

/// Applies a look to working pixels, with the fewest pipelines that the look and the options allow.
class LookPass {
public:
    LookPass(const LookTables& tables, const PassOptions& options) : tables_(tables), options_(options) {}

    /// Whether `run` needs no scratch memory, so that a piece may be of any size.
    bool is_single_pass(bool has_nodata) const;

    /// Under `keep_detail`, call this first, with a filter that has sampled all the source.
    void use_filter(DetailFilter filter);

    void run(const Piece& piece);

private:
    enum class Step { input_curves, curves, grid, output_curves, field };

    std::vector<Step> steps() const;
    bool blends_in_last_step(bool has_nodata) const;
    float strength() const { return tables_.look.strength * options_.strength; }

    RawView run_float_steps(const std::vector<Step>& steps, const RawView& image, const Tile& place);
    void run_step(Step step, const StepImages& images, const Tile& place) const;

    void find_change(const RawView& image, const Tile& place, bool dithered, const RawView& change);
    RawView filtered_change(const Piece& piece);
    void add_change(const Piece& piece, const RawView& change, bool dithered) const;

    const LookTables& tables_;
    PassOptions options_;
    std::optional<DetailFilter> filter_;
    Scratch mapped_, change_, filtered_, chosen_, unfiltered_;
};

}  // namespace bromide::detail
