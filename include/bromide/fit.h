#pragma once

#include <bromide/colours.h>
#include <bromide/look.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace bromide {

struct FitOptions {
    /// The most that a step of one level in the source may grow to; at least 1. It trades the match for less
    /// banding and noise. Every method honours it.
    std::optional<float> max_slope;
};

/// The look that takes `source` to `reference`, by the method that both were measured for. It is
/// deterministic. For a grey source, measure the reference `as_grey`.
///
/// For `pair`, the source is a frame before an edit and the reference is that frame after it. `pair` and
/// `local` take two sizes of one picture, and throw an Error with the code `shape_mismatch` for pictures that
/// do not line up, or that were pooled. `automatic` fits by the method that `choose_method` names.
Look fit(const Colours& source, const Colours& reference, const FitOptions& options = {});

struct MethodChoice {
    Method method = Method::natural;  ///< `local`, `light` or `natural`.
    std::string reason;               ///< One line that can follow "because": "the pictures line up".

    /// The pictures show different things, so the methods that match whole distributions would copy content.
    bool look_unlike = false;
};

/// The method that suits two pictures, which were measured for `automatic`. Such Colours serve `light`,
/// `natural`, `local` and `pair` too: set the `method` of both, and call `fit`. `must_be_global` rules out
/// `local`, for a look that is to be saved as a table or given to other pictures.
MethodChoice choose_method(const Colours& source, const Colours& reference, bool must_be_global = false);

// Sequences. A frame's look is averaged over its neighbours: the frames within `radius` of it that belong to
// the same shot. So smoothing stops at a cut, and passes over a frame that is unlike those around it. A
// steady drift passes unchanged, at the ends of a shot too. A frame of no pixels is no neighbour.

/// Takes a sequence a frame at a time, and keeps only a summary of each. A frame's look is final once the
/// `radius` frames after it have been added, or the sequence has ended. Frames are numbered from 0.
///
///     window.add(measure(picture, method));  // for each frame in turn
///     Look look = window.deflicker(frame);   // once frame + radius has been added
///     window.forget_before(frame + 1);
///
/// Any number of threads may call the const functions at once, while no thread calls another function.
class SequenceWindow {
public:
    explicit SequenceWindow(int radius, const FitOptions& options = {});
    SequenceWindow(SequenceWindow&& other) noexcept;
    SequenceWindow& operator=(SequenceWindow&& other) noexcept;
    ~SequenceWindow();

    /// Adds the next frame, for `deflicker`. For a frame that could not be read, add `Colours()`.
    void add(Colours frame);

    /// Adds the next frame, for `smooth_look`, with its own match to the reference if it has one.
    void add(const Colours& frame, std::optional<Look> look);

    /// How many frames have been added, including those since forgotten.
    int size() const;

    /// Frees all that is not needed for the looks of `frame` and the frames after it.
    void forget_before(int frame);

    /// The look that takes a frame to the average of its neighbours, and so removes flicker. A frame of one
    /// flat colour is left as it is. `light` and the methods after it all correct exposure and white balance,
    /// and take no notice of things that pass through the picture.
    Look deflicker(int frame) const;

    /// The frame's look, averaged with those of its neighbours. A frame that is all black or all white is
    /// left as it is.
    Look smooth_look(int frame) const;

private:
    class Frames;
    std::unique_ptr<Frames> frames_;
};

// The same for one frame of a vector, which needs to hold no more than the frames within `radius`. Each call
// studies all of those frames afresh, so a SequenceWindow is many times faster for a whole sequence.

Look deflicker(const std::vector<Colours>& frames, int frame, int radius, const FitOptions& options = {});

Look smooth_look(const std::vector<std::optional<Look>>& looks, const std::vector<Colours>& frames, int frame,
                 int radius);

/// Without the frames' colours no cut can be seen, so every frame that has a look is a neighbour.
Look smooth_look(const std::vector<std::optional<Look>>& looks, int frame, int radius);

}  // namespace bromide
