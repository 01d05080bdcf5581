// Programs that fork. The cases tagged [.first-use] need a process that has not used Bromide yet.

#include <bromide/bromide.h>
#include <bromide/cuda.h>
#include <bromide/opencl.h>

#include <atomic>
#include <future>

#include "embedding/child_process.h"
#include "embedding/chosen_device.h"
#include "embedding/process.h"
#include "support/catch.h"
#include "support/images.h"
#include "system/fork.h"

using namespace bromide;
using namespace bromide::test;

namespace {

constexpr int pool_threads = 16;

/// Runs ops with enough rows for every thread. The stand-in for CUDA runs no kernels, so only the copies are
/// checked there.
bool ops_work(const Device& device = Device()) {
    const bool runs_kernels = device.info().architecture != "sm_88" && device.info().architecture != "sm_99";
    Image<uint8_t> image(100, 400, 3);
    fill(image, 2);
    image = image.to(device);
    const Image<uint32_t> table = summed_area_table<uint32_t>(add(image, image)).to(Device());
    return samples_of(image).back() == 2 && (!runs_kernels || table(100, 400, 2) == 4 * 100 * 400);
}

/// The first pixel of a mask is white and the last is black. Each kind of call makes a baked look build a
/// table.
bool look_works(const BakedLook<uint8_t>& negative) {
    const Image<uint8_t> image = image_of<uint8_t>({0, 0, 0, 5, 5, 5}, Device(), 1, 3),
                         mask = image_of<uint8_t>({255, 0});
    return apply_look(image, negative)(1) == 250 &&
           samples_of(apply_look(image, negative, {mask, {}, {}, false})) ==
               std::vector<uint8_t>{255, 255, 255, 5, 5, 5};
}

/// Repeats `work` on several threads for as long as it lives.
class Busy {
public:
    Busy(int threads, const std::function<bool()>& work) {
        for (int i = 0; i < threads; ++i) {
            running_.push_back(std::async(std::launch::async, [this, work] {
                bool right = true;
                while (!stopping_) {
                    right = work() && right;
                }
                return right;
            }));
        }
    }
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;

    ~Busy() {
        stopping_ = true;
        for (std::future<bool>& right : running_) {
            CHECK(right.get());
        }
    }

private:
    std::atomic<bool> stopping_{false};
    std::vector<std::future<bool>> running_;
};

bool refused_for_fork(const char* what, const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        if (error.code() == ErrorCode::unavailable && std::strstr(error.what(), "after a fork") != nullptr) {
            return true;
        }
        std::fprintf(stderr, "%s\n", error.what());
    }
    std::fprintf(stderr, "%s was not refused for the fork\n", what);
    return false;
}

AdoptedDevice adopt_if_cuda(const Device& device) {
    return device.backend() == Backend::cuda ? adopt_cuda_stream(device, nullptr) : nullptr;
}

bool refuses_everything(const Device& device, Image<float>& image) {
    const auto borrow = [&] {
        device.backend() == Backend::cuda ? cuda_view(device, cuda_address(image), 1, 1, 1, 1)
                                          : opencl_view<float>(device, opencl_place(image), 1, 1, 1, 1);
    };
    const auto adopt = [&] {
        device.backend() == Backend::cuda ? adopt_if_cuda(device) : adopt_opencl_queue(nullptr);
    };
    return refused_for_fork("an op", [&] { add(image, image, image); }) &&
           refused_for_fork("a new op",
                            [&] {
                                transpose(image.region({0, 0, 1, 1}), image.region({1, 0, 1, 1}));
                            }) &&
           refused_for_fork("an Image", [&] { const Image<float> made(3, 1, 1, device); }) &&
           refused_for_fork("a download", [&] { image.to(Device()); }) &&
           refused_for_fork("an upload", [&] { copy(Image<float>(3, 1), image); }) &&
           refused_for_fork("sync", [&] { device.sync(); }) &&
           refused_for_fork("warm_up", [&] { device.warm_up(); }) &&
           refused_for_fork("counters", [&] { device.counters(); }) &&
           refused_for_fork("releasing", [&] { device.release_cached_memory(); }) &&
           refused_for_fork("a limit", [&] { device.set_cache_limit(1); }) &&
           refused_for_fork("opening", [&] { Device::open(device.info().id()); }) &&
           refused_for_fork("a view", borrow) && refused_for_fork("adopting", adopt);
}

}  // namespace

