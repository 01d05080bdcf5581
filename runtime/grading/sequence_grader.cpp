#include <bromide/sequence_grader.h>

#include <algorithm>

#include "checks.h"
#include "grading/steps.h"

namespace bromide {

using detail::fail;

namespace {

constexpr std::string_view op = "sequence";

int checked_neighbours(int neighbours) {
    detail::require_between(op, "neighbours", neighbours, 0, 1e6);
    return neighbours;
}

}  // namespace

SequenceGrader::SequenceGrader(const Grader& grader, Sequence sequence, Reference reference, int neighbours)
    : grader_(grader),
      sequence_(sequence),
      reference_(std::move(reference)),
      neighbours_(checked_neighbours(neighbours)),
      window_(neighbours, {grader.options().max_slope}) {
    const Method method = grader.options().method;
    if (method == Method::local && sequence != Sequence::each) {
        fail(ErrorCode::invalid_argument, op,
             "the method local corrects one picture place by place, so frames cannot share its look");
    }
    if (method == Method::automatic && sequence == Sequence::deflicker) {
        choice_ = {Method::light, "flicker is a change of light"};
    }
}

bool SequenceGrader::is_choosing() const {
    return grader_.options().method == Method::automatic && fits_each_frame() && !choice_;
}

FrameSurvey SequenceGrader::survey(Measurement frame, const Reference* reference) const {
    FrameSurvey found{std::move(frame.colours), std::move(frame.warnings)};
    if (!fits_each_frame() || found.colours.count() == 0) {
        return found;
    }
    const Reference& wanted = reference != nullptr ? *reference : reference_;
    if (wanted.empty()) {
        fail(ErrorCode::invalid_argument, op, "only deflicker can do without a reference");
    }
    // Looks are averaged before `only` and `strength` go in.
    const GradeOptions options = sequence_ == Sequence::each ? grader_.options() : GradeOptions();
    const FitOptions fitting{grader_.options().max_slope};
    if (grader_.options().method != Method::automatic) {
        found.own_grade = detail::finished(fit(found.colours, wanted.colours(), fitting), options);
        return found;
    }
    // A method that suits one frame must suit the rest, which do not line up with the reference even if it
    // does.
    const MethodChoice choice = choice_ ? *choice_ : choose_method(found.colours, wanted.colours(), true);
    found.own_grade =
        detail::finished(detail::fit_as(choice.method, found.colours, wanted.colours(), fitting), options);
    found.own_grade->choice = choice;
    return found;
}

void SequenceGrader::add(FrameSurvey frame) {
    if (finished_) {
        fail(ErrorCode::invalid_argument, op, "a frame was added after the sequence had been finished");
    }
    // A clip may fade in from black, which says nothing of its scene.
    if (is_choosing() && frame.own_grade && !frame.colours.is_flat()) {
        choice_ = frame.own_grade->choice;
    }
    if (sequence_ == Sequence::pooled) {
        pooled_colours_ += frame.colours;
    } else if (sequence_ == Sequence::each) {
        known_grades_.emplace_back(frame.own_grade.value_or(Grade()));
    } else {
        std::optional<Grade>& known = known_grades_.emplace_back();
        if (frame.colours.count() == 0) {
            // A frame of no pixels is left as it is.
            known.emplace();
        }
        if (sequence_ == Sequence::smooth) {
            window_.add(frame.colours,
                        frame.own_grade ? std::optional(frame.own_grade->look()) : std::nullopt);
        } else {
            window_.add(std::move(frame.colours));
        }
    }
    ++size_;
}

Warnings SequenceGrader::add(ConstPixelView frame, const Progress& progress) {
    FrameSurvey found = survey(grader_.measure(frame, progress));
    Warnings warnings = std::move(found.warnings);
    add(std::move(found));
    return warnings;
}

void SequenceGrader::finish(const Reference* reference) {
    if (sequence_ == Sequence::pooled && !finished_) {
        // Pooled colours line up with nothing, but those of a single frame may, and then `local` is right for
        // it.
        pooled_grade_ = grader_.fit(pooled_colours_, reference != nullptr ? *reference : reference_);
        choice_ = pooled_grade_.choice;
    }
    finished_ = true;
}

int SequenceGrader::ready() const {
    if (finished_ || sequence_ == Sequence::each) {
        return size_;
    }
    return sequence_ == Sequence::pooled ? 0 : std::max(size_ - neighbours_, 0);
}

Grade SequenceGrader::grade_of(int frame) const {
    if (frame < next_ || frame >= ready()) {
        fail(ErrorCode::invalid_argument, op, "frame ", frame,
             frame < next_ ? " is forgotten" : " is not ready");
    }
    if (sequence_ == Sequence::pooled) {
        return pooled_grade_;
    }
    if (const std::optional<Grade>& known = known_grades_[frame - next_]) {
        return *known;
    }
    Grade grade = detail::finished(
        sequence_ == Sequence::smooth ? window_.smooth_look(frame) : window_.deflicker(frame),
        grader_.options());
    grade.choice = choice_;
    return grade;
}

void SequenceGrader::forget_before(int frame) {
    if (frame > ready()) {
        fail(ErrorCode::invalid_argument, op, "frame ", ready(), " is not ready, so it cannot be forgotten");
    }
    if (frame <= next_) {
        return;
    }
    if (sequence_ != Sequence::pooled) {
        known_grades_.erase(known_grades_.begin(), known_grades_.begin() + (frame - next_));
    }
    if (sequence_ == Sequence::smooth || sequence_ == Sequence::deflicker) {
        window_.forget_before(frame);
    }
    next_ = frame;
}

Warnings SequenceGrader::apply_next(ConstPixelView frame, PixelView out, const Progress& progress) {
    Warnings warnings = grader_.apply(frame, grade_of(next_), out, progress);
    forget_before(next_ + 1);
    return warnings;
}

}  // namespace bromide
