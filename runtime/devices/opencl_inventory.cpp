// Loads OpenCL, and lists the devices of all its platforms.

#include <array>

#include "checks.h"
#include "devices/gpu_driver.h"
#include "devices/opencl_api.h"
#include "lifetime.h"

namespace bromide::detail {

namespace opencl {

namespace {

std::string text_of(Query* query, void* object, unsigned what) {
    return property_of<std::array<char, 16384>>(query, object, what, "querying a device",
                                                ErrorCode::unavailable)
        .data();
}

DeviceInfo describe(void* platform, void* device, int index) {
    const auto type = device_property<uint64_t>(device, device_type);
    DeviceInfo info{Backend::opencl,
                    index,
                    text_of(api().device_info, device, device_name),
                    (type & type_gpu) != 0,
                    device_property<int>(device, device_compute_units),
                    device_property<uint64_t>(device, device_global_memory),
                    text_of(api().device_info, device, device_vendor),
                    "",
                    text_of(api().device_info, device, device_driver_version),
                    static_cast<int>(device_property<std::size_t>(device, device_work_group_size)),
                    device_property<uint64_t>(device, device_local_memory)};
    info.is_integrated = info.is_gpu && device_property<unsigned>(device, device_shares_host_memory) != 0;
    info.has_doubles = has_extension(device, "cl_khr_fp64");
    if (has_extension(device, "cl_nv_device_attribute_query")) {
        info.vendor = "NVIDIA";
        info.architecture = nvidia_architecture(device_property<int>(device, device_nvidia_major),
                                                device_property<int>(device, device_nvidia_minor));
    } else if ((type & type_cpu) != 0 &&
               text_of(api().platform_info, platform, platform_name) == "Portable Computing Language") {
        info.architecture = "pocl-cpu";
    }
    return info;
}

bool is_usable(void* device) {
    return device_property<unsigned>(device, device_available) != 0 &&
           device_property<unsigned>(device, device_has_compiler) != 0 &&
           text_of(api().device_info, device, device_version) >= "OpenCL 1.2";
}

/// OpenCL reports an empty list as an error.
template <class List>
std::vector<void*> list_handles(const List& list) {
    unsigned count = 0;
    std::vector<void*> handles(list(0, nullptr, &count) == 0 ? count : 0);
    return !handles.empty() && list(count, handles.data(), nullptr) == 0 ? handles : std::vector<void*>();
}

struct Inventory {
    std::vector<void*> handles;
    std::vector<DeviceInfo> infos;

    Inventory() {
        const std::vector<void*> platforms = list_handles(api().platforms);
        for (void* platform : platforms) {
            const auto list = [&](auto... rest) { return api().devices(platform, type_all, rest...); };
            for (void* device : list_handles(list)) {
                try {
                    if (is_usable(device)) {
                        infos.push_back(describe(platform, device, static_cast<int>(handles.size())));
                        handles.push_back(device);
                    }
                } catch (const Error&) {
                    continue;  // A device that fails a query must not hide the others.
                }
            }
        }
        if (handles.empty()) {
            throw Error(ErrorCode::unavailable,
                        platforms.empty()
                            ? "no OpenCL platform is registered"
                            : "no OpenCL platform reports a device of version 1.2 with a compiler");
        }
    }
};

const Inventory& inventory() {
    static const auto& found = make_lasting<Inventory>();
    return found;
}

}  // namespace

const Api& api() {
    static const Api loaded;
    return loaded;
}

bool means_no_memory(int status) {
    return status == error_allocation_failure || status == error_out_of_host_memory ||
           status == error_invalid_buffer_size;
}

void check(int status, const char* action, ErrorCode code) {
    if (status != 0) {
        fail(means_no_memory(status) ? ErrorCode::out_of_memory : code, action, "OpenCL error ", status);
    }
}

bool has_extension(void* device, const char* name) {
    return text_of(api().device_info, device, device_extensions).find(name) != std::string::npos;
}

void* handle_of(const DeviceInfo& info) {
    return inventory().handles.at(info.index);
}

}  // namespace opencl

const std::vector<DeviceInfo>& list_opencl_devices() {
    return opencl::inventory().infos;
}

}  // namespace bromide::detail
