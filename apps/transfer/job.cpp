#include "transfer/job.h"

#include <algorithm>

#include "common/background.h"
#include "common/messages.h"
#include "transfer/choices.h"
#include "transfer/faults.h"
#include "transfer/looks_in_file.h"
#include "transfer/workers.h"

namespace bromide::app {

namespace {

bool wants_lut_or_preview(const TransferOptions& options) {
    return !options.preview.empty() || !options.save_lut.empty();
}

bool has_no_output(const SourceFile& file) {
    return file.output.empty();
}

void make_output_folder(const TransferOptions& options) {
    std::error_code error;
    if (is_batch(options) && !options.output.empty()) {
        std::filesystem::create_directories(std::filesystem::u8path(options.output), error);
    }
    if (error) {
        throw Error(ErrorCode::file_access, options.output + ": cannot make the folder: " + error.message());
    }
}

/// Grades the files, with one on each thread. Photos that share their looks go through a SequenceGrader.
class TransferJob {
public:
    TransferJob(const std::vector<SourceFile>& files, const TransferOptions& options, int threads)
        : files_(files),
          options_(options),
          steps_(options),
          sequence_(steps_.grader(), options.sequence, Reference(), options.neighbours),
          workers_(files, threads, options.sequence == Sequence::each ? 1 : 2),
          chunk_(16 * static_cast<std::size_t>(threads)) {}

    /// Returns how many files failed.
    std::size_t run() {
        // Learning an edit leaves cores idle, which can decode the first photo meanwhile.
        if (!options_.before.empty() && !has_no_output(files_.at(0))) {
            first_opened_ = in_background([this] { return open(0, 1); });
        }
        if (options_.has_fixed_look()) {
            fixed_look_ = steps_.load_fixed_look();
        }
        make_output_folder(options_);
        const std::size_t count = files_.size();
        if (options_.sequence == Sequence::each) {
            write_files(0, count);
        } else if (options_.sequence == Sequence::pooled) {
            survey_until(count);
            sequence_.finish(&steps_.references_for(pooled_kind_)->pooled);
            say_choice_once();
            write_files(0, count);
        } else {
            write_smoothed_files();
        }
        choices_.report_all();
        return workers_.failures();
    }

private:
    /// A chunk at a time, so that memory does not grow with the number of files.
    void write_smoothed_files() {
        for (std::size_t begin = 0; begin < files_.size(); begin += chunk_) {
            const std::size_t end = std::min(begin + chunk_, files_.size());
            survey_until(std::min(end + options_.neighbours, files_.size()));
            if (surveyed() == files_.size()) {
                sequence_.finish();
            }
            write_files(begin, end);
            sequence_.forget_before(static_cast<int>(end));
        }
    }

    /// The first files go one at a time, until the LUT and the preview have been made from one that can be
    /// read.
    void write_files(std::size_t begin, std::size_t end) {
        for (; begin < end && lut_or_preview_is_due_; ++begin) {
            workers_.run(begin, begin + 1, [&](std::size_t i) { write_file(i); });
        }
        workers_.run(begin, end, [&](std::size_t i) {
            if (!has_no_output(files_[i])) {
                write_file(i);
            }
        });
    }

    OpenedInput open(std::size_t i, int threads) {
        Input input(files_[i].source, steps_.reader(), threads);
        std::optional<Page> page = steps_.next_page(input);
        return {std::move(input), std::move(page)};
    }

    OpenedInput first_reading(std::size_t i) {
        OpenedInput opened =
            i == 0 && first_opened_.valid() ? first_opened_.get() : open(i, workers_.threads_each());
        warn(opened.input.new_warnings());
        if (options_.may_hint && i == 0) {
            steps_.hint_if_unlike(opened.page.value(), files_[i].source);
        }
        return opened;
    }

