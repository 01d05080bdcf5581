#pragma once

#include <bromide/blur.h>
#include <bromide/detail/storage.h>

#include <optional>
#include <string_view>
#include <vector>

#include "pipeline_call.h"

// What the filters over windows share. They work a band of rows at a time, which bounds their scratch memory.

namespace bromide::detail {

/// Throws if `radius` is negative. Returns it, cut to where every window is already the whole image.
int checked_radius(std::string_view op, int radius, const RawView& image);

/// The box with `margin` more pixels on each side, as far as an image of this size has them.
Box with_margin(const Box& box, int64_t margin, int width, int height);

struct Band {
    int top;  ///< The rows to write.
    int height;
    int source_top;  ///< Those, and the rows that their windows reach.
    int source_height;

    RawView rows_of(const RawView& view) const { return view.region({0, top, view.width, height}); }
    RawView source_of(const RawView& view) const {
        return view.region({0, source_top, view.width, source_height});
    }

    /// Where the rows to write start in the source.
    int first_row() const { return top - source_top; }
};

/// About how many samples a band has. The host's scratch should stay near its cache, since fresh pages cost
/// more than the work on them.
struct BandSize {
    int64_t on_host = 1 << 21;
    int64_t on_gpu = 1 << 27;
};

/// Cuts an image, which must not be empty, for a filter that looks `reach` rows up and down.
std::vector<Band> bands_of(const RawView& image, int64_t reach, const BandSize& size = {});

/// Memory for one band at a time, allocated at first use.
class BandScratch {
public:
    /// It holds the source of any of `bands`, and `extra_rows` more.
    explicit BandScratch(const std::vector<Band>& bands, int extra_rows = 0);

    /// Unset pixels with the size, channels and device of `model`. Only the height may differ between calls.
    RawView like(const RawView& model, SampleType type);

private:
    int most_rows_ = 0;
    std::optional<Storage> storage_;
};

/// The summed-area tables of one band after another. Floats are summed as doubles, but on OpenCL as int64, in
/// the fixed point of generators/windows/fixed_point.cpp.
class BandTables {
public:
    /// If `alpha` says so, the tables are of premultiplied samples.
    BandTables(const std::vector<Band>& bands, SampleType type, Alpha alpha = Alpha::none);

    /// Starts on a band's source.
    void take(const RawView& source);

    /// The widest sums for that source.
    SampleType sum_type() const;

    RawView sums(SampleType sum_type) { return table_in(sums_, sum_type, false); }
    RawView sums_of_squares() { return table_in(squares_, sum_type(), true); }

    /// Runs a call that reads these tables and has all its arguments, but for the units of fixed point.
    void run(PipelineCall& call) const;

private:
    bool is_fixed_point() const;
    RawView fixed_terms(bool of_squares);
    RawView table_in(BandScratch& scratch, SampleType sum_type, bool of_squares);

    SampleType type_;
    Alpha alpha_;
    BandScratch premultiplied_, fixed_, sums_, squares_;
    std::optional<Storage> units_;  // a row for the samples, and one for their squares
    RawView terms_;
    SampleType term_type_;
};

/// Writes integer samples as floats in which white is 1.
void to_unit_floats(const RawView& view, SampleType type, const RawView& floats);

/// `view` as such floats: itself if it is float, and otherwise a copy in `scratch`.
RawView as_unit_floats(const RawView& view, SampleType type, BandScratch& scratch);

/// out = product_weight x factor x guide + addend_weight x addend, from floats in which white is 1.
void multiply_add(float product_weight, const RawView& factor, const RawView& guide, float addend_weight,
                  const RawView& addend, const RawView& out, SampleType out_type = SampleType::float32);

}  // namespace bromide::detail
