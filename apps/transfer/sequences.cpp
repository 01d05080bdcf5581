#include "transfer/sequences.h"

#include <algorithm>

#include "common/background.h"
#include "common/messages.h"
#include "transfer/choices.h"
#include "transfer/faults.h"
#include "transfer/frame_steps.h"
#include "transfer/workers.h"

namespace bromide::app {

namespace {

bool wants_lut_or_preview(const TransferOptions& options) {
    return !options.preview.empty() || !options.save_lut.empty();
}

bool has_no_output(const Frame& frame) {
    return frame.output.empty();
}

void make_output_folder(const TransferOptions& options) {
    std::error_code error;
    if (is_batch(options) && !options.output.empty()) {
        std::filesystem::create_directories(options.output, error);
    }
    if (error) {
        throw Error(ErrorCode::file_access, options.output + ": cannot make the folder: " + error.message());
    }
}

/// Grades the files, with one on each thread. Frames that share their looks go through a SequenceGrader.
class TransferJob {
public:
    TransferJob(const std::vector<Frame>& frames, const TransferOptions& options, int threads)
        : frames_(frames),
          options_(options),
          steps_(options),
          sequence_(steps_.grader(), options.sequence, Reference(), options.neighbours),
          workers_(frames, threads, options.sequence == Sequence::each ? 1 : 2),
          chunk_(16 * static_cast<std::size_t>(threads)) {}

    /// Returns how many frames failed.
    std::size_t run() {
        // Learning an edit leaves cores idle, which can decode the first photo meanwhile.
        if (!options_.before.empty() && !has_no_output(frames_.at(0))) {
            first_photo_ = in_background([this] { return steps_.load(frames_[0], 1); });
        }
        if (options_.has_fixed_look()) {
            fixed_look_ = steps_.load_fixed_look();
        }
        make_output_folder(options_);
        const std::size_t count = frames_.size();
        if (options_.sequence == Sequence::each) {
            write_frames(0, count);
            choices_.report_all();
        } else if (options_.sequence == Sequence::pooled) {
            survey_until(count);
            sequence_.finish(&steps_.references_for(pooled_kind_)->pooled);
            say_choice_once();
            write_frames(0, count);
        } else {
            write_smoothed_frames();
        }
        return workers_.failures();
    }

private:
    /// A chunk at a time, so that memory does not grow with the number of frames.
    void write_smoothed_frames() {
        for (std::size_t begin = 0; begin < frames_.size(); begin += chunk_) {
            const std::size_t end = std::min(begin + chunk_, frames_.size());
            survey_until(std::min(end + options_.neighbours, frames_.size()));
            if (surveyed() == frames_.size()) {
                sequence_.finish();
            }
            write_frames(begin, end);
            sequence_.forget_before(static_cast<int>(end));
        }
    }

    /// The first frames go one at a time, until the LUT and the preview have been made from one that can be
    /// read.
    void write_frames(std::size_t begin, std::size_t end) {
        for (; begin < end && lut_or_preview_is_due_; ++begin) {
            workers_.run(begin, begin + 1, [&](std::size_t i) { write_frame(i); });
        }
        workers_.run(begin, end, [&](std::size_t i) {
            if (!has_no_output(frames_[i])) {
                write_frame(i);
            }
        });
    }

    void write_frame(std::size_t i) {
        const Frame& frame = frames_[i];
        Photo photo = options_.sequence == Sequence::each ? first_reading(i)
                                                          : steps_.load(frame, workers_.threads_each());
        const Grade grade = naming_file(frame.source, [&] { return grade_of(photo, i); });
        const bool is_first = lut_or_preview_is_due_.exchange(false);
        if (is_first && !options_.save_lut.empty()) {
            if (fixed_look_) {
                steps_.write_lut(fixed_look_->grade().look(), fixed_look_->space().value_or(photo.metadata));
            } else {
                steps_.write_lut(grade.look(), photo.metadata);
            }
        }
        steps_.grade_and_write(std::move(photo), grade, frame, is_first && !options_.preview.empty(),
                               workers_.threads_each());
    }

    Photo first_reading(std::size_t i) {
        Photo photo = i == 0 && first_photo_.valid() ? first_photo_.get()
                                                     : steps_.load(frames_[i], workers_.threads_each());
        warn(photo.warnings);
        if (options_.may_hint && i == 0) {
            steps_.hint_if_unlike(photo, frames_[i]);
        }
        return photo;
    }

