#include <HalideRuntimeOpenCL.h>

#include <array>

#include "checks.h"
#include "devices/gpu_driver.h"
#include "devices/opencl_api.h"
#include "halide_hooks.h"

namespace bromide::detail {

namespace {

const opencl::Api& api() {
    static const opencl::Api loaded;
    return loaded;
}

bool means_no_memory(int status) {
    return status == opencl::error_allocation_failure || status == opencl::error_out_of_host_memory ||
           status == opencl::error_invalid_buffer_size;
}

void check(int status, const char* action, ErrorCode code = ErrorCode::device_failure) {
    if (status != 0) {
        fail(means_no_memory(status) ? ErrorCode::out_of_memory : code, action, "OpenCL error ", status);
    }
}

template <class Value>
Value property_of(void* device, unsigned what) {
    Value value{};
    check(api().device_info(device, what, sizeof value, &value, nullptr), "querying a device",
          ErrorCode::unavailable);
    return value;
}

std::string text_of(void* device, unsigned what) {
    return property_of<std::array<char, 16384>>(device, what).data();
}

bool has_extension(void* device, const char* name) {
    return text_of(device, opencl::device_extensions).find(name) != std::string::npos;
}

DeviceInfo describe(void* device, int index) {
    return {Backend::opencl,
            index,
            text_of(device, opencl::device_name),
            (property_of<uint64_t>(device, opencl::device_type) & opencl::type_gpu) != 0,
            property_of<int>(device, opencl::device_compute_units),
            property_of<uint64_t>(device, opencl::device_global_memory),
            text_of(device, opencl::device_vendor),
            has_extension(device, "cl_nv_device_attribute_query")
                ? nvidia_architecture(property_of<int>(device, opencl::device_nvidia_major),
                                      property_of<int>(device, opencl::device_nvidia_minor))
                : "",
            text_of(device, opencl::device_driver_version),
            static_cast<int>(property_of<std::size_t>(device, opencl::device_work_group_size)),
            property_of<uint64_t>(device, opencl::device_local_memory)};
}

/// OpenCL reports an empty list as an error.
template <class Query>
std::vector<void*> list_handles(const Query& query) {
    unsigned count = 0;
    std::vector<void*> handles(query(0, nullptr, &count) == 0 ? count : 0);
    if (!handles.empty()) {
        check(query(count, handles.data(), nullptr), "listing devices", ErrorCode::unavailable);
    }
    return handles;
}

/// The devices of all platforms.
struct Inventory {
    std::vector<void*> handles;
    std::vector<DeviceInfo> infos;

    Inventory() {
        const std::vector<void*> platforms = list_handles(api().platforms);
        for (void* platform : platforms) {
            const auto query = [&](auto... rest) {
                return api().devices(platform, opencl::type_all, rest...);
            };
            for (void* device : list_handles(query)) {
                infos.push_back(describe(device, static_cast<int>(handles.size())));
                handles.push_back(device);
            }
        }
        if (handles.empty()) {
            throw Error(ErrorCode::unavailable, platforms.empty() ? "no OpenCL platform is registered"
                                                                  : "no OpenCL platform reports a device");
        }
    }
};

const Inventory& inventory() {
    static const auto* found = new Inventory;
    return *found;
}

using Triple = std::array<std::size_t, 3>;

Triple origin_of(const RawView& view) {
    return {view.offset % view.stride_bytes(), view.offset / view.stride_bytes(), 0};
}

class OpenclDriver final : public GpuDriver {
public:
    explicit OpenclDriver(const DeviceInfo& info) : GpuDriver(info) {
        void* device = inventory().handles.at(info.index);
        int status = 0;
        context_ = api().create_context(nullptr, 1, &device, nullptr, nullptr, &status);
        check(status, "creating a context", ErrorCode::unavailable);
        queue_ = api().create_queue(context_, device, 0, &status);
        check(status, "creating a queue", ErrorCode::unavailable);

        // Some drivers print a count of their compiler's warnings.
        build_options_ = "-w";
        // The cap that Halide sets on CUDA. Without it this compiler trades resident threads for registers.
        if (has_extension(device, "cl_nv_compiler_options")) {
            build_options_ = "-w -cl-nv-maxrregcount=64";
        }

        // Halide loads the library without a lock, so it must do that now, while opening holds one.
        CallContext call(*this);
        call.check(halide_device_sync_global(&call, halide_opencl_device_interface()), "starting OpenCL");
    }

