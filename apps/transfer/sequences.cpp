#include "transfer/sequences.h"

#include <algorithm>

#include "common/messages.h"
#include "transfer/darkroom.h"
#include "transfer/workers.h"

namespace bromide::app {

namespace {

bool has_extras(const TransferOptions& options) {
    return !options.preview.empty() || !options.save_lut.empty();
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

class Sequencer {
public:
    Sequencer(const std::vector<Frame>& frames, const TransferOptions& options, int threads)
        : frames_(frames),
          options_(options),
          darkroom_(options),
          workers_(frames, threads, options.sequence == Sequence::each ? 1 : 2),
          chunk_(16 * static_cast<std::size_t>(threads)) {}

    /// Returns how many frames failed.
    std::size_t run() {
        const SharedGrade lut = options_.lut.empty() ? nullptr : grade(load_cube(options_.lut));
        make_output_folder(options_);
        if (lut || options_.sequence == Sequence::pooled) {
            const SharedGrade for_all = lut ? lut : grade(pooled_look());
            print(0, frames_.size(), [&](const Photo&, std::size_t) { return SharedGrade(for_all); });
        } else if (options_.sequence == Sequence::each) {
            print(0, frames_.size(), [&](const Photo& photo, std::size_t i) {
                return grade(darkroom_.match(darkroom_.measure(photo, frames_[i]), Space::of(photo)));
            });
        } else {
            smooth();
        }
        return workers_.failures();
    }

private:
    using SharedGrade = std::shared_ptr<const Grade>;

    SharedGrade grade(Look look) const { return std::make_shared<Grade>(std::move(look), options_); }

    Photo load(std::size_t i, bool first_time) const {
        Photo photo = darkroom_.load(frames_[i], workers_.threads_each());
        if (first_time) {
            report_warnings(transfer_name, photo.warnings);
        }
        return photo;
    }

    /// The extras come from the first frame that can be read.
    void print(std::size_t begin, std::size_t end,
               const std::function<SharedGrade(const Photo&, std::size_t)>& grade_of) {
        const auto print_one = [&](std::size_t i) {
            if (owes_extras_ || !frames_[i].output.empty()) {
                Photo photo = load(i, options_.sequence == Sequence::each);
                const SharedGrade chosen = grade_of(photo, i);
                darkroom_.print(std::move(photo), *chosen, frames_[i], owes_extras_.exchange(false),
                                workers_.threads_each());
            }
        };
        for (; owes_extras_ && begin < end; ++begin) {
            workers_.run(begin, begin + 1, print_one);
        }
        workers_.run(begin, end, print_one);
    }

    struct Survey {
        Colours colours;  ///< Of no pixels, if the frame failed.
        Metadata metadata;
        std::optional<Look> look;  ///< For smoothing: its own match to the references.
    };

    Survey survey_one(std::size_t i) {
        const Photo photo = load(i, true);
        Survey found{darkroom_.measure(photo, frames_[i]), photo.metadata, {}};
        if (options_.sequence == Sequence::pooled && i == 0) {
            // A bad reference should stop the job now, and not once all the frames have been read.
            darkroom_.wanted(Space::of(photo));
        }
        if (options_.sequence == Sequence::smooth && !options_.references.empty() &&
            found.colours.count() > 0) {
            found.look = darkroom_.match(found.colours, Space::of(photo));
        }
        return found;
    }

    /// The first reading of frames whose samples will be compared with each other's.
    std::vector<Survey> survey(std::size_t begin, std::size_t end) {
        std::vector<Survey> surveys(end - begin);
        workers_.run(begin, end, [&](std::size_t i) { surveys[i - begin] = survey_one(i); });
        for (std::size_t i = begin; i < end; ++i) {
            if (const Survey& found = surveys[i - begin]; found.colours.count() > 0) {
                compare_with_first(frames_[i], found.metadata);
            }
        }
        return surveys;
    }

    void compare_with_first(const Frame& frame, const Metadata& metadata) {
        if (first_ == nullptr) {
            first_ = &frame;
            first_metadata_ = metadata;
        } else if (!same_colour_space(first_metadata_, metadata)) {
            report_warnings(transfer_name, {frame.source + ": its colour profile is not that of " +
                                            first_->source + ", and frames are compared as they are stored"});
        }
    }

    /// Pools in the frames' order, so that the look does not depend on which thread ends first.
    Look pooled_look() {
        Colours all;
        for (std::size_t begin = 0; begin < frames_.size(); begin += chunk_) {
            for (const Survey& frame : survey(begin, std::min(begin + chunk_, frames_.size()))) {
                all += frame.colours;
            }
        }
        return darkroom_.match(all, {first_metadata_, all.is_grey()});
    }

    /// A chunk at a time, keeping only what that chunk's neighbourhoods reach.
    void smooth() {
        const auto radius = static_cast<std::size_t>(options_.neighbours);
        std::vector<Colours> colours;
        std::vector<std::optional<Look>> looks;
        std::size_t dropped = 0;
        for (std::size_t begin = 0; begin < frames_.size(); begin += chunk_) {
            const std::size_t end = std::min(begin + chunk_, frames_.size());
            for (Survey& frame : survey(dropped + colours.size(), std::min(end + radius, frames_.size()))) {
                colours.push_back(std::move(frame.colours));
                looks.push_back(std::move(frame.look));
            }
            print(begin, end, [&](const Photo&, std::size_t i) {
                const int at = static_cast<int>(i - dropped);
                return grade(colours[at].count() == 0 ? Look()
                             : options_.references.empty()
                                 ? deflicker(colours, at, options_.neighbours, options_.fitting)
                                 : smooth_look(looks, at, options_.neighbours));
            });

            const auto spent = static_cast<std::ptrdiff_t>(end - std::min(end, radius) - dropped);
            colours.erase(colours.begin(), colours.begin() + spent);
            looks.erase(looks.begin(), looks.begin() + spent);
            dropped += spent;
        }
    }

    const std::vector<Frame>& frames_;
    const TransferOptions& options_;
    Darkroom darkroom_;
    Workers workers_;
    std::size_t chunk_;
    std::atomic<bool> owes_extras_ = has_extras(options_);
    const Frame* first_ = nullptr;  ///< Of those surveyed that have pixels.
    Metadata first_metadata_;
};

}  // namespace

bool transfer_frames(std::vector<Frame> frames, TransferOptions options) {
    const std::size_t count = frames.size();
    if (!options.lut.empty() || (count == 1 && !options.references.empty())) {
        options.sequence = Sequence::each;
    }
    if (options.sequence == Sequence::each && !has_extras(options)) {
        // Skipped frames would only mislead the progress bar.
        const auto unwanted = [](const Frame& frame) { return frame.output.empty(); };
        frames.erase(std::remove_if(frames.begin(), frames.end(), unwanted), frames.end());
    }
    if (frames.empty()) {
        return true;
    }

    // --keep-detail takes ten times a photo's memory, and its filter keeps all the cores busy by itself.
    const int threads = std::min(host_threads(), options.keep_detail ? 2 : 64);
    const std::size_t failures = Sequencer(frames, options, threads).run();
    if (failures > 0 && count > 1) {
        report(transfer_name, std::to_string(failures) + " of " + std::to_string(count) + " photos failed");
    }
    return failures == 0;
}

}  // namespace bromide::app
