#include "transfer/looks_in_file.h"

#include <algorithm>
#include <cmath>

#include "transfer/bands.h"

namespace bromide::app {

namespace {

/// How far the samples of one frame must move on average to have the other's histogram, in the channel where
/// that is farthest. White is 1.
double distance_between(const Histogram& a, const Histogram& b) {
    double farthest = 0;
    for (int channel = 0; channel < a.channels(); ++channel) {
        const auto total_a = static_cast<double>(std::max<uint64_t>(a.total(channel), 1));
        const auto total_b = static_cast<double>(std::max<uint64_t>(b.total(channel), 1));
        const uint64_t *counts_a = a.counts().row(channel), *counts_b = b.counts().row(channel);
        double surplus = 0, moved = 0;
        for (int bin = 0; bin < a.bins(); ++bin) {
            surplus += counts_a[bin] / total_a - counts_b[bin] / total_b;
            moved += std::abs(surplus);
        }
        farthest = std::max(farthest, moved / a.bins());
    }
    return farthest;
}

}  // namespace

LooksInFile::LooksInFile(const Input& input, std::string name, const TransferOptions& options,
                         PageSteps& steps, Progress progress)
    : name_(std::move(name)),
      options_(options),
      steps_(steps),
      progress_(std::move(progress)),
      ahead_(input.from_start()),
      sequence_(steps.grader(), options.sequence_in_file, Reference(), options.neighbours) {
    if (!options.save_lut.empty() && options.sequence_in_file != Sequence::pooled) {
        throw UnsuitedPhoto("--save-lut takes one look, so its pages need --sequence pooled");
    }
    if (options.sequence_in_file == Sequence::pooled) {
        ahead_.pool_for(options.grading.method);
    }
    if (options.grading.method == Method::local) {
        if (Input reference(options.references.at(0), steps.reader()); reference.is_sequence()) {
            partner_ = std::move(reference);
        }
    }
}

Grade LooksInFile::fit_alone(Page& page) {
    const Colours colours = steps_.measure(page, name_).colours;
    const SourceKind kind = steps_.kind_of(page, name_);
    if (!partner_) {
        return steps_.grader().fit(colours, steps_.references_for(kind)->pooled);
    }
    std::optional<Page> wanted = partner_->next();
    if (!wanted) {
        throw UnsuitedPhoto("it has more frames than the reference, and --method local takes them in pairs");
    }
    return steps_.grader().fit(colours,
                               steps_.references().measure_alone(std::move(*wanted), kind, steps_.device()));
}

/// Most methods take longer to fit a frame than an encoder takes to write it. The looks are averaged over
/// the neighbours in any case, so a few frames of a clip that hardly differ share one fit.
FrameSurvey LooksInFile::survey_for_smoothing(Measurement frame, const Reference& reference) {
    constexpr double most_difference = 0.01;
    const Method method = options_.grading.method;
    const bool may_share =
        ahead_.clip() != nullptr && method != Method::histogram && method != Method::linear;
    if (may_share && last_fitted_.own_grade && !sequence_.is_choosing() &&
        ++frames_since_fit_ <= options_.neighbours / 2 &&
        distance_between(frame.colours.levels, last_fitted_.colours.levels) < most_difference) {
        return {std::move(frame.colours), std::move(frame.warnings), last_fitted_.own_grade};
    }
    FrameSurvey survey = sequence_.survey(std::move(frame), &reference);
    if (may_share) {
        last_fitted_ = survey;
        frames_since_fit_ = 0;
    }
    return survey;
}

void LooksInFile::read_ahead() {
    const Sequence sequence = options_.sequence_in_file;
    std::optional<Page>& page = page_ahead_ = steps_.next_page(ahead_, std::move(page_ahead_));
    if (!page) {
        sequence_.finish(sequence == Sequence::pooled ? &steps_.references_for(kind_.value())->pooled
                                                      : nullptr);
        return;
    }
    const SourceKind kind = steps_.kind_of(*page, name_);
    // Pooling needs no reference yet, but a bad one should stop the job before the whole clip is read.
    const bool needs_references = sequence == Sequence::smooth || (sequence == Sequence::pooled && !kind_);
    const auto references = needs_references ? steps_.references_for(kind) : nullptr;
    kind_ = kind_.value_or(kind);
    if (sequence == Sequence::pooled && kind.colours != kind_->colours &&
        !(is_grey_or_rgb(kind.colours) && is_grey_or_rgb(kind_->colours))) {
        throw UnsuitedPhoto("its pages differ in their bands, so they need --sequence each");
    }
    kind_->colours = std::max(kind_->colours, kind.colours);
    Measurement measured = steps_.measure(*page, name_, ahead_.progress_of_page(progress_));
    sequence_.add(sequence == Sequence::smooth ? survey_for_smoothing(std::move(measured), references->pooled)
                                               : sequence_.survey(std::move(measured)));
}

Grade LooksInFile::grade_of_next(Page& page) {
    if (options_.sequence_in_file == Sequence::each) {
        return fit_alone(page);
    }
    while (!sequence_.next_is_ready()) {
        const int size = sequence_.size();
        read_ahead();
        if (sequence_.size() == size && !sequence_.next_is_ready()) {
            throw Error(ErrorCode::file_access, shown_name(name_) + ": it changed while it was being read");
        }
    }
    Grade grade = sequence_.grade_of(sequence_.next());
    // A pooled look is the first page's, and the pages that were pooled may be fewer than those to come.
    if (options_.sequence_in_file != Sequence::pooled) {
        sequence_.forget_before(sequence_.next() + 1);
    }
    return grade;
}

}  // namespace bromide::app
