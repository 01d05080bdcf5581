#pragma once

#include <bromide/apply.h>
#include <bromide/colours.h>
#include <bromide/fit.h>
#include <bromide/mask.h>
#include <bromide/progress.h>
#include <bromide/tiled_picture.h>
#include <bromide/warnings.h>

#include <memory>
#include <optional>

// The whole job of giving a picture the look of another, on pixels in memory. `grade` does it in one call,
// and a Grader in steps. Errors and warnings start with what they are about: "source: ", "reference: " or
// "mask: ".

namespace bromide {

struct GradeOptions {
    Method method = Method::histogram;
    float strength = 1;  ///< 0 to 1: how much of the change to make.
    Only only = Only::all;
    std::optional<float> max_slope{};       ///< As in FitOptions.
    std::optional<uint32_t> dither_seed{};  ///< As in ApplyOptions.
    bool keep_detail = false;               ///< As in ApplyOptions.

    /// Of the source's size. The source is measured only inside it, but all of the source changes unless
    /// `confine` is set.
    std::optional<Mask> mask{};
    bool confine = false;  ///< Changes only what the mask covers. Its greys give a share of the change.
    int feather = 0;       ///< With `confine`: softens the mask's edges over this many pixels.

    /// For a reference that is given no mask of its own.
    std::optional<Mask> reference_mask{};

    /// Pixels whose colours all have this value, in their picture's own levels, are neither measured nor
    /// changed.
    std::optional<float> nodata{};

    /// The look is to be saved as a table or given to other pictures, so `automatic` does not choose `local`,
    /// and `local` is refused.
    bool must_be_global = false;
};

/// Gives `source` the look of `reference`, which may have any size and format. `out` has the source's size,
/// format and device, and may be the source itself.
Warnings grade(ConstPixelView source, ConstPixelView reference, PixelView out,
               const GradeOptions& options = {}, const Progress& progress = {});

/// The colours to match: those of one picture, or of several pooled pixel for pixel. It keeps no pixels.
class Reference {
public:
    /// Of no pictures yet. Set `for_grey_sources` if the pictures to be graded are grey, so that they are
    /// matched to the reference's luma.
    explicit Reference(const GradeOptions& options = {}, bool for_grey_sources = false);

    /// Throws if the picture has no pixel to measure, or is not of its mask's size. A nodata value that the
    /// picture's samples cannot hold leaves out none of them.
    void add(ConstPixelView picture, const std::optional<Mask>& mask = {}, const Progress& progress = {});
    void add(const TiledPicture& picture, const std::optional<Mask>& mask = {},
             const Progress& progress = {});

    /// `add` in two steps, for a caller that converts the picture's colours in between, which would lose its
    /// nodata values. The first gives an empty image if neither a mask nor nodata leaves anything out. The
    /// second returns that one picture's colours.
    Image<uint8_t> choose_pixels(ConstPixelView picture, const std::optional<Mask>& mask = {}) const;
    Colours add_chosen(ConstPixelView picture, const Image<uint8_t>& chosen, const Progress& progress = {});

    /// For a caller that measures a picture by itself: the options to do it with, and where the result goes.
    MeasureOptions measure_options(SampleType type) const;
    void add(const Colours& colours) { pool(colours, true); }

    bool empty() const { return colours_.count() == 0; }
    const Colours& colours() const { return colours_; }

    /// About all the pictures so far.
    Warnings warnings() const;

private:
    void pool(const Colours& colours, bool some_left_out);

    Method method_;
    std::optional<Mask> usual_mask_;
    std::optional<float> nodata_;
    bool as_grey_;
    Colours colours_;
};

/// What was measured of a source.
struct Measurement {
    Colours colours;  ///< Of no pixels, with a warning, if the source is all transparent or nodata.
    Warnings warnings{};
};

/// A look that is ready to apply, with the options' `only` and `strength` in it. Copies are cheap, and
/// threads may share one.
struct Grade {
    PreparedLook prepared{Look()};
    std::optional<MethodChoice> choice{};  ///< What `automatic` chose, and why.

    /// Set if the look was not fitted to the pictures that it is applied to.
    bool is_borrowed = false;

    const Look& look() const { return prepared.look(); }
};

/// The steps of `grade`, for sources on one device. Take them apart to pool references, to give one look to
/// many pictures, or to work in tiles. Copies are cheap, and any number of threads may share one.
class Grader {
public:
    /// Throws if an option is out of range, or lacks another that it needs.
    explicit Grader(const GradeOptions& options = {}, const Device& device = Device());

    const GradeOptions& options() const;

    /// About the masks.
    const Warnings& warnings() const;

    /// Graders that share this one's masks.
    Grader with_method(Method method) const;
    Grader with_nodata(std::optional<float> nodata) const;

    /// Throws if the mask is not of the source's size, or covers only transparent or nodata pixels.
    Measurement measure(ConstPixelView source, const Progress& progress = {}) const;
    Measurement measure(const TiledPicture& source, const Progress& progress = {}) const;

    /// The look that takes those colours to the reference's. For a source of no pixels it changes nothing.
    Grade fit(const Colours& source, const Reference& reference) const;

    /// For a look from elsewhere: from a .cube file, or fitted to another picture. Its own `only` and
    /// `strength` give way to the options'.
    Grade borrow(Look look) const;

    /// `out` has the source's size, format and device, and may be the source itself.
    Warnings apply(ConstPixelView source, const Grade& grade, PixelView out,
                   const Progress& progress = {}) const;

    /// The tiles have the very bytes of the whole picture's result. Under `keep_detail`, the picture must go
    /// on giving its own pixels, and not those already written.
    Warnings apply(const TiledPicture& source, const Grade& grade, const TileWriter& write,
                   const Progress& progress = {}) const;

    /// What `apply_look` needs to make one tile, for an editor that draws tiles as they come into view. A
    /// slider then sets their `strength`. They are valid while this Grader or a copy of it lasts.
    ApplyOptions options_for(const Tile& tile) const;

private:
    struct Masks;

    Measurement checked(Colours colours) const;
    ApplyOptions apply_options(int width, int height) const;

    GradeOptions options_;
    std::shared_ptr<const Masks> masks_;
};

}  // namespace bromide
