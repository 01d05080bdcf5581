#include <bromide/device.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <mutex>
#include <optional>
#include <tuple>

#include "checks.h"
#include "devices/driver.h"
#include "lifetime.h"

namespace bromide {

using detail::Driver;
using detail::fail;
using detail::list_devices;

namespace {

/// The largest GPU, or the largest device where there is no GPU.
const DeviceInfo& preferred_device(Backend backend) {
    const std::vector<DeviceInfo>& devices = list_devices(backend);
    // Vendors count compute units differently, and an integrated GPU often has the most.
    const auto rank = [](const DeviceInfo& info) {
        return std::tuple(info.is_gpu, !info.is_integrated, info.compute_units);
    };
    return *std::max_element(devices.begin(), devices.end(),
                             [&](const DeviceInfo& a, const DeviceInfo& b) { return rank(a) < rank(b); });
}

Device open_once(const DeviceInfo& info) {
    struct OpenDrivers {
        std::mutex mutex;
        std::map<int, Driver*> by_index;
    };
    // Each backend has its own mutex, since the child of a fork may still use one that its parent did not.
    auto& backends = detail::made_once([] { return &detail::make_lasting<std::array<OpenDrivers, 2>>(); });
    OpenDrivers& open = backends[info.backend == Backend::cuda ? 0 : 1];
    const std::lock_guard lock(open.mutex);
    Driver*& driver = open.by_index[info.index];
    if (driver == nullptr) {
        driver = &(info.backend == Backend::cuda ? detail::open_cuda(info) : detail::open_opencl(info));
    }
    return driver->device();
}

Device open_gpu_or_host() {
    for (Backend backend : {Backend::cuda, Backend::opencl}) {
        try {
            if (const DeviceInfo& info = preferred_device(backend); info.is_gpu) {
                return open_once(info);
            }
        } catch (const Error&) {
            continue;
        }
    }
    return {};
}

Device open_in(Backend backend, std::optional<std::size_t> index) {
    const std::size_t count = list_devices(backend).size();
    if (index && *index >= count) {
        throw Error(ErrorCode::unavailable, "the last device is " + list_devices(backend).back().id());
    }
    return open_once(index ? list_devices(backend)[*index] : preferred_device(backend));
}

std::optional<std::size_t> parse_index(std::string_view text) {
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), index);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(index) : std::nullopt;
}

}  // namespace

const char* to_string(Backend backend) {
    return backend == Backend::host ? "host" : backend == Backend::cuda ? "cuda" : "opencl";
}

std::string DeviceInfo::id() const {
    return to_string(backend) + (backend == Backend::host ? "" : ":" + std::to_string(index));
}

std::vector<BackendSurvey> survey_backends() {
    std::vector<BackendSurvey> surveys{{Backend::host, {Device().info()}, ""}};
    for (Backend backend : {Backend::cuda, Backend::opencl}) {
        try {
            surveys.push_back({backend, list_devices(backend), ""});
        } catch (const Error& error) {
            surveys.push_back({backend, {}, error.what()});
        }
    }
    return surveys;
}

Device::Device() : Device(detail::host_driver()) {}

Device::Device(Driver& driver) : driver_(&driver), backend_(driver.info().backend) {}

Device Device::open(std::string_view name) {
    if (name == "host") {
        return {};
    }
    if (name == "auto") {
        return open_gpu_or_host();
    }
    const std::size_t colon = name.find(':');
    const bool indexed = colon != std::string_view::npos;
    const std::optional<std::size_t> index = indexed ? parse_index(name.substr(colon + 1)) : std::nullopt;
    for (Backend backend : {Backend::cuda, Backend::opencl}) {
        if (name.substr(0, colon) == to_string(backend) && indexed == index.has_value()) {
            try {
                return open_in(backend, index);
            } catch (const Error& error) {
                fail(error.code(), "cannot open " + std::string(name), error.what());
            }
        }
    }
    fail(ErrorCode::invalid_argument, "cannot open \"" + std::string(name) + "\"",
         "a device is auto, host, cuda, opencl, or one with an index such as cuda:1");
}

const DeviceInfo& Device::info() const {
    return driver_->info();
}

void Device::sync() const {
    driver_->sync();
}

DeviceCounters Device::counters() const {
    return driver_->counters();
}

void Device::release_cached_memory() const {
    driver_->release_cached_memory();
}

void Device::set_cache_limit(std::size_t bytes) const {
    driver_->set_cache_limit(bytes);
}

}  // namespace bromide