    Grade grade_of(const Photo& photo, std::size_t i) {
        if (fixed_look_) {
            return fixed_look_->grade_for(photo.metadata, frames_[i].source);
        }
        if (options_.sequence != Sequence::each) {
            return sequence_.grade_of(static_cast<int>(i));
        }
        const Measurement measured = steps_.measure(photo, frames_[i]);
        const auto references = steps_.references_for(SourceKind::of(photo, frames_[i].source));
        Grade grade = steps_.grader().fit(measured.colours, references->pooled);
        if (grade.choice) {
            choices_.add(i, *grade.choice);
        }
        return grade;
    }

    std::size_t surveyed() const { return static_cast<std::size_t>(sequence_.size()); }

    /// The first reading of frames whose looks depend on each other. They are added in order, so that no look
    /// depends on which thread ends first. A frame that fails is added as one of no pixels.
    void survey_until(std::size_t last) {
        while (surveyed() < last) {
            const std::size_t begin = surveyed();
            const std::size_t end = std::min(begin + (sequence_.is_choosing() ? 1 : chunk_), last);
            std::vector<std::pair<SourceKind, FrameSurvey>> found(end - begin);
            workers_.run(begin, end, [&](std::size_t i) { found[i - begin] = survey_frame(i); });
            for (auto& [kind, survey] : found) {
                if (survey.colours.count() > 0) {
                    compare_with_first(frames_[surveyed()], kind);
                }
                sequence_.add(std::move(survey));
            }
            say_choice_once();
        }
    }

    std::pair<SourceKind, FrameSurvey> survey_frame(std::size_t i) {
        const Photo photo = first_reading(i);
        const SourceKind kind = SourceKind::of(photo, frames_[i].source);
        Measurement measured = steps_.measure(photo, frames_[i]);
        // Pooling needs no reference yet, but a bad one should stop the job before all the frames are read.
        const bool needs_references =
            options_.sequence == Sequence::smooth || (options_.sequence == Sequence::pooled && i == 0);
        const auto references = needs_references ? steps_.references_for(kind) : nullptr;
        return {kind, naming_file(frames_[i].source, [&] {
                    return sequence_.survey(std::move(measured), references ? &references->pooled : nullptr);
                })};
    }

    void compare_with_first(const Frame& frame, const SourceKind& kind) {
        if (first_with_pixels_ == nullptr) {
            first_with_pixels_ = &frame;
            pooled_kind_ = kind;
        } else if (!options_.as_stored && !same_colour_space(pooled_kind_.metadata, kind.metadata)) {
            warn({frame.source + ": its colour profile is not that of " + first_with_pixels_->source +
                  ", and frames are compared as they are stored"});
        }
        pooled_kind_.is_grey = pooled_kind_.is_grey && kind.is_grey;
    }

    void say_choice_once() {
        const std::optional<MethodChoice>& choice = sequence_.choice();
        if (choice && !std::exchange(choice_is_said_, true)) {
            report_choice(*choice);
        }
    }

    const std::vector<Frame>& frames_;
    const TransferOptions& options_;
    FrameSteps steps_;
    SequenceGrader sequence_;
    Workers workers_;
    std::size_t chunk_;
    std::unique_ptr<FixedLook> fixed_look_;
    std::future<Photo> first_photo_;
    std::atomic<bool> lut_or_preview_is_due_ = wants_lut_or_preview(options_);
    Choices choices_{frames_};
    bool choice_is_said_ = false;
    const Frame* first_with_pixels_ = nullptr;
    SourceKind pooled_kind_;  ///< That frame's, but grey only if all the frames are.
};

}  // namespace

bool transfer_frames(std::vector<Frame> frames, TransferOptions options) {
    const std::size_t count = frames.size();
    if (options.has_fixed_look() || (count == 1 && !options.references.empty())) {
        options.sequence = Sequence::each;
    }
    if (!wants_lut_or_preview(options) && std::all_of(frames.begin(), frames.end(), has_no_output)) {
        return true;
    }
    // Frames that are done already would mislead the progress bar.
    if (options.sequence == Sequence::each && !wants_lut_or_preview(options)) {
        frames.erase(std::remove_if(frames.begin(), frames.end(), has_no_output), frames.end());
    }

    const int threads = std::min(host_threads(), 64);
    const std::size_t failures = TransferJob(frames, options, threads).run();
    if (failures > 0 && count > 1) {
        report(transfer_name, std::to_string(failures) + " of " + std::to_string(count) + " photos failed");
    }
    return failures == 0;
}

}  // namespace bromide::app
