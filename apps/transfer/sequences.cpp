#include "transfer/sequences.h"

#include <algorithm>

#include "common/messages.h"
#include "transfer/darkroom.h"
#include "transfer/workers.h"

namespace bromide::app {

namespace {

Space space_of(const Photo& photo) {
    return {photo.metadata, photo.is_grey()};
}

bool has_extras(const TransferOptions& options) {
    return !options.preview.empty() || !options.save_lut.empty();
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
        const std::optional<Look> lut =
            options_.lut.empty() ? std::nullopt : std::optional(load_cube(options_.lut));
        if (is_batch(options_)) {
            prepare_batch();
        }
        if (options_.sequence == Sequence::each) {
            print(0, frames_.size(), [&](const Photo& photo, std::size_t i) {
                return lut ? *lut : own_look(photo, frames_[i]);
            });
        } else if (options_.sequence == Sequence::pooled) {
            const Look look = pooled_look();
            print(0, frames_.size(), [&](const Photo&, std::size_t) { return Look(look); });
        } else {
            smooth();
        }
        return workers_.failures();
    }

private:
    /// A fault here would otherwise be reported for every frame.
    void prepare_batch() {
        if (!options_.references.empty()) {
            darkroom_.wanted({});
        }
        std::error_code error;
        if (!options_.output.empty() && !std::filesystem::create_directories(options_.output, error) &&
            error) {
            throw Error(ErrorCode::file_access,
                        options_.output + ": cannot make the folder: " + error.message());
        }
    }

    Look own_look(const Photo& photo, const Frame& frame) {
        // First, because the reference may still be decoding.
        const Colours present = darkroom_.measure(photo, frame);
        return darkroom_.match(present, darkroom_.wanted(space_of(photo)));
    }

    /// The extras come from the first frame that can be read.
    void print(std::size_t begin, std::size_t end,
               const std::function<Look(const Photo&, std::size_t)>& look_of) {
        const auto print_one = [&](std::size_t i) {
            if (owes_extras_ || !frames_[i].output.empty()) {
                Photo photo = darkroom_.load(frames_[i], options_.sequence != Sequence::each);
                Look look = look_of(photo, i);
                darkroom_.print(std::move(photo), std::move(look), frames_[i], owes_extras_.exchange(false));
            }
        };
        for (; owes_extras_ && begin < end; ++begin) {
            workers_.run(begin, begin + 1, print_one);
        }
        workers_.run(begin, end, print_one);
    }

    /// For a frame whose samples will be compared with other frames'.
    Photo load_in_sequence(const Frame& frame) {
        Photo photo = darkroom_.load(frame);
        std::call_once(once_, [&] { usual_ = {frame.source, photo.metadata}; });
        if (!same_colour_space(usual_.second, photo.metadata)) {
            report_warnings(transfer_name, {frame.source + ": its colour profile is not that of " +
                                            usual_.first + ", and frames are compared as they are stored"});
        }
        return photo;
    }

    struct Survey {
        Colours colours;  ///< Of no pixels, if the frame failed.
        Space space;
    };

    std::vector<Survey> survey(std::size_t begin, std::size_t end) {
        std::vector<Survey> surveys(end - begin);
        workers_.run(begin, end, [&](std::size_t i) {
            const Photo photo = load_in_sequence(frames_[i]);
            surveys[i - begin] = {darkroom_.measure(photo, frames_[i]), space_of(photo)};
        });
        return surveys;
    }

    /// Pools in the frames' order, so that the look does not depend on which thread ends first.
    Look pooled_look() {
        Survey all;
        for (std::size_t begin = 0; begin < frames_.size(); begin += chunk_) {
            for (const Survey& frame : survey(begin, std::min(begin + chunk_, frames_.size()))) {
                if (all.colours.count() == 0) {
                    all.space = frame.space;
                }
                all.colours += frame.colours;
            }
        }
        return darkroom_.match(all.colours, darkroom_.wanted({all.space.metadata, all.colours.is_grey()}));
    }

    /// A chunk at a time, keeping only what that chunk's neighbourhoods reach.
    void smooth() {
        const auto radius = static_cast<std::size_t>(options_.neighbours);
        std::vector<Colours> colours;
        std::vector<std::optional<Look>> looks;
        std::size_t first = 0;
        for (std::size_t begin = 0; begin < frames_.size(); begin += chunk_) {
            const std::size_t end = std::min(begin + chunk_, frames_.size());
            const std::size_t known = first + colours.size(), reach = std::min(end + radius, frames_.size());
            colours.resize(reach - first);
            looks.resize(reach - first);
            workers_.run(known, reach, [&](std::size_t i) {
                const Photo photo = load_in_sequence(frames_[i]);
                colours[i - first] = darkroom_.measure(photo, frames_[i]);
                if (!options_.references.empty() && colours[i - first].count() > 0) {
                    looks[i - first] = darkroom_.match(colours[i - first], darkroom_.wanted(space_of(photo)));
                }
            });
            print(begin, end, [&](const Photo&, std::size_t i) {
                const int at = static_cast<int>(i - first);
                return colours[at].count() == 0 ? Look()
                       : options_.references.empty()
                           ? deflicker(colours, at, options_.neighbours, options_.fitting)
                           : smooth_look(looks, at, options_.neighbours);
            });

            const auto spent = static_cast<std::ptrdiff_t>(end - std::min(end, radius) - first);
            colours.erase(colours.begin(), colours.begin() + spent);
            looks.erase(looks.begin(), looks.begin() + spent);
            first += spent;
        }
    }

    const std::vector<Frame>& frames_;
    const TransferOptions& options_;
    Darkroom darkroom_;
    Workers workers_;
    std::size_t chunk_;
    std::atomic<bool> owes_extras_ = has_extras(options_);
    std::once_flag once_;
    std::pair<std::string, Metadata> usual_;
};

}  // namespace

bool transfer_frames(std::vector<Frame> frames, TransferOptions options) {
    const std::size_t count = frames.size();
    if (!options.lut.empty() || (count == 1 && !options.references.empty())) {
        options.sequence = Sequence::each;
    }
    if (options.sequence == Sequence::each) {
        // Skipped frames would only mislead the progress bar.
        const auto unwanted = [](const Frame& frame) { return frame.output.empty(); };
        frames.erase(std::remove_if(frames.begin() + (has_extras(options) ? 1 : 0), frames.end(), unwanted),
                     frames.end());
    }
    if (frames.empty()) {
        return true;
    }

    // --keep-detail takes ten times a photo's memory, and its filter keeps all the cores busy by itself.
    const int most_threads = std::min(host_threads(), options.keep_detail ? 2 : 64);
    const int threads = static_cast<int>(std::min<std::size_t>(most_threads, frames.size()));
    options.loading.threads = options.saving.threads = std::max(1, host_threads() / threads);

    const std::size_t failures = Sequencer(frames, options, threads).run();
    if (failures > 0 && count > 1) {
        report(transfer_name, std::to_string(failures) + " of " + std::to_string(count) + " photos failed");
    }
    return failures == 0;
}

}  // namespace bromide::app
