#pragma once

#include <atomic>
#include <functional>

#include "common/progress_line.h"
#include "transfer/frames.h"

namespace bromide::app {

/// Takes frames through a step, one on each thread. The codecs are serial, so that is what overlaps them, and
/// the memory in use depends on the threads and not on the frames.
class Workers {
public:
    /// `passes` is how many steps each frame will take.
    Workers(const std::vector<Frame>& frames, int threads, int passes);

    /// Returns when all frames in the half-open range have had the step. One that fails is reported, and
    /// takes no later step.
    void run(std::size_t begin, std::size_t end, const std::function<void(std::size_t)>& step);

    std::size_t failures() const;

private:
    void attempt(std::size_t frame, const std::function<void(std::size_t)>& step);

    const std::vector<Frame>& frames_;
    int threads_;
    std::vector<char> failed_;
    std::size_t steps_;
    std::atomic<std::size_t> steps_done_ = 0;
    ProgressLine progress_{transfer_name};
};

}  // namespace bromide::app