    void write_file(std::size_t i) {
        const SourceFile& file = files_[i];
        const bool is_first_reading = options_.sequence == Sequence::each;
        OpenedInput opened = is_first_reading ? first_reading(i) : open(i, workers_.threads_each());
        if (!is_first_reading) {
            opened.input.new_warnings();
        }
        // The output is opened first, so that a name that cannot be written does not wait for the measuring.
        std::optional<Output> output;
        if (!has_no_output(file)) {
            output.emplace(file, opened.input, options_, steps_.reader(), workers_.threads_each());
        }
        naming_file(file.source, [&] { write_pages(i, opened, output); });
        if (options_.sequence != Sequence::pooled) {
            warn(opened.input.new_warnings());
        }
        if (output) {
            output->commit();
        }
        if (std::count(options_.references.begin(), options_.references.end(), file.source) == 0) {
            steps_.reader().forget(file.source);
        }
    }

    void write_pages(std::size_t i, OpenedInput& opened, std::optional<Output>& output) {
        const std::string& name = files_[i].source;
        Input& input = opened.input;
        const bool has_own_looks =
            input.is_sequence() && !fixed_look_ && options_.sequence != Sequence::pooled;
        const bool measures_first = has_own_looks ? options_.sequence_in_file == Sequence::pooled
                                                  : options_.sequence == Sequence::each && !fixed_look_;
        // Decoding is much faster than encoding.
        const double measuring_share = measures_first ? 0.2 : 0;
        const Progress measuring =
            measures_first ? part_of(workers_.progress_of(i), 0, measuring_share) : Progress();
        const Progress writing = part_of(workers_.progress_of(i), measuring_share, 1);
        std::optional<LooksInFile> own_looks;
        if (has_own_looks) {
            own_looks.emplace(input, name, options_, steps_, measuring);
        }
        for (std::optional<Page>& page = opened.page; page; page = steps_.next_page(input, std::move(page))) {
            const Grade grade = own_looks ? own_looks->grade_of_next(*page) : grade_of(*page, i, measuring);
            if (grade.choice && ((own_looks && !choice_is_said_) || options_.sequence == Sequence::each)) {
                choices_.add(i, *grade.choice);
            }
            if (lut_or_preview_is_due_.exchange(false)) {
                write_lut_and_preview(*page, grade, name);
            }
            if (!output) {
                return;
            }
            steps_.grade_and_write(*page, grade, name, *output, input.progress_of_page(writing));
            if (!output->takes_several()) {
                return;
            }
        }
    }

    void write_lut_and_preview(Page& page, const Grade& grade, const std::string& name) {
        if (!options_.save_lut.empty() && fixed_look_) {
            steps_.write_lut(fixed_look_->grade().look(), fixed_look_->space().value_or(page.metadata));
        } else if (!options_.save_lut.empty()) {
            steps_.write_lut(grade.look(), page.metadata);
        }
        if (!options_.preview.empty()) {
            steps_.write_preview(page, grade, name);
        }
    }

    Grade grade_of(Page& page, std::size_t i, const Progress& progress) {
        const std::string& name = files_[i].source;
        if (fixed_look_) {
            return fixed_look_->grade_for(page.metadata, name);
        }
        if (options_.sequence != Sequence::each) {
            return sequence_.grade_of(static_cast<int>(i));
        }
        const Measurement measured = steps_.measure(page, name, progress);
        return steps_.grader().fit(measured.colours,
                                   steps_.references_for(steps_.kind_of(page, name))->pooled);
    }

    std::size_t surveyed() const { return static_cast<std::size_t>(sequence_.size()); }

    /// The first reading of frames whose looks depend on each other. They are added in order, so that no look
    /// depends on which thread ends first. A frame that fails is added as one of no pixels.
    void survey_until(std::size_t last) {
        while (surveyed() < last) {
            const std::size_t begin = surveyed();
            const std::size_t end = std::min(begin + (sequence_.is_choosing() ? 1 : chunk_), last);
            std::vector<std::pair<SourceKind, FrameSurvey>> found(end - begin);
            workers_.run(begin, end, [&](std::size_t i) { found[i - begin] = survey_file(i); });
            for (auto& [kind, survey] : found) {
                if (survey.colours.count() > 0) {
                    compare_with_first(files_[surveyed()], kind);
                }
                sequence_.add(std::move(survey));
            }
            say_choice_once();
        }
    }

