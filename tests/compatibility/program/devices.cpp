// Devices, profiles, threads, and sharing CUDA and OpenCL. Nothing here needs a GPU.

#include <bromide/cuda.h>
#include <bromide/opencl.h>

#include <algorithm>

#include "checks.h"

using namespace bromide;

namespace released {

namespace {

static_assert(static_cast<int>(Backend::host) == 0 && static_cast<int>(Backend::opencl) == 2);
static_assert(static_cast<int>(ProfileReason::named) == 0 && static_cast<int>(ProfileReason::none) == 5);
static_assert(std::is_same_v<AdoptedDevice, std::shared_ptr<const Device>>);

void check_structs() {
    const DeviceInfo info{Backend::cuda, 1, "card", true, 2, 3, "vendor", "sm_70", "12", 4, 5, true};
    EXPECT(info.backend == Backend::cuda && info.index == 1 && info.name == "card" && info.is_gpu);
    EXPECT(info.compute_units == 2 && info.memory_bytes == 3 && info.vendor == "vendor" &&
           info.id() == "cuda:1");
    EXPECT(info.architecture == "sm_70" && info.driver_version == "12" && info.max_work_group_size == 4);
    EXPECT(info.shared_memory_bytes == 5 && info.is_integrated);
    const BackendSurvey survey{Backend::opencl, {info}, "why"};
    EXPECT(survey.backend == Backend::opencl && survey.devices.size() == 1 && survey.why_absent == "why");
    const DeviceCounters counters{1, 2, 3, 4, 5};
    EXPECT(counters.uploads == 1 && counters.downloads == 2 && counters.allocations == 3);
    EXPECT(counters.bytes_held == 4 && counters.compilations == 5);
    const ProfileChoice choice{"mine", ProfileReason::vendor};
    EXPECT(choice.name == "mine" && choice.reason == ProfileReason::vendor);
    const OpenclPlace place{nullptr, 8};
    EXPECT(place.buffer == nullptr && place.offset_bytes == 8);
}

void check_host() {
    const Device host = Device::open("host");
    EXPECT(host == Device() && !(host != Device()) && host.backend() == Backend::host);
    EXPECT(host.name() == "CPU" && host.info().id() == "host" &&
           std::string(to_string(Backend::opencl)) == "opencl");
    host.sync();
    host.warm_up();
    host.set_cache_limit(0);
    host.release_cached_memory();
    EXPECT(host.counters().uploads == 0);
    EXPECT(throws(ErrorCode::invalid_argument, [] { Device::open("no such device"); }));

    const int usual = host_threads();
    set_host_threads(3);
    EXPECT(host_threads() == 3);
    set_host_threads(0);
    EXPECT(host_threads() == usual);

    const std::vector<std::string> names = profile_names(Backend::opencl);
    for (const char* name : {"default", "compact", "hopper-opencl", "pocl"}) {
        EXPECT(std::count(names.begin(), names.end(), name) == 1);
    }
    use_profile(host, "auto");
    EXPECT(profile_of(host.info()).name == "default" &&
           profile_of(host.info()).reason == ProfileReason::none);
}

/// Each function refuses the host, and works on its own backend if this machine has one.
void check_sharing(const std::vector<BackendSurvey>& surveys) {
    const Image<float> image = picture<float>(1, 1);
    const auto refused = [](const auto& action) { return throws(ErrorCode::device_mismatch, action); };
    EXPECT(refused([&] { adopt_cuda_stream(Device(), nullptr); }));
    EXPECT(refused([&] { cuda_view(Device(), image.data(), 61, 47, 1, 61); }));
    EXPECT(refused([&] { cuda_address(image); }));
    EXPECT(throws(ErrorCode::invalid_argument, [] {
        opencl_view<float>(Device(), {nullptr, 0}, 1, 1, 1, 1);
    }));
    EXPECT(refused([&] { opencl_place(image); }));

    if (!surveys[1].devices.empty()) {
        const Image<float> there = image.to(Device::open("cuda"));
        const View<const float> view =
            cuda_view(there.device(), cuda_address(there), 61, 47, 1, there.row_stride());
        EXPECT(samples(Image<float>(view, Device())) == samples(image));
    }
    if (!surveys[2].devices.empty()) {
        const Image<float> there = image.to(Device::open("opencl"));
        const auto view =
            opencl_view<const float>(there.device(), opencl_place(there), 61, 47, 1, there.row_stride());
        EXPECT(samples(Image<float>(view, Device())) == samples(image));
        EXPECT(throws(ErrorCode::not_on_host, [&] { there(0, 0); }));
        EXPECT(throws(ErrorCode::invalid_argument, [] { adopt_opencl_queue(nullptr); }));
    }
}

}  // namespace

void check_devices() {
    check_structs();
    check_host();
    const std::vector<BackendSurvey> surveys = survey_backends();
    EXPECT(surveys.at(0).devices.size() == 1 && surveys.at(1).backend == Backend::cuda &&
           surveys.at(2).backend == Backend::opencl);
    check_sharing(surveys);
}

}  // namespace released
