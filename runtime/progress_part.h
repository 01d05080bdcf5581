#pragma once

#include <bromide/progress.h>

#include <algorithm>
#include <string_view>

#include "checks.h"

namespace bromide::detail {

/// A part of some long work, which tells a caller's Progress how far the whole has come.
class ProgressPart {
public:
    ProgressPart(std::string_view op, const Progress& progress)
        : op_(op), progress_(progress ? &progress : nullptr) {}

    bool is_watched() const { return progress_ != nullptr; }

    /// The stretch of this part from one share of it to another.
    ProgressPart between(double from, double to) const {
        ProgressPart part = *this;
        part.start_ = start_ + length_ * from;
        part.length_ = length_ * (to - from);
        return part;
    }

    /// Throws if the caller cancels.
    void report(double share) const {
        if (is_watched() && !(*progress_)(std::min(start_ + length_ * share, 1.0))) {
            fail(ErrorCode::cancelled, op_, "cancelled");
        }
    }

private:
    std::string_view op_;
    const Progress* progress_;
    double start_ = 0;
    double length_ = 1;
};

}  // namespace bromide::detail
