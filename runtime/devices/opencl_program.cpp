#include <algorithm>
#include <map>

#include "checks.h"
#include "devices/gpu_driver.h"
#include "devices/opencl_aliases.h"
#include "devices/opencl_api.h"
#include "devices/packed_kernels.h"

namespace bromide::detail::opencl {

namespace {

std::string build_options(void* device) {
    // Halide's OpenCL C reads the two macros. Without -w some drivers print a count of warnings.
    std::string options = "-w -D MAX_CONSTANT_BUFFER_SIZE=" +
                          std::to_string(device_property<uint64_t>(device, device_constant_bytes)) +
                          " -D MAX_CONSTANT_ARGS=" +
                          std::to_string(device_property<unsigned>(device, device_constant_arguments));
    if (has_extension(device, "cl_nv_compiler_options")) {
        options += " -cl-nv-maxrregcount=" + std::to_string(nvidia_most_registers);
    }
    return options;
}

std::string build_log(void* program, void* device) {
    std::size_t size = 0;
    api().build_info(program, device, program_build_log, 0, nullptr, &size);
    std::string log(size, '\0');
    api().build_info(program, device, program_build_log, size, log.data(), nullptr);
    std::replace(log.begin(), log.end(), '\n', ' ');
    return log.c_str();
}

/// One build of a source text, and the kernel objects made from it.
class Build {
public:
    Build(void* context, void* device, const char* source) {
        int status = 0;
        program_.reset(api().create_program(context, 1, &source, nullptr, &status));
        check(status, "compiling kernels");
        status = api().build(program_.get(), 1, &device, build_options(device).c_str(), nullptr, nullptr);
        if (status == error_build_failure) {
            fail(ErrorCode::device_failure, "compiling kernels", build_log(program_.get(), device));
        }
        check(status, "compiling kernels");
    }

    void* kernel_named(const char* name) {
        auto found = kernels_.find(name);
        if (found == kernels_.end()) {
            int status = 0;
            Handle kernel(api().create_kernel(program_.get(), name, &status), api().release_kernel);
            check(status, "loading a kernel");
            found = kernels_.emplace(name, std::move(kernel)).first;
        }
        return found->second.get();
    }

private:
    Handle program_{nullptr, api().release_program};
    std::unordered_map<const char*, Handle> kernels_;
};

class OpenclProgram final : public Program {
public:
    OpenclProgram(void* context, void* device, const char* source, std::atomic<std::uint64_t>& compilations)
        : context_(context), device_(device), source_(unpack_kernels(source)), compilations_(compilations) {
        build_for({});
    }

    void launch(const Launch& launch, void* queue) override {
        // A kernel object holds its arguments until it is queued.
        const std::lock_guard lock(mutex_);
        const KernelBuffers& buffers =
            buffers_.try_emplace(launch.kernel, source_, launch.kernel).first->second;
        void* kernel = build_for(buffers.aliased_in(launch)).kernel_named(launch.kernel);
        int count = 0;
        for (; launch.sizes[count] != 0; ++count) {
            check(api().set_argument(kernel, count, launch.sizes[count], launch.argument(count)),
                  "launching a kernel");
        }
        // Every kernel ends with its shared memory, which may not be empty.
        check(api().set_argument(kernel, count, std::max(launch.shared_bytes, 1), nullptr),
              "launching a kernel");

        std::array<std::size_t, 3> all{}, group{};
        for (int axis = 0; axis < 3; ++axis) {
            group[axis] = launch.threads[axis];
            all[axis] = group[axis] * launch.blocks[axis];
        }
        const int status =
            api().launch(queue, kernel, 3, nullptr, all.data(), group.data(), 0, nullptr, nullptr);
        if (status == error_invalid_work_group_size || status == error_out_of_resources) {
            require_group_size(kernel, launch.group_size());
        }
        check(status, "launching a kernel");
    }

private:
    /// Only to explain a failure: NVIDIA's driver reports 256 for kernels that run well with more.
    void require_group_size(void* kernel, std::size_t threads) const {
        std::size_t most = threads;
        api().kernel_info(kernel, device_, kernel_work_group_size, sizeof most, &most, nullptr);
        if (threads > most) {
            fail(ErrorCode::unavailable, "a kernel", "needs work groups of ", threads,
                 " threads, and the driver allows it ", most, "; try BROMIDE_PROFILE=compact");
        }
    }

    /// The build in which these buffers are not `restrict`.
    Build& build_for(const std::vector<std::string_view>& aliased) {
        auto found = builds_.find(aliased);
        if (found == builds_.end()) {
            const std::string source = without_restrict(source_, aliased);
            found = builds_.try_emplace(aliased, context_, device_, source.c_str()).first;
            ++compilations_;
        }
        return found->second;
    }

    void* context_;
    void* device_;
    std::string source_;
    std::atomic<std::uint64_t>& compilations_;
    std::mutex mutex_;
    std::unordered_map<const char*, KernelBuffers> buffers_;
    std::map<std::vector<std::string_view>, Build> builds_;
};

}  // namespace

std::unique_ptr<Program> compile(void* context, void* device, const char* source,
                                 std::atomic<std::uint64_t>& compilations) {
    return std::make_unique<OpenclProgram>(context, device, source, compilations);
}

}  // namespace bromide::detail::opencl
