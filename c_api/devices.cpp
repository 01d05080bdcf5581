#include "devices.h"

#include <bromide/cuda.h>
#include <bromide/opencl.h>

#include "arguments.h"
#include "status.h"

using namespace bromide;
using namespace bromide::c_api;

namespace {

bromide_device* handle_of(const AdoptedDevice& adopted) {
    return new bromide_device{*adopted, adopted};
}

void write_info(const DeviceInfo& device, bromide_device_info* to) {
    bromide_device_info info = bromide_empty_device_info();
    info.backend = device.backend == Backend::host   ? BROMIDE_BACKEND_HOST
                   : device.backend == Backend::cuda ? BROMIDE_BACKEND_CUDA
                                                     : BROMIDE_BACKEND_OPENCL;
    info.is_gpu = device.is_gpu ? 1 : 0;
    info.memory_bytes = device.memory_bytes;
    copy_text(device.id(), info.id, sizeof info.id);
    copy_text(device.name, info.name, sizeof info.name);
    write_struct(info, to, "info");
}

std::vector<DeviceInfo> all_devices(Warnings& warnings) {
    std::vector<DeviceInfo> all;
    for (const BackendSurvey& survey : survey_backends()) {
        all.insert(all.end(), survey.devices.begin(), survey.devices.end());
        if (survey.devices.empty()) {
            warnings.push_back(to_string(survey.backend) + (": " + survey.why_absent));
        }
    }
    return all;
}

}  // namespace

bromide_status bromide_device_open(const char* name, bromide_device** device) {
    return guarded([&] {
        auto& made = cleared(device, "device");
        made = new bromide_device{Device::open(&required(name, "name"))};
    });
}

bromide_status bromide_device_adopt_cuda_stream(const bromide_device* cuda, CUstream_st* stream,
                                                bromide_device** device) {
    return guarded([&] {
        auto& made = cleared(device, "device");
        made = handle_of(adopt_cuda_stream(device_of(cuda), stream));
    });
}

bromide_status bromide_device_adopt_opencl_queue(_cl_command_queue* queue, bromide_device** device) {
    return guarded([&] {
        auto& made = cleared(device, "device");
        required(queue, "queue");
        made = handle_of(adopt_opencl_queue(queue));
    });
}

void bromide_device_free(bromide_device* device) {
    delete device;
}

bromide_status bromide_device_sync(const bromide_device* device) {
    return guarded([&] { device_of(device).sync(); });
}

bromide_status bromide_device_warm_up(const bromide_device* device) {
    return guarded([&] { device_of(device).warm_up(); });
}

bromide_status bromide_device_set_cache_limit(const bromide_device* device, size_t bytes) {
    return guarded([&] { device_of(device).set_cache_limit(bytes); });
}

bromide_status bromide_device_release_cached_memory(const bromide_device* device) {
    return guarded([&] { device_of(device).release_cached_memory(); });
}

bromide_status bromide_device_get_info(const bromide_device* device, bromide_device_info* info) {
    return guarded([&] { write_info(device_of(device).info(), info); });
}

bromide_status bromide_count_devices(int* count) {
    return guarded([&](Warnings& warnings) {
        int& found = required(count, "count");
        found = static_cast<int>(all_devices(warnings).size());
    });
}

bromide_status bromide_describe_device(int index, bromide_device_info* info) {
    return guarded([&] {
        Warnings of_other_backends;
        const std::vector<DeviceInfo> all = all_devices(of_other_backends);
        detail::require_between("devices", "the index", index, 0, static_cast<double>(all.size() - 1));
        write_info(all[index], info);
    });
}

bromide_status bromide_get_host_threads(int* count) {
    return guarded([&] { required(count, "count") = host_threads(); });
}

bromide_status bromide_set_host_threads(int count) {
    return guarded([&] { set_host_threads(count); });
}
