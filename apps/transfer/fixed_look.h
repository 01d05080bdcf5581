#pragma once

#include <bromide/grading.h>
#include <bromide/photo.h>

#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace bromide::app {

/// A look that does not depend on the sources: that of --lut, or the edit that --before shows.
class FixedLook {
public:
    /// `space` is the colour space that the look works in. Without one, it takes samples as they are stored.
    FixedLook(const Grader& grader, Look look, std::optional<Metadata> space);

    /// For photos in the look's own colour space.
    const Grade& grade() const { return grade_; }
    const std::optional<Metadata>& space() const { return space_; }

    /// For a photo in any colour space. `name` is its file's, for warnings. Any thread may call it.
    Grade grade_for(const Metadata& photo, const std::string& name);

private:
    Grader grader_;
    Look look_;  ///< Without --only and --strength, which go in after a change of colour space.
    Grade grade_;
    std::optional<Metadata> space_;
    std::mutex mutex_;
    std::vector<std::pair<Metadata, Grade>> converted_;
};

}  // namespace bromide::app
