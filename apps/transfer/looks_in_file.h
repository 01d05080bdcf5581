#pragma once

#include "transfer/page_steps.h"

namespace bromide::app {

/// The looks of the pages of one stack or clip, when they do not depend on any other source. To pool or to
/// smooth them, it reads the file a second time, ahead of the page that is being graded.
class LooksInFile {
public:
    /// `progress` is told of the reading that pools the pages.
    LooksInFile(const Input& input, std::string name, const TransferOptions& options, PageSteps& steps,
                Progress progress);

    /// For the file's pages, in turn.
    Grade grade_of_next(Page& page);

private:
    Grade fit_alone(Page& page);
    void read_ahead();
    FrameSurvey survey_for_smoothing(Measurement frame, const Reference& reference);

    std::string name_;
    const TransferOptions& options_;
    PageSteps& steps_;
    Progress progress_;
    Input ahead_;
    std::optional<Page> page_ahead_;
    SequenceGrader sequence_;
    FrameSurvey last_fitted_;
    int frames_since_fit_ = 0;
    std::optional<SourceKind> kind_;  ///< The first page's, but grey only if all the pages are.
    std::optional<Input> partner_;    ///< For `local`: a reference that has a frame for each page.
};

}  // namespace bromide::app
