#include "transfer/looks_in_file.h"

#include <algorithm>

namespace bromide::app {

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

void LooksInFile::read_ahead() {
    const Sequence sequence = options_.sequence_in_file;
    std::optional<Page> page = steps_.next_page(ahead_);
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
    kind_->colours = std::max(kind_->colours, kind.colours);
    Measurement measured = steps_.measure(*page, name_, ahead_.progress_of_page(progress_));
    sequence_.add(sequence_.survey(std::move(measured), references ? &references->pooled : nullptr));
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
    sequence_.forget_before(sequence_.next() + 1);
    return grade;
}

}  // namespace bromide::app
