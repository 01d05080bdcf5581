// It loads the driver itself, so it needs no toolkit. With the argument `copies` it keeps to the default
// stream and launches no kernel, which is all that the stand-in driver can do.

#include <dlfcn.h>

#include "borrowed_memory.h"

static struct {
    int (*retain_context)(void** context, int device);
    int (*release_context)(int device);
    int (*push_context)(void* context);
    int (*pop_context)(void** context);
    int (*allocate)(void** address, size_t bytes);
    int (*release)(void* address);
    int (*copy)(void* to, const void* from, size_t bytes, struct CUstream_st* stream);
    int (*wait)(struct CUstream_st* stream);
    int (*create_stream)(struct CUstream_st** stream, unsigned flags);
    int (*destroy_stream)(struct CUstream_st* stream);
} cuda;

static void *driver, *memory;
static struct CUstream_st* stream;

static void load(void* function, const char* name) {
    void* address = dlsym(driver, name);
    CHECK(address != NULL);
    memcpy(function, &address, sizeof address);
}

static void upload(const void* bytes) {
    CHECK(cuda.copy(memory, bytes, BLOCK_BYTES, stream) == 0);
}

static void download(void* bytes) {
    CHECK(cuda.copy(bytes, memory, BLOCK_BYTES, stream) == 0 && cuda.wait(stream) == 0);
}

int main(int argc, char** argv) {
    const int has_kernels = argc < 2 || strcmp(argv[1], "copies") != 0;
    bromide_device *gpu, *adopted;
    if (bromide_device_open("cuda:0", &gpu) == BROMIDE_UNAVAILABLE) {
        return skipped(bromide_last_error());
    }
    driver = dlopen("libcuda.so.1", RTLD_NOW);
    CHECK(gpu != NULL && driver != NULL);
    load(&cuda.retain_context, "cuDevicePrimaryCtxRetain");
    load(&cuda.release_context, "cuDevicePrimaryCtxRelease_v2");
    load(&cuda.push_context, "cuCtxPushCurrent_v2");
    load(&cuda.pop_context, "cuCtxPopCurrent_v2");
    load(&cuda.allocate, "cuMemAlloc_v2");
    load(&cuda.release, "cuMemFree_v2");
    load(&cuda.copy, "cuMemcpyAsync");
    load(&cuda.wait, "cuStreamSynchronize");

    void* context;
    CHECK(cuda.retain_context(&context, 0) == 0 && cuda.push_context(context) == 0);
    CHECK(cuda.allocate(&memory, BLOCK_BYTES) == 0);
    if (has_kernels) {
        // This stream does not wait for the default one, so work that went there would be out of order.
        const unsigned non_blocking = 1;
        load(&cuda.create_stream, "cuStreamCreate");
        load(&cuda.destroy_stream, "cuStreamDestroy_v2");
        CHECK(cuda.create_stream(&stream, non_blocking) == 0);
    }

    bromide_device_info info = bromide_empty_device_info();
    OK(bromide_device_adopt_cuda_stream(gpu, stream, &adopted));
    OK(bromide_device_get_info(adopted, &info));
    CHECK(info.backend == BROMIDE_BACKEND_CUDA && info.is_gpu && strcmp(info.id, "cuda:0") == 0);
    bromide_device_free(gpu);

    const Block block = {adopted, memory, upload, download};
    test_copies(&block);
    if (has_kernels) {
        test_kernels(&block);
    }
    bromide_device_free(adopted);

    CHECK(!has_kernels || cuda.destroy_stream(stream) == 0);
    CHECK(cuda.release(memory) == 0 && cuda.pop_context(&context) == 0 && cuda.release_context(0) == 0);
    return passed();
}
