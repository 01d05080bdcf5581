#include <bromide/opencl.h>

#include <array>

#include "checks.h"
#include "devices/gpu_driver.h"
#include "devices/opencl_api.h"

namespace bromide::detail {

namespace {

using opencl::api;
using opencl::check;
using opencl::Handle;

using Triple = std::array<std::size_t, 3>;

Triple origin_of(const RawView& view) {
    return {view.offset % view.stride_bytes(), view.offset / view.stride_bytes(), 0};
}

Triple size_of(const RawView& view) {
    return {view.row_bytes(), static_cast<std::size_t>(view.height), 1};
}

class OpenclDriver final : public GpuDriver {
public:
    OpenclDriver(const DeviceInfo& info, Handle context, Handle queue, bool waits)
        : GpuDriver(info), context_(std::move(context)), queue_(std::move(queue)), waits_(waits) {}

    ~OpenclDriver() override {
        api().finish(queue());
        free_all();
    }

    void* context() const { return context_.get(); }
    void* queue() const { return queue_.get(); }

    void run(Program& program, const Launch& launch) override {
        program.launch(launch, queue());
        if (waits_) {
            sync();
        }
    }

    void zero_new(void* memory, std::size_t bytes) override { check(set_to_zero(memory, bytes), "Image"); }

private:
    Program& find_or_compile(const char* source) override {
        return *programs_.get(source, [&] {
            return opencl::compile(context(), opencl::handle_of(info()), source, compilations_);
        });
    }

    std::uint64_t compilations() const override { return compilations_; }

    void wait_for_queue() override { check(api().finish(queue()), "sync"); }

    int set_to_zero(void* memory, std::size_t bytes) {
        const unsigned char zero = 0;
        return api().fill(queue(), memory, &zero, 1, 0, bytes, 0, nullptr, nullptr);
    }

    void* allocate_from_driver(std::size_t bytes) override {
        if (bytes > info().memory_bytes) {
            return nullptr;
        }
        int status = 0;
        void* memory = api().create_buffer(context(), opencl::memory_read_write, bytes, nullptr, &status);
        if (status == 0) {
            // Drivers allocate on first use. Using the buffer now reports a full device here.
            status = set_to_zero(memory, 1);
            if (status != 0) {
                free_to_driver(memory);
            }
        }
        if (opencl::means_no_memory(status) || status == opencl::error_out_of_resources) {
            return nullptr;
        }
        check(status, "allocate");
        return memory;
    }

    void free_to_driver(void* memory) noexcept override { api().release_buffer(memory); }

    void transfer(const RawView& from, const RawView& to) override {
        if (from.device != to.device) {
            exchange_with_host(from, to);
        } else if (from.dense() && to.dense()) {
            check(api().copy(queue(), from.memory, to.memory, from.offset, to.offset, from.span_bytes(), 0,
                             nullptr, nullptr),
                  "copy");
        } else if (!try_rectangle(from, to)) {
            transfer_by_rows(from, to);
        }
    }

    /// Within one buffer OpenCL needs equal strides, and its test for overlap refuses some views that are
    /// apart.
    bool try_rectangle(const RawView& from, const RawView& to) {
        if (from.memory == to.memory && from.stride_bytes() != to.stride_bytes()) {
            return false;
        }
        const int status = api().copy_rect(queue(), from.memory, to.memory, origin_of(from).data(),
                                           origin_of(to).data(), size_of(from).data(), from.stride_bytes(), 0,
                                           to.stride_bytes(), 0, 0, nullptr, nullptr);
        if (status != opencl::error_copy_overlap) {
            check(status, "copy");
        }
        return status == 0;
    }

    void exchange_with_host(const RawView& from, const RawView& to) {
        const bool flat = from.dense() && to.dense();
        const bool upload = from.device.backend() == Backend::host;
        const RawView& here = upload ? to : from;
        const RawView& host = upload ? from : to;
        void* address = host.host_address(0, 0, 0);
        const unsigned blocking = 1;
        check(flat ? (upload ? api().write : api().read)(queue(), here.memory, blocking, here.offset,
                                                         here.span_bytes(), address, 0, nullptr, nullptr)
                   : (upload ? api().write_rect : api().read_rect)(
                         queue(), here.memory, blocking, origin_of(here).data(), Triple{}.data(),
                         size_of(here).data(), here.stride_bytes(), 0, host.stride_bytes(), 0, address, 0,
                         nullptr, nullptr),
              "copy");
    }

