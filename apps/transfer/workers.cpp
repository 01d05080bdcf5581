#include "transfer/workers.h"

#include <algorithm>
#include <utility>

#include "common/background.h"
#include "common/messages.h"
#include "common/picture_files.h"
#include "transfer/faults.h"

namespace bromide::app {

Workers::Workers(const std::vector<SourceFile>& files, int threads, int passes)
    : files_(files),
      threads_(threads),
      failed_(files.size()),
      steps_(files.size() * passes),
      shares_(files.size()) {}

Progress Workers::progress_of(std::size_t file) {
    return [this, file](double share) {
        const std::lock_guard lock(mutex_);
        steps_done_ += share - std::exchange(shares_[file], share);
        progress_.show(steps_done_ / static_cast<double>(steps_));
        return true;
    };
}

void Workers::report_unsuited(const std::string& source, const std::string& cause) {
    const std::lock_guard lock(mutex_);
    if (causes_reported_.insert(cause).second) {
        report(transfer_name,
               source + ": " + cause + (files_.size() > 1 ? " (said once for all such photos)" : ""));
    }
}

void Workers::attempt(std::size_t file, const Step& step) {
    const std::string source = shown_name(files_[file].source);
    try {
        step(file);
        return;
    } catch (const UnsuitedPhoto& unsuited) {
        report_unsuited(source, unsuited.what());
    } catch (const Error& error) {
        // A device's error names no file.
        const std::string text = error.what(), name = plain_text(source) + ": ";
        const bool of_device =
            error.code() == ErrorCode::out_of_memory || error.code() == ErrorCode::device_failure;
        report(transfer_name, of_device && text.rfind(name, 0) != 0 ? name + text : text);
    } catch (const std::bad_alloc&) {
        report(transfer_name, source + ": out of memory");
    }
    failed_[file] = 1;
}

void Workers::run(std::size_t begin, std::size_t end, const Step& step) {
    std::atomic<std::size_t> next = begin;
    unfinished_ = end - begin;
    const auto work = [&] {
        try {
            for (std::size_t file = next++; file < end; file = next++) {
                if (failed_[file] == 0) {
                    attempt(file, step);
                }
                --unfinished_;
                progress_of(file)(1);
                shares_[file] = 0;
            }
        } catch (...) {
            next = end;
            throw;
        }
    };
    std::vector<std::future<void>> others;
    for (std::size_t count = 1; count < std::min(threads_, end - begin); ++count) {
        others.push_back(in_background(work));
    }
    work();
    for (std::future<void>& other : others) {
        other.get();
    }
}

int Workers::threads_each() const {
    const auto busy = static_cast<int>(std::clamp<std::size_t>(unfinished_, 1, threads_));
    return (host_threads() + busy - 1) / busy;
}

std::size_t Workers::failures() const {
    return std::count(failed_.begin(), failed_.end(), 1);
}

}  // namespace bromide::app
