#include <bromide/cuda.h>

#include "checks.h"
#include "devices/cuda_api.h"
#include "devices/early_launch.h"
#include "devices/gpu_driver.h"
#include "devices/packed_kernels.h"
#include "helpers/ptx_helpers.h"

namespace bromide::detail {

namespace {

const cuda::Api& api() {
    static const cuda::Api loaded;
    return loaded;
}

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

// NOLINTBEGIN(bugprone-exception-escape): api() can throw only before any of these objects exists.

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

/// While any stream is being captured into a graph, CUDA by default refuses calls that allocate, free, load
/// or wait, on all threads, and ends the capture too. Bromide's are no part of any graph, so this allows
/// them.
class OutsideCapture {
public:
    OutsideCapture() { api().exchange_capture_mode(&mode_); }
    OutsideCapture(const OutsideCapture&) = delete;
    OutsideCapture& operator=(const OutsideCapture&) = delete;
    ~OutsideCapture() { api().exchange_capture_mode(&mode_); }

private:
    int mode_ = cuda::capture_mode_relaxed;
};

bool is_default_stream(void* stream) {
    return reinterpret_cast<std::uintptr_t>(stream) <= cuda::stream_legacy;
}

/// The default stream cannot be captured. But it waits for each stream that is not cudaStreamNonBlocking, so
/// using it would end the capture of such a stream.
void require_usable(void* stream, const char* op) {
    int capturing = 0;
    if (is_default_stream(stream) &&
        api().is_capturing(stream, &capturing) == cuda::error_would_join_capture) {
        fail(ErrorCode::unavailable, op,
             "the default stream cannot be used while a blocking stream is being captured into a graph; ",
             "adopt that stream, or create it with cudaStreamNonBlocking");
    }
}

bool is_captured(void* stream) {
    int capturing = 0;
    return !is_default_stream(stream) && api().is_capturing(stream, &capturing) == 0 && capturing != 0;
}

void require_not_captured(void* stream, const char* op, const char* action) {
    require_usable(stream, op);
    if (is_captured(stream)) {
        fail(ErrorCode::unavailable, op, "the stream is being captured into a graph, which cannot ", action);
    }
}

void* address_of(const RawView& view) {
    return static_cast<std::byte*>(view.memory) + view.offset;
}

cuda::Copy2d::Side side_of(const RawView& view) {
    const int type = view.device.backend() == Backend::host ? cuda::memory_host : cuda::memory_device;
    return {0, 0, type, address_of(view), address_of(view), nullptr, view.stride_bytes()};
}

class CudaProgram final : public Program {
public:
    CudaProgram(void* context, std::string ptx, int capability) : context_(context) {
        if (capability >= cuda::early_launch_capability) {
            launch_early_ = api().library["cuLaunchKernelEx"];
            ptx = cuda::for_early_launch(std::move(ptx));
        }
        const CurrentContext current(context_);
        const OutsideCapture outside;
        const std::uintptr_t registers = nvidia_most_registers;
        check(api().load_module(&module_, ptx.c_str(), 1, &cuda::jit_most_registers, &registers),
              "compiling kernels");
    }

    ~CudaProgram() override {
        const CurrentContext current(context_);
        api().sync_context();
        api().unload_module(module_);
    }

    void launch(const Launch& launch, void* stream) override {
        const CurrentContext current(context_);
        require_usable(stream, "launching a kernel");
        void* kernel = kernels_.get(launch.kernel, [&] {
            const OutsideCapture outside;
            void* found = nullptr;
            check(api().find_kernel(&found, module_, launch.kernel), "loading a kernel");
            return found;
        });
        // Enough for the 4 KiB of arguments that CUDA allows.
        std::array<void*, 1024> arguments;
        for (int i = 0; launch.sizes[i] != 0; ++i) {
            arguments.at(i) = launch.argument(i);
        }
        check(start(kernel, launch, stream, arguments.data()), "launching a kernel");
    }

private:
    int start(void* kernel, const Launch& launch, void* stream, void** arguments) const {
        const auto& [blocks, threads] = std::tie(launch.blocks, launch.threads);
        if (launch_early_ != nullptr) {
            cuda::LaunchAttribute early{cuda::launch_early, {1}};
            const cuda::LaunchConfig config{blocks, threads, launch.shared_bytes, stream, &early, 1};
            return launch_early_(&config, kernel, arguments, nullptr);
        }
        return api().launch(kernel, blocks[0], blocks[1], blocks[2], threads[0], threads[1], threads[2],
                            launch.shared_bytes, stream, arguments, nullptr);
    }

