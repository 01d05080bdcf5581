// exit() runs its handlers and then the destructor functions. dlclose() runs the plain destructor functions,
// then the plug-in's handlers, and last the functions with a priority. So the first to run tells which it is.

#include <atomic>
#include <cstdlib>

#include "lifetime.h"

namespace bromide::detail {

namespace {

enum class Phase { running, ending, unloading };

struct Kept {
    std::shared_ptr<void> object;
    Kept* older;
};

std::atomic<Phase> phase{Phase::running};
std::atomic<Kept*> newest{nullptr};

void leave_running_for(Phase next) {
    Phase running = Phase::running;
    phase.compare_exchange_strong(running, next);
}

[[gnu::destructor]] void notice_unloading() {
    leave_running_for(Phase::unloading);
}

[[gnu::destructor(101)]] void destroy_if_unloading() {
    while (phase == Phase::unloading && newest != nullptr) {
        delete newest.exchange(newest.load()->older);
    }
}

}  // namespace

void keep_until_unload(std::shared_ptr<void> object) {
    // The C library has a lock for its list of handlers, and a child that inherited it held could not exit.
    const ProcessLock lock;
    newest = new Kept{std::move(object), newest};
    // Anew for each object, so that it runs before the handlers of a driver that the object has loaded.
    std::atexit([] { leave_running_for(Phase::ending); });
}

bool process_is_ending() {
    return phase == Phase::ending;
}

}  // namespace bromide::detail
