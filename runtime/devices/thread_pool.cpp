#include "devices/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "lifetime.h"
#include "system/fork.h"

namespace bromide::detail {

namespace {

/// Waking a thread that sleeps takes longer than a small op does, and loops tend to follow each other
/// closely. So a thread that must wait first tests its condition for a few microseconds.
template <class Condition>
bool soon(const Condition& condition) {
    for (int turn = 0; turn < 40; ++turn) {
        if (condition()) {
            return true;
        }
        std::this_thread::yield();
    }
    return false;
}

using Lock = std::unique_lock<std::mutex>;

Lock lock_quickly(std::mutex& mutex) {
    return soon([&] { return mutex.try_lock(); }) ? Lock(mutex, std::adopt_lock) : Lock(mutex);
}

/// One parallel loop, on the stack of the thread that asked for it. Threads claim its indices one at a time.
struct Loop {
    Task task;
    void* context;
    std::uint8_t* closure;
    int64_t end;
    std::atomic<int64_t> next_index;
    std::atomic<int> status{0};
    std::atomic<int> helpers{0};  ///< The workers that are inside `work`.
    Loop* older = nullptr;

    bool has_tasks_left() const { return next_index < end; }

    void work() {
        for (int64_t index = next_index++; index < end; index = next_index++) {
            if (const int result = task(context, static_cast<int>(index), closure); result != 0) {
                status = result;
                next_index = end;
            }
        }
    }
};

/// Threads that help with any loop that is open.
class Workers {
public:
    /// Starts as many of them as the system allows, which may be none.
    explicit Workers(int count) {
        try {
            while (static_cast<int>(threads_.size()) < count) {
                threads_.emplace_back([this] { serve(); });
            }
        } catch (const std::exception&) {
            return;
        }
    }

    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;

    ~Workers() {
        Lock lock(mutex_);
        stopping_ = true;
        ++announcements_;
        lock.unlock();
        announced_.notify_all();
        for (std::thread& thread : threads_) {
            thread.join();
        }
    }

    /// In the child of a fork the threads do not exist, and the mutex may be held.
    bool is_inherited() const { return generation_ != fork_generation(); }

    void run(Loop& loop) {
        open(loop);
        loop.work();
        close(loop);
    }

private:
    void open(Loop& loop) {
        const int64_t helpers_wanted = loop.end - loop.next_index - 1;
        Lock lock = lock_quickly(mutex_);
        loop.older = std::exchange(newest_, &loop);
        const int asleep = asleep_;
        ++announcements_;
        lock.unlock();

        if (helpers_wanted >= asleep) {
            announced_.notify_all();
            return;
        }
        for (int woken = 0; woken < helpers_wanted; ++woken) {
            announced_.notify_one();
        }
    }

    /// Returns once no worker can touch the loop again.
    void close(Loop& loop) {
        Lock lock = lock_quickly(mutex_);
        Loop** link = &newest_;
        while (*link != &loop) {
            link = &(*link)->older;
        }
        *link = loop.older;
        lock.unlock();

        const auto finished = [&] { return loop.helpers == 0; };
        if (!soon(finished)) {
            lock.lock();
            helper_left_.wait(lock, finished);
        }
    }

    void serve() {
        for (Lock lock = lock_quickly(mutex_); !stopping_;) {
            Loop* loop = newest_;
            while (loop != nullptr && !loop->has_tasks_left()) {
                loop = loop->older;
            }
            if (loop != nullptr) {
                help(*loop, lock);
            } else {
                await_announcement(lock);
            }
        }
    }

    void help(Loop& loop, Lock& lock) {
        ++loop.helpers;
        lock.unlock();
        loop.work();
        lock = lock_quickly(mutex_);
        if (--loop.helpers == 0) {
            helper_left_.notify_all();
        }
    }

    void await_announcement(Lock& lock) {
        const auto announced = [this, seen = announcements_.load()] { return announcements_ != seen; };
        lock.unlock();
        soon(announced);
        lock = lock_quickly(mutex_);
        ++asleep_;
        announced_.wait(lock, announced);
        --asleep_;
    }

    const std::uint64_t generation_ = fork_generation();
    std::mutex mutex_;
    std::condition_variable announced_, helper_left_;
    std::atomic<std::uint64_t> announcements_{0};  ///< Counts new loops, and the order to stop.
    Loop* newest_ = nullptr;
    int asleep_ = 0;
    bool stopping_ = false;
    std::vector<std::thread> threads_;
};

/// Starts workers when a loop first needs them, and again in each child of a fork.
class Pool {
public:
    Pool() = default;
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;
    ~Pool() { resize(1); }

    int size() const { return size_; }

    void resize(int size) {
        const ProcessLock lock;
        size_ = size;
        // Inherited workers can be neither joined nor destroyed, so their few bytes stay.
        if (Workers* old = workers_.exchange(nullptr); old != nullptr && !old->is_inherited()) {
            delete old;
        }
    }

    /// Null if there is no memory for them.
    Workers* workers() {
        if (!has_workers()) {
            const ProcessLock lock;
            if (!has_workers()) {
                workers_ = new (std::nothrow) Workers(size_ - 1);
            }
        }
        return workers_;
    }

private:
    bool has_workers() const {
        const Workers* current = workers_;
        return current != nullptr && !current->is_inherited();
    }

    std::atomic<int> size_{1};
    std::atomic<Workers*> workers_{nullptr};
};

Pool& pool() {
    return made_once([] { return &make_lasting<Pool>(); });
}

}  // namespace

int run_in_parallel(Task task, void* context, int first, int count, std::uint8_t* closure) noexcept {
    Loop loop{task, context, closure, int64_t{first} + count, {first}};
    if (Workers* workers = count > 1 && pool_size() > 1 ? pool().workers() : nullptr) {
        workers->run(loop);
    } else {
        loop.work();
    }
    return loop.status;
}

int pool_size() {
    return pool().size();
}

void resize_pool(int size) {
    pool().resize(size);
}

}  // namespace bromide::detail