TEST_CASE("a child exits, runs ops on a pool of its own, and forks again", "[host]") {
    set_host_threads(pool_threads);
    REQUIRE(ops_work());
    const long threads = thread_count();
    CHECK(in_child([] { return true; }) == "ok");
    CHECK(in_child([] { return ops_work() && thread_count() == pool_threads; }) == "ok");
    CHECK(in_child([] { return ops_work() && in_child([] { return ops_work(); }) == "ok" && ops_work(); }) ==
          "ok");
    CHECK(in_child([] {
              set_host_threads(3);
              return ops_work() && thread_count() == 3;
          }) == "ok");
    CHECK(ops_work());
    CHECK(thread_count() == threads);
}

TEST_CASE("a fork may come while other threads are inside ops", "[host]") {
    set_host_threads(pool_threads);
    const TransferFunction inverse{{1, 0}};
    const BakedLook<uint8_t> negative(Look{{inverse, inverse, inverse}, {}, Only::all, 1}, 3);
    const auto choose_profile = [] {
        use_profile(Device(), "default");
        return profile_of(Device().info()).name == "default";
    };
    const Busy ops(2, [] { return ops_work(); }), looks(1, [&] { return look_works(negative); }),
        profiles(1, choose_profile);
    for (int round = 0; round < 40; ++round) {
        REQUIRE(in_child([&] { return ops_work() && look_works(negative) && choose_profile(); }) == "ok");
    }
}

TEST_CASE("a fork may come while another thread bakes a look that the child uses", "[host]") {
    const PreparedLook look(Look{std::vector<TransferFunction>(3, {{1, 0}}), {}});
    const Image<uint16_t> black(1, 1, 3);
    const auto slide = [&](float strength) {
        Image<uint16_t> out(1, 1, 3);
        ApplyOptions options;
        options.strength = strength;
        apply_look(ConstPixelView(black), look, PixelView(out), options);
        return std::abs(static_cast<float>(out(0, 0, 0)) - strength * 65535) <= 1;
    };
    const Busy slider(1, [&] { return slide(0.25F) && slide(0.75F); });
    for (int round = 0; round < 40; ++round) {
        REQUIRE(in_child([&] { return slide(0.5F); }) == "ok");
    }
}

TEST_CASE("a fork waits for a thread that is changing shared state", "[host]") {
    std::atomic<bool> started{false}, finished{false};
    const std::future<void> changing = std::async(std::launch::async, [&] {
        const detail::ProcessLock lock;
        started = true;
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
        finished = true;
    });
    while (!started) {
        std::this_thread::yield();
    }
    CHECK(in_child([&] { return finished && profile_of(Device().info()).name == "default"; }) == "ok");
    changing.wait();
}

TEST_CASE("a fork may come while another thread uses Bromide for the first time", "[.first-use]") {
    for (int delay = 0; delay < 3000; delay += 100) {
        CAPTURE(delay);
        REQUIRE(in_child([&] {
                    std::future<bool> first = std::async(std::launch::async, [] {
                        set_host_threads(pool_threads);
                        return ops_work();
                    });
                    std::this_thread::sleep_for(std::chrono::microseconds(delay));
                    return in_child([] { return ops_work(); }) == "ok" && first.get();
                }) == "ok");
    }
}

TEST_CASE("a child may open a GPU that its parent never touched", "[.gpu]") {
    REQUIRE(ops_work());
    const std::string result = in_child([] { return ops_work(open_or_skip()); });
    if (result == "status 77") {
        return skip("there is no " + device_name());
    }
    CHECK(result == "ok");
}

TEST_CASE("a child is refused its parent's GPU, and may destroy what it inherited", "[.gpu]") {
    const Device device = open_or_skip();
    REQUIRE(ops_work(device));
    device.set_cache_limit(0);
    Image<float> image = image_of<float>({1, 2, 3}, device);
    AdoptedDevice adopted = adopt_if_cuda(device);
    const auto child = [&] {
        const bool refused = refuses_everything(device, image);
        image = {};
        adopted.reset();
        return refused && ops_work();
    };

    CHECK(in_child(child) == "ok");
    CHECK(in_child([&] { return in_child(child) == "ok"; }) == "ok");
    CHECK(in_child([&] {
              const BackendSurvey survey = survey_backends().at(static_cast<int>(device.backend()));
              const Device chosen = Device::open("auto");
              return survey.why_absent.find("fork") != std::string::npos &&
                     chosen.backend() != device.backend() && ops_work(chosen);
          }) == "ok");
    {
        const Busy inside_the_driver(1, [&] { return ops_work(device); });
        for (int round = 0; round < 10; ++round) {
            REQUIRE(in_child(child) == "ok");
        }
    }
    CHECK(samples_of(image) == std::vector<float>{1, 2, 3});
}