    std::pair<SourceKind, FrameSurvey> survey_file(std::size_t i) {
        OpenedInput opened = first_reading(i);
        Input& input = opened.input;
        const std::string& name = files_[i].source;
        SourceKind kind = steps_.kind_of(opened.page.value(), name);
        // A stack or a clip is smoothed by itself.
        if (input.is_sequence() && options_.sequence != Sequence::pooled) {
            return {};
        }
        // Pooling needs no reference yet, but a bad one should stop the job before all the files are read.
        const bool needs_references =
            options_.sequence == Sequence::smooth || (options_.sequence == Sequence::pooled && i == 0);
        const auto references = needs_references ? steps_.references_for(kind) : nullptr;
        const Progress progress = workers_.progress_of(i);
        Measurement measured = steps_.measure(opened.page.value(), name, input.progress_of_page(progress));
        input.pool_for(options_.grading.method);
        for (std::optional<Page> page = steps_.next_page(input, std::move(opened.page)); page;
             page = steps_.next_page(input, std::move(page))) {
            kind.colours = std::max(kind.colours, steps_.kind_of(*page, name).colours);
            const Colours more = steps_.measure(*page, name, input.progress_of_page(progress)).colours;
            naming_file(name, [&] { measured.colours += more; });
        }
        warn(input.new_warnings());
        return {kind, naming_file(files_[i].source, [&] {
                    return sequence_.survey(std::move(measured), references ? &references->pooled : nullptr);
                })};
    }

    void compare_with_first(const SourceFile& file, const SourceKind& kind) {
        if (first_with_pixels_ == nullptr) {
            first_with_pixels_ = &file;
            pooled_kind_ = kind;
        } else if (!options_.as_stored && !same_colour_space(pooled_kind_.metadata, kind.metadata)) {
            warn({file.source + ": its colour profile is not that of " + first_with_pixels_->source +
                  ", and frames are compared as they are stored"});
        }
        pooled_kind_.colours = std::max(pooled_kind_.colours, kind.colours);
    }

    void say_choice_once() {
        const std::optional<MethodChoice>& choice = sequence_.choice();
        if (choice && !std::exchange(choice_is_said_, true)) {
            report_choice(*choice);
        }
    }

    const std::vector<SourceFile>& files_;
    const TransferOptions& options_;
    PageSteps steps_;
    SequenceGrader sequence_;
    Workers workers_;
    std::size_t chunk_;
    std::unique_ptr<FixedLook> fixed_look_;
    std::future<OpenedInput> first_opened_;
    std::atomic<bool> lut_or_preview_is_due_ = wants_lut_or_preview(options_);
    Choices choices_{files_};
    bool choice_is_said_ = false;
    const SourceFile* first_with_pixels_ = nullptr;
    SourceKind pooled_kind_;  ///< That frame's, but grey only if all the frames are.
};

}  // namespace

bool transfer_files(std::vector<SourceFile> files, TransferOptions options) {
    const std::size_t count = files.size();
    if (options.has_fixed_look() || (count == 1 && !options.references.empty())) {
        options.sequence = Sequence::each;
    }
    if (!wants_lut_or_preview(options) && std::all_of(files.begin(), files.end(), has_no_output)) {
        return true;
    }
    // Files that are done already would mislead the progress bar.
    if (options.sequence == Sequence::each && !wants_lut_or_preview(options)) {
        files.erase(std::remove_if(files.begin(), files.end(), has_no_output), files.end());
    }

    const int threads = std::min(host_threads(), 64);
    const std::size_t failures = TransferJob(files, options, threads).run();
    if (failures > 0 && count > 1) {
        report(transfer_name, std::to_string(failures) + " of " + std::to_string(count) + " photos failed");
    }
    return failures == 0;
}

}  // namespace bromide::app
