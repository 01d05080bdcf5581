#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

/// The state of a stand-in for libcuda.so.1, with GPUs of capability 8.8 and 9.9. Their memory is the host's,
/// and their kernels do nothing. It aborts on a call that the real driver would not survive, such as one in
/// the child of a fork. Only one thread may use it.
struct FakeCuda {
    static constexpr std::size_t memory_bytes = std::size_t{400} << 20;
    static constexpr std::size_t most_pitch = 1 << 20;

    /// A context's address is its handle, and a stream's handle is the address of its context's.
    struct Context {
        int holds = 0;
        bool busy = false;  ///< Until the whole context is waited for.
    };

    struct Work {
        Context* context;
        void* stream;
    };

    /// A stream that is being captured into a graph, in CUDA's default mode.
    struct Capture {
        void* stream = nullptr;
        bool is_blocking = false;
        int nodes = 0;
        bool is_broken = false;
    };

    Context primary[2];
    Capture capture;
    int capture_mode = 0;  ///< The calling thread's.
    int process = 0;       ///< The one that called cuInit.
    std::vector<Context*> context_stack;
    std::map<const char*, std::size_t> blocks;
    int modules = 0;
    Work last_work{};
    std::string last_ptx;
    int launches = 0;
    int early_launches = 0;
    int compile_error = 0;
    bool shut_down = false;
};

/// Under a plain name, for dlsym.
FakeCuda& fake_cuda() asm("fake_cuda");
