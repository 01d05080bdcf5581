#include "transfer/workers.h"

#include <algorithm>
#include <future>

#include "common/messages.h"

namespace bromide::app {

Workers::Workers(const std::vector<Frame>& frames, int threads, int passes)
    : frames_(frames), threads_(threads), failed_(frames.size()), steps_(frames.size() * passes) {}

void Workers::attempt(std::size_t frame, const std::function<void(std::size_t)>& step) {
    const std::string& source = frames_[frame].source;
    try {
        step(frame);
        return;
    } catch (const Error& error) {
        // A device's error names no file.
        const bool of_device =
            error.code() == ErrorCode::out_of_memory || error.code() == ErrorCode::device_failure;
        report(transfer_name, (of_device ? source + ": " : "") + error.what());
    } catch (const std::bad_alloc&) {
        report(transfer_name, source + ": out of memory");
    }
    failed_[frame] = 1;
}

void Workers::run(std::size_t begin, std::size_t end, const std::function<void(std::size_t)>& step) {
    std::atomic<std::size_t> next = begin;
    const auto work = [&] {
        for (std::size_t frame = next++; frame < end; frame = next++) {
            if (failed_[frame] == 0) {
                attempt(frame, step);
            }
            progress_.show(static_cast<double>(++steps_done_) / static_cast<double>(steps_));
        }
    };
    std::vector<std::future<void>> others;
    for (std::size_t count = 1; count < std::min<std::size_t>(threads_, end - begin); ++count) {
        others.push_back(std::async(work));
    }
    work();
    for (std::future<void>& other : others) {
        other.get();
    }
}

std::size_t Workers::failures() const {
    return std::count(failed_.begin(), failed_.end(), 1);
}

}  // namespace bromide::app