    Handle context_;
    Handle queue_;
    bool waits_;  // for each kernel
    std::atomic<std::uint64_t> compilations_{0};
    Programs programs_;
};

}  // namespace

Driver& open_opencl(const DeviceInfo& info) {
    void* device = opencl::handle_of(info);
    // Without the platform, the choice of it is left to the loader.
    const std::array<intptr_t, 3> properties{
        opencl::context_platform, opencl::device_property<intptr_t>(device, opencl::device_platform), 0};
    int status = 0;
    Handle context(api().create_context(properties.data(), 1, &device, nullptr, nullptr, &status),
                   api().release_context);
    check(status, "creating a context", ErrorCode::unavailable);
    Handle queue(api().create_queue(context.get(), device, 0, &status), api().release_queue);
    check(status, "creating a queue", ErrorCode::unavailable);
    // PoCL finishes compiling a kernel in the background, and aborts if the process ends meanwhile.
    const bool waits = !info.is_gpu;
    return make_lasting_on<OpenclDriver>(Backend::opencl, info, std::move(context), std::move(queue), waits);
}

RawView borrow_opencl(const Device& device, RawView shape, std::size_t offset_bytes, std::size_t alignment,
                      bool writable) {
    constexpr const char* op = "opencl_view";
    require_backend(op, device, Backend::opencl);
    require_not_inherited(op, Backend::opencl);
    require_multiple(op, "the offset", offset_bytes, alignment);
    shape.device = device;
    shape.offset = offset_bytes;
    if (shape.empty()) {
        return shape;
    }
    const auto property = [&](auto type, unsigned what) {
        return opencl::property_of<decltype(type)>(api().memory_info, shape.memory, what, op,
                                                   ErrorCode::invalid_argument);
    };
    if (property(unsigned{}, opencl::memory_type) != opencl::memory_type_buffer) {
        fail(ErrorCode::invalid_argument, op, "the cl_mem is an image, not a buffer");
    }
    if (property(shape.memory, opencl::memory_context) !=
        static_cast<OpenclDriver&>(Driver::of(device)).context()) {
        fail(ErrorCode::device_mismatch, op, "the buffer is in another context; adopt a queue of that one");
    }
    const uint64_t flags = property(uint64_t{}, opencl::memory_flags);
    if (writable && (flags & opencl::memory_read_only) != 0) {
        fail(ErrorCode::invalid_argument, op, "the buffer is CL_MEM_READ_ONLY, so its view must be of const");
    }
    const std::size_t size = property(std::size_t{}, opencl::memory_size);
    if (offset_bytes > size || shape.span_bytes() > size - offset_bytes) {
        fail(ErrorCode::invalid_argument, op, shape.span_bytes(), " bytes from offset ", offset_bytes,
             " do not fit a buffer of ", size);
    }
    shape.kernels_cannot_read = (flags & opencl::memory_write_only) != 0;
    shape.ends_inside_word = offset_bytes + shape.span_bytes() > size / 8 * 8;
    return shape;
}

OpenclPlace opencl_place(const RawView& view) {
    require_backend("opencl_place", view.device, Backend::opencl);
    return {static_cast<_cl_mem*>(view.memory), view.offset};
}

}  // namespace bromide::detail

bromide::AdoptedDevice bromide::adopt_opencl_queue(_cl_command_queue* queue) {
    using namespace detail;
    constexpr const char* op = "adopt_opencl_queue";
    const std::vector<DeviceInfo>& devices = list_devices(Backend::opencl);
    const auto property = [&](auto type, unsigned what) {
        return opencl::property_of<decltype(type)>(api().queue_info, queue, what, op,
                                                   ErrorCode::invalid_argument);
    };
    if ((property(uint64_t{}, opencl::queue_properties) & opencl::queue_out_of_order) != 0) {
        fail(ErrorCode::invalid_argument, op, "the queue is out of order, and Bromide needs an in-order one");
    }
    void* context = property(static_cast<void*>(nullptr), opencl::queue_context);
    void* device = property(static_cast<void*>(nullptr), opencl::queue_device);
    for (const DeviceInfo& info : devices) {
        if (opencl::handle_of(info) == device) {
            api().retain_context(context);
            api().retain_queue(queue);
            return GpuDriver::hand_over(std::make_unique<OpenclDriver>(
                info, Handle(context, api().release_context), Handle(queue, api().release_queue), false));
        }
    }
    fail(ErrorCode::invalid_argument, op,
         "the queue is on a sub-device, or on a device that is older than OpenCL 1.2 or has no compiler");
}
