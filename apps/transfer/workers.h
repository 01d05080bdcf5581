#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <set>

#include "common/progress_line.h"
#include "transfer/frames.h"

namespace bromide::app {

/// Takes frames through a step, one frame on each thread. A single photo is decoded by one core, so this is
/// what keeps all the cores busy. The memory in use grows with the threads, and not with the frames.
class Workers {
public:
    using Step = std::function<void(std::size_t frame)>;

    /// `passes` is how many steps each frame will take.
    Workers(const std::vector<Frame>& frames, int threads, int passes);

    /// Returns when all frames in the half-open range have had the step. One that fails is reported, and
    /// takes no later step. After a JobFailure no more are started, and it is thrown here.
    void run(std::size_t begin, std::size_t end, const Step& step);

    /// A step's share of the host's threads at this moment. It grows as the last frames leave cores idle.
    int threads_each() const;

    std::size_t failures() const;

private:
    void attempt(std::size_t frame, const Step& step);
    void report_unsuited(const std::string& source, const std::string& cause);

    const std::vector<Frame>& frames_;
    std::size_t threads_;
    std::vector<char> failed_;
    std::size_t steps_;
    std::atomic<std::size_t> steps_done_ = 0;
    std::atomic<std::size_t> unfinished_ = 0;  ///< The frames of the current `run` that are still to end.
    std::mutex mutex_;
    std::set<std::string> causes_reported_;
    ProgressLine progress_{transfer_name};
};

}  // namespace bromide::app