    void* context_;
    cuda::LaunchWithAttributes* launch_early_ = nullptr;
    void* module_ = nullptr;
    OnDemand<void*> kernels_;
};

/// A hold on a device's primary context.
class PrimaryContext {
public:
    explicit PrimaryContext(const DeviceInfo& info) : device_(device_at(info.index)) {
        if (attribute_of(device_, cuda::attribute_capability_major) < least_capability) {
            fail(ErrorCode::unavailable, info.name, "its compute capability is below ", least_capability,
                 ".0; use opencl");
        }
        check_setup(api().retain_primary_context(&handle_, device_));
    }
    PrimaryContext(const PrimaryContext&) = delete;
    PrimaryContext& operator=(const PrimaryContext&) = delete;
    ~PrimaryContext() { api().release_primary_context(device_); }

    void* handle() const { return handle_; }

private:
    int device_;
    void* handle_ = nullptr;
};

/// Works on one stream of a primary context, whose streams all share their programs.
class CudaDriver final : public GpuDriver {
public:
    CudaDriver(const DeviceInfo& info, void* context, Programs& programs, void* stream)
        : GpuDriver(info),
          context_(context),
          programs_(programs),
          stream_(stream),
          cache_bytes_(attribute_of(device_at(info.index), cuda::attribute_l2_bytes)) {}

    ~CudaDriver() override { free_all(); }

    static CudaDriver& of(const Device& device, std::string_view op) {
        require_backend(op, device, Backend::cuda);
        require_not_inherited(op, Backend::cuda);
        return static_cast<CudaDriver&>(Driver::of(device));
    }

    std::unique_ptr<GpuDriver> on_stream(void* stream) const {
        constexpr const char* op = "adopt_cuda_stream";
        if (reinterpret_cast<std::uintptr_t>(stream) == cuda::stream_per_thread) {
            fail(ErrorCode::invalid_argument, op, "cudaStreamPerThread is not one stream; create one");
        }
        const CurrentContext current(context_);
        // Some drivers do not answer during a capture. A stream of another context then fails at its first
        // op.
        void* context = context_;
        if (!is_captured(stream)) {
            check(api().stream_context(stream, &context), op, ErrorCode::invalid_argument);
        }
        if (context != context_) {
            fail(ErrorCode::device_mismatch, op, "the stream is not in the primary context of ", info().id());
        }
        return std::make_unique<CudaDriver>(info(), context_, programs_, stream);
    }

    bool can_address(const void* byte) const {
        const CurrentContext current(context_);
        void* on_device = nullptr;
        return api().pointer_attribute(&on_device, cuda::pointer_device_address, byte) == 0 &&
               on_device == byte;
    }

    void run(Program& program, const Launch& launch) override { program.launch(launch, stream_); }

    int processor_cache_bytes() const override { return cache_bytes_; }

    void zero_new(void* memory, std::size_t bytes) override {
        const CurrentContext current(context_);
        require_not_captured(stream_, "Image", "clear a new Image");
        check(api().set_bytes(memory, 0, bytes, stream_), "Image");
    }

private:
    Program& find_or_compile(const char* source) override {
        return *programs_.get(source, [&] {
            const int capability = attribute_of(device_at(info().index), cuda::attribute_capability_major);
            return std::make_unique<CudaProgram>(context_, cuda::with_helpers(unpack_kernels(source)),
                                                 capability);
        });
    }

    std::uint64_t compilations() const override { return programs_.made(); }

    void wait_for_queue() override {
        const CurrentContext current(context_);
        require_not_captured(stream_, "sync", "be waited for");
        const OutsideCapture outside;
        check(api().sync_stream(stream_), "sync");
    }

