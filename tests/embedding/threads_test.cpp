#include <bromide/bromide.h>
#include <sched.h>

#include <atomic>
#include <future>

#include "embedding/chosen_device.h"
#include "embedding/process.h"
#include "support/catch.h"
#include "support/images.h"
#include "system/resources.h"

using namespace bromide;
using namespace bromide::test;

namespace {

constexpr int thread_total = 16;

/// What `work` returns on each of several threads that start together.
template <class Work>
auto on_all_threads(const Work& work) {
    using Result = decltype(work(0));
    std::atomic<int> waiting{thread_total};
    std::vector<std::future<Result>> running;
    running.reserve(thread_total);
    for (int i = 0; i < thread_total; ++i) {
        running.push_back(std::async(std::launch::async, [&, i] {
            for (--waiting; waiting > 0;) {
                std::this_thread::yield();
            }
            return work(i);
        }));
    }
    std::vector<Result> results;
    results.reserve(thread_total);
    for (std::future<Result>& result : running) {
        results.push_back(result.get());
    }
    return results;
}

/// Each level has its own size and results, so that arguments crossing between threads would show.
int wrong_results(const Device& device, int level) {
    const int width = 400 + 31 * level, height = 300;
    Image<uint8_t> image(width, height, 3, device);
    fill(image, level);
    const Image<uint8_t> doubled = add(image, image);
    const Image<uint32_t> table = summed_area_table<uint32_t>(doubled).to(Device());
    const uint64_t pixels = static_cast<uint64_t>(width) * height;
    return (histogram(doubled).count(2 * level, 1) != pixels) +
           (table(width, height, 2) != pixels * 2 * level);
}

}  // namespace

TEST_CASE("threads race to open a device and to run its first ops", "[first-use]") {
    const auto results = on_all_threads([](int i) -> std::pair<std::optional<Device>, int> {
        try {
            const Device device = Device::open(device_name());
            return {device, wrong_results(device, i + 1)};
        } catch (const Error&) {
            return {};
        }
    });
    const Device device = open_or_skip();
    for (const auto& [opened, wrong] : results) {
        CHECK((opened == device));
        CHECK(wrong == 0);
    }
    // fill, add, histogram and the table, each once.
    CHECK(device.counters().compilations == (device == Device() ? 0 : 4));
}

TEST_CASE("each thread gets its own error, and the others go on") {
    const Device device = open_or_skip();
    set_host_threads(thread_total);
    const auto wrong = on_all_threads([&](int i) {
        int count = 0;
        for (int round = 0; round < 5; ++round) {
            const int rows = (1 << 24) + i;
            try {
                count += wrong_results(device, i + 1);
                const Image<uint8_t> too_large(1 << 30, i % 2 == 0 ? rows : 0, 1, device, uninitialized);
                count += i % 2 == 0;
            } catch (const Error& error) {
                const std::string own_size = std::to_string(static_cast<uint64_t>(rows) << 30);
                count += i % 2 != 0 || std::string(error.what()).find(own_size) == std::string::npos;
            }
            device.release_cached_memory();
        }
        return count;
    });
    CHECK(wrong == std::vector<int>(thread_total, 0));
}

TEST_CASE("the caller caps the host's threads, and the default follows affinity", "[host]") {
    const auto threads_with = [](int cap) {
        set_host_threads(cap);
        CHECK(wrong_results(Device(), 1) == 0);
        return thread_count();
    };
    threads_with(2);  // a sanitizer starts its own thread with the first
    const long alone = threads_with(1);
    CHECK(threads_with(20) == alone + 19);
    CHECK(threads_with(2) == alone + 1);

    cpu_set_t all, one;
    REQUIRE(sched_getaffinity(0, sizeof all, &all) == 0);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
    CHECK(threads_with(0) == alone);
    CHECK(host_threads() == 1);
    REQUIRE(sched_setaffinity(0, sizeof all, &all) == 0);
    set_host_threads(0);
    CHECK(host_threads() ==
          std::min({int64_t{CPU_COUNT(&all)}, detail::cpu_quota().value_or(256), int64_t{256}}));
}
