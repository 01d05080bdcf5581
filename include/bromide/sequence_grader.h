#pragma once

#include <bromide/grading.h>

#include <deque>
#include <optional>

namespace bromide {

enum class Sequence {
    each,       ///< A look for each frame.
    pooled,     ///< One look for all, fitted to all their pixels.
    smooth,     ///< Each frame's look, averaged with its neighbours'.
    deflicker,  ///< Takes each frame to the average of its neighbours. It needs no reference.
};

/// All that a SequenceGrader needs to know of one frame. The default stands for a frame that could not be
/// read.
struct FrameSurvey {
    Colours colours{};
    Warnings warnings{};
    std::optional<Grade> own_grade{};  ///< For `each` and `smooth`: the frame's own match to the reference.
};

/// Grades frames that come one at a time, and keeps no pixels. Each frame is shown to it twice: to `add`, and
/// then, once it is ready, to `apply_next`. Memory does not grow with the sequence's length.
///
///     for (each frame) {
///         sequence.add(frame);
///         while (sequence.next_is_ready()) sequence.apply_next(frames[sequence.next()], out);
///     }
///     sequence.finish();
///     while (sequence.next_is_ready()) sequence.apply_next(frames[sequence.next()], out);
///
/// A frame is ready at once for `each`, `neighbours` frames later for `smooth` and `deflicker`, and after
/// `finish` for `pooled`. Frames are numbered from 0. Any number of threads may call the const functions at
/// once, while no thread calls another function.
class SequenceGrader {
public:
    /// `neighbours` is how many frames on each side count. Only `each` can have the method `local`.
    SequenceGrader(const Grader& grader, Sequence sequence, Reference reference = Reference(),
                   int neighbours = 15);

    /// A frame whose `add` or `apply_next` throws, or is cancelled, leaves the sequence as it was.
    Warnings add(ConstPixelView frame, const Progress& progress = {});

    /// Says that no more frames come. A `reference` takes the place of the constructor's, here and in
    /// `survey`.
    void finish(const Reference* reference = nullptr);

    /// The first frame that has not been applied or forgotten.
    int next() const { return next_; }
    bool next_is_ready() const { return next_ < ready(); }

    /// `frame` holds the pixels of frame `next()` once more.
    Warnings apply_next(ConstPixelView frame, PixelView out, const Progress& progress = {});

    /// What `automatic` chose. It chooses once: for `pooled` by all the pixels, and otherwise by the first
    /// frame that is not of one flat colour.
    const std::optional<MethodChoice>& choice() const { return choice_; }

    // The same in smaller steps. Threads survey frames, one thread adds them in order, and threads grade
    // them.

    /// While this is true, add each survey before making the next, so that all frames get one method.
    bool is_choosing() const;

    /// `frame` comes from the Grader's `measure`, so it may have been measured in tiles.
    FrameSurvey survey(Measurement frame, const Reference* reference = nullptr) const;
    void add(FrameSurvey frame);

    /// How many frames have been added, and how many of those are ready. Both count forgotten frames too.
    int size() const { return size_; }
    int ready() const;

    /// Of a frame that is ready, and not forgotten.
    Grade grade_of(int frame) const;

    /// Frees what only the frames before this one needed, and makes it the `next()`.
    void forget_before(int frame);

private:
    bool fits_each_frame() const { return sequence_ == Sequence::each || sequence_ == Sequence::smooth; }

    Grader grader_;
    Sequence sequence_;
    Reference reference_;
    int neighbours_;

    int size_ = 0;
    int next_ = 0;
    bool finished_ = false;
    std::optional<MethodChoice> choice_;

    /// For the frames from `next_` on, unless they are pooled: the grade, or nothing if it is `window_`'s to
    /// give.
    std::deque<std::optional<Grade>> known_grades_;
    Colours pooled_colours_;
    Grade pooled_grade_;
    SequenceWindow window_;
};

}  // namespace bromide
