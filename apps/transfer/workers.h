#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <set>

#include "common/progress_line.h"
#include "transfer/source_files.h"

namespace bromide::app {

/// Takes files through a step, one file on each thread. A single photo is decoded by one core, so this is
/// what keeps all the cores busy. The memory in use grows with the threads, and not with the files.
class Workers {
public:
    using Step = std::function<void(std::size_t file)>;

    /// `passes` is how many steps each file will take.
    Workers(const std::vector<SourceFile>& files, int threads, int passes);

    /// Returns when all files in the half-open range have had the step. One that fails is reported, and
    /// takes no later step. After a JobFailure no more are started, and it is thrown here.
    void run(std::size_t begin, std::size_t end, const Step& step);

    /// A step's share of the host's threads at this moment. It grows as the last files leave cores idle.
    int threads_each() const;

    /// For a step to report how far it has come with that file.
    Progress progress_of(std::size_t file);

    std::size_t failures() const;

private:
    void attempt(std::size_t file, const Step& step);
    void report_unsuited(const std::string& source, const std::string& cause);

    const std::vector<SourceFile>& files_;
    std::size_t threads_;
    std::vector<char> failed_;
    std::size_t steps_;
    double steps_done_ = 0;                    ///< With the shares of those under way.
    std::vector<double> shares_;               ///< Of each file's current step.
    std::atomic<std::size_t> unfinished_ = 0;  ///< The files of the current `run` that are still to end.
    std::mutex mutex_;
    std::set<std::string> causes_reported_;
    ProgressLine progress_{transfer_name};
};

}  // namespace bromide::app
