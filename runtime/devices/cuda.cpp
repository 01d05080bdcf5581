#include <HalideRuntimeCuda.h>

#include "checks.h"
#include "devices/cuda_api.h"
#include "devices/gpu_driver.h"

namespace bromide::detail {

const cuda::Api& cuda::api() {
    static const Api loaded;
    return loaded;
}

namespace {

using cuda::api;

/// The generators' PTX is for this capability and later ones.
constexpr int least_capability = 7;

void check(int status, const char* action, ErrorCode code = ErrorCode::device_failure) {
    if (status != 0) {
        const char* text = nullptr;
        api().error_string(status, &text);
        fail(status == cuda::error_out_of_memory ? ErrorCode::out_of_memory : code, action,
             text != nullptr ? text : "failed", " (CUDA error ", status, ")");
    }
}

void check_setup(int status) {
    check(status, "starting the driver", ErrorCode::unavailable);
}

int device_at(int index) {
    int device = 0;
    check_setup(api().device_at(&device, index));
    return device;
}

int attribute_of(int device, int attribute) {
    int value = 0;
    check_setup(api().device_attribute(&value, attribute, device));
    return value;
}

/// Makes a context current, and then puts the caller's back.
class CurrentContext {
public:
    explicit CurrentContext(void* context) : pushed_(api().push_context(context) == 0) {}
    CurrentContext(const CurrentContext&) = delete;
    CurrentContext& operator=(const CurrentContext&) = delete;
    ~CurrentContext() {
        void* popped = nullptr;
        if (pushed_) {
            api().pop_context(&popped);
        }
    }

private:
    bool pushed_;
};

void* address_of(const RawView& view) {
    return static_cast<std::byte*>(view.memory) + view.offset;
}

cuda::Copy2d::Side side_of(const RawView& view) {
    const int type = view.device.backend() == Backend::host ? cuda::memory_host : cuda::memory_device;
    return {0, 0, type, address_of(view), address_of(view), nullptr, view.stride_bytes()};
}

/// Works in the device's primary context, on its default stream.
class CudaDriver final : public GpuDriver {
public:
    explicit CudaDriver(const DeviceInfo& info) : GpuDriver(info) {
        const int device = device_at(info.index);
        if (attribute_of(device, cuda::attribute_capability_major) < least_capability) {
            fail(ErrorCode::unavailable, info.name, "its compute capability is below ", least_capability,
                 ".0; use opencl");
        }
        check_setup(api().retain_primary_context(&context_, device));
    }

    void* context() const override { return context_; }

    void zero_new(void* memory, std::size_t bytes) override {
        const CurrentContext current(context_);
        check(api().set_bytes(memory, 0, bytes), "Image");
    }

    std::size_t attach(halide_buffer_t& buffer, void* memory, std::size_t offset) override {
        halide_cuda_wrap_device_ptr(nullptr, &buffer, reinterpret_cast<std::uintptr_t>(memory) + offset);
        return 0;
    }

    void* detach(halide_buffer_t& buffer) noexcept override {
        void* memory = reinterpret_cast<void*>(buffer.device);  // NOLINT(performance-no-int-to-ptr)
        halide_cuda_detach_device_ptr(nullptr, &buffer);
        return memory;
    }

    void sync() override {
        const CurrentContext current(context_);
        check(api().sync_stream(nullptr), "sync");
    }

private:
    void* allocate_block(std::size_t bytes) override {
        const CurrentContext current(context_);
        void* memory = nullptr;
        const int status = api().allocate(&memory, bytes);
        if (status == cuda::error_out_of_memory) {
            return nullptr;
        }
        check(status, "allocate");
        return memory;
    }

    void free_block(void* memory) noexcept override {
        const CurrentContext current(context_);
        api().free(memory);
    }

    void transfer(const RawView& from, const RawView& to) override {
        const CurrentContext current(context_);
        if (from.dense() && to.dense()) {
            check(api().copy(address_of(to), address_of(from), from.span_bytes()), "copy");
        } else {
            const cuda::Copy2d rows{side_of(from), side_of(to), from.row_bytes(),
                                    static_cast<std::size_t>(from.height)};
            check(api().copy_2d(&rows), "copy");
        }
    }

    void* context_ = nullptr;
};

DeviceInfo describe(int index) {
    const int device = device_at(index);
    char name[256] = {};
    std::size_t bytes = 0;
    int version = 0;
    check_setup(api().device_name(name, sizeof name - 1, device));
    check_setup(api().device_memory(&bytes, device));
    check_setup(api().driver_version(&version));
    return {Backend::cuda,
            index,
            name,
            true,
            attribute_of(device, cuda::attribute_multiprocessors),
            bytes,
            "NVIDIA Corporation",
            nvidia_architecture(attribute_of(device, cuda::attribute_capability_major),
                                attribute_of(device, cuda::attribute_capability_minor)),
            "CUDA " + std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10),
            attribute_of(device, cuda::attribute_block_threads),
            static_cast<std::size_t>(attribute_of(device, cuda::attribute_block_shared_bytes))};
}

std::vector<DeviceInfo> find_devices() {
    int count = 0;
    check_setup(api().init(0));
    check_setup(api().device_count(&count));
    if (count == 0) {
        throw Error(ErrorCode::unavailable, "the driver reports no device");
    }
    std::vector<DeviceInfo> devices;
    devices.reserve(count);
    for (int index = 0; index < count; ++index) {
        devices.push_back(describe(index));
    }
    return devices;
}

}  // namespace

const std::vector<DeviceInfo>& list_cuda_devices() {
    static const auto* devices = new std::vector<DeviceInfo>(find_devices());
    return *devices;
}

std::unique_ptr<Driver> open_cuda(const DeviceInfo& info) {
    return std::make_unique<CudaDriver>(info);
}

}  // namespace bromide::detail