    void* context() const override { return context_; }
    void* queue() const override { return queue_; }
    const char* build_options() const override { return build_options_; }

    void zero_new(void* memory, std::size_t bytes) override { check(set_to_zero(memory, bytes), "Image"); }

    std::size_t attach(halide_buffer_t& buffer, void* memory, std::size_t offset) override {
        if (halide_opencl_wrap_cl_mem(nullptr, &buffer, reinterpret_cast<std::uintptr_t>(memory)) != 0) {
            fail(ErrorCode::out_of_memory, "OpenCL", "the host has no room for a buffer's handle");
        }
        return offset;
    }

    void* detach(halide_buffer_t& buffer) noexcept override {
        const std::uintptr_t memory = halide_opencl_get_cl_mem(nullptr, &buffer);
        halide_opencl_detach_cl_mem(nullptr, &buffer);
        return reinterpret_cast<void*>(memory);  // NOLINT(performance-no-int-to-ptr)
    }

    void sync() override { check(api().finish(queue_), "sync"); }

private:
    int set_to_zero(void* memory, std::size_t bytes) {
        const unsigned char zero = 0;
        return api().fill(queue_, memory, &zero, 1, 0, bytes, 0, nullptr, nullptr);
    }

    void* allocate_block(std::size_t bytes) override {
        if (bytes > info().memory_bytes) {
            return nullptr;
        }
        int status = 0;
        void* memory = api().create_buffer(context_, opencl::memory_read_write, bytes, nullptr, &status);
        if (status == 0) {
            // Drivers allocate on first use. Using the buffer now reports a full device here.
            status = set_to_zero(memory, 1);
            if (status != 0) {
                free_block(memory);
            }
        }
        if (means_no_memory(status) || status == opencl::error_out_of_resources) {
            return nullptr;
        }
        check(status, "allocate");
        return memory;
    }

    void free_block(void* memory) noexcept override { api().release_buffer(memory); }

    void transfer(const RawView& from, const RawView& to) override {
        const bool flat = from.dense() && to.dense();
        const Triple size{from.row_bytes(), static_cast<std::size_t>(from.height), 1};
        if (from.device == to.device) {
            check(flat ? api().copy(queue_, from.memory, to.memory, from.offset, to.offset, from.span_bytes(),
                                    0, nullptr, nullptr)
                       : api().copy_rect(queue_, from.memory, to.memory, origin_of(from).data(),
                                         origin_of(to).data(), size.data(), from.stride_bytes(), 0,
                                         to.stride_bytes(), 0, 0, nullptr, nullptr),
                  "copy");
            return;
        }

        const bool upload = from.device.backend() == Backend::host;
        const RawView& here = upload ? to : from;
        const RawView& host = upload ? from : to;
        void* address = host.host_address(0, 0, 0);
        const unsigned blocking = 1;
        check(flat ? (upload ? api().write : api().read)(queue_, here.memory, blocking, here.offset,
                                                         here.span_bytes(), address, 0, nullptr, nullptr)
                   : (upload ? api().write_rect : api().read_rect)(
                         queue_, here.memory, blocking, origin_of(here).data(), Triple{}.data(), size.data(),
                         here.stride_bytes(), 0, host.stride_bytes(), 0, address, 0, nullptr, nullptr),
              "copy");
    }

    void* context_ = nullptr;
    void* queue_ = nullptr;
    const char* build_options_;
};

}  // namespace

const std::vector<DeviceInfo>& list_opencl_devices() {
    return inventory().infos;
}

std::unique_ptr<Driver> open_opencl(const DeviceInfo& info) {
    return std::make_unique<OpenclDriver>(info);
}

}  // namespace bromide::detail