    void require_queue_runs_once() override {
        if (!is_default_stream(stream_)) {
            const CurrentContext current(context_);
            require_not_captured(
                stream_, "allocate",
                "keep a new Image or an op's scratch memory; capture only ops that need neither");
        }
    }

    void* allocate_from_driver(std::size_t bytes) override {
        const CurrentContext current(context_);
        const OutsideCapture outside;
        void* memory = nullptr;
        const int status = api().allocate(&memory, bytes);
        if (status == cuda::error_out_of_memory) {
            return nullptr;
        }
        check(status, "allocate");
        return memory;
    }

    /// cuMemFree itself waits for the work that is queued in the context. Bromide cannot do that first:
    /// waiting for the context would end any capture in it, and the stream's owner may have destroyed the
    /// stream.
    void free_to_driver(void* memory) noexcept override {
        const CurrentContext current(context_);
        const OutsideCapture outside;
        api().free(memory);
    }

    /// On the default stream, the calls wait no longer than the kind of host memory needs.
    int start_copy(const RawView& from, const RawView& to) const {
        if (from.dense() && to.dense()) {
            return stream_ == nullptr
                       ? api().copy(address_of(to), address_of(from), from.span_bytes())
                       : api().queue_copy(address_of(to), address_of(from), from.span_bytes(), stream_);
        }
        const cuda::Copy2d rows{side_of(from), side_of(to), from.row_bytes(),
                                static_cast<std::size_t>(from.height)};
        return stream_ == nullptr ? api().copy_2d(&rows) : api().queue_copy_2d(&rows, stream_);
    }

    void transfer(const RawView& from, const RawView& to) override {
        const CurrentContext current(context_);
        if (from.device != to.device) {
            require_not_captured(stream_, "copy", "copy to or from the host");
        } else {
            require_usable(stream_, "copy");
        }
        const OutsideCapture outside;
        const int status = start_copy(from, to);
        // A pitch has a maximum, and a queued copy within the GPU may refuse any but cuMemAllocPitch's.
        if (status == cuda::error_invalid_value && from.height > 1) {
            transfer_by_rows(from, to);
            return;
        }
        check(status, "copy");
        if (stream_ != nullptr && from.device != to.device) {
            check(api().sync_stream(stream_), "copy");
        }
    }

    void* context_;
    Programs& programs_;
    void* stream_;
    int cache_bytes_;
};

// NOLINTEND(bugprone-exception-escape)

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
            "NVIDIA",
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
    static const auto& devices = make_lasting<std::vector<DeviceInfo>>(find_devices());
    return devices;
}

Driver& open_cuda(const DeviceInfo& info) {
    void* context = make_lasting_on<PrimaryContext>(Backend::cuda, info).handle();
    auto& programs = make_lasting_on<Programs>(Backend::cuda);
    return make_lasting_on<CudaDriver>(Backend::cuda, info, context, programs, nullptr);
}

RawView borrow_cuda(const Device& device, RawView shape, std::size_t alignment) {
    constexpr std::string_view op = "cuda_view";
    const CudaDriver& driver = CudaDriver::of(device, op);
    auto* first = static_cast<std::byte*>(shape.memory);
    const auto address = reinterpret_cast<std::uintptr_t>(first);
    require_multiple(op, "the address", address, alignment);
    // A kernel that touched such memory would end the context for the caller too.
    if (!shape.empty() &&
        !(driver.can_address(first) && driver.can_address(first + shape.span_bytes() - 1))) {
        fail(ErrorCode::invalid_argument, op, "the ", shape.span_bytes(), " bytes at ", shape.memory,
             " are not memory that ", device.info().id(), " can address");
    }
    // Ops judge alignment by the offset, as if `memory` were an allocation from the driver.
    shape.device = device;
    shape.offset = address % 256;
    shape.memory = first - shape.offset;
    return shape;
}

void* cuda_address(const RawView& view) {
    require_backend("cuda_address", view.device, Backend::cuda);
    return address_of(view);
}

}  // namespace bromide::detail

bromide::AdoptedDevice bromide::adopt_cuda_stream(const Device& cuda, CUstream_st* stream) {
    return detail::GpuDriver::hand_over(detail::CudaDriver::of(cuda, "adopt_cuda_stream").on_stream(stream));
}
