#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "borrowed_memory.h"

static cl_command_queue queue;
static cl_mem memory;

static void upload(const void* bytes) {
    CHECK(clEnqueueWriteBuffer(queue, memory, CL_FALSE, 0, BLOCK_BYTES, bytes, 0, NULL, NULL) == CL_SUCCESS);
}

static void download(void* bytes) {
    CHECK(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, BLOCK_BYTES, bytes, 0, NULL, NULL) == CL_SUCCESS);
}

static cl_device_id first_device(void) {
    cl_platform_id platforms[8];
    cl_uint count = 0;
    cl_device_id device = NULL;
    clGetPlatformIDs(8, platforms, &count);
    for (cl_uint i = 0; i < count && i < 8 && device == NULL; ++i) {
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    }
    return device;
}

static void refusals(cl_context context, const bromide_device* adopted, const bromide_device* opened) {
    cl_mem read_only = clCreateBuffer(context, CL_MEM_READ_ONLY, sizeof(Picture), NULL, NULL);
    Picture picture = {0};
    bromide_pixels pixels = bromide_pixels_of(read_only, WIDTH, HEIGHT, BROMIDE_UINT8, BROMIDE_RGB);
    const bromide_pixels host = rgb(&picture);
    pixels.device = adopted;
    OK(bromide_convert(&pixels, &host));
    REFUSED(bromide_convert(&host, &pixels), BROMIDE_INVALID_ARGUMENT, "CL_MEM_READ_ONLY");
    pixels.device = opened;
    REFUSED(bromide_convert(&pixels, &host), BROMIDE_DEVICE_MISMATCH, "another context");
    clReleaseMemObject(read_only);
}

static void free_before_its_handles(bromide_device* device) {
    const float nodes[8 * 3] = {0, 0, 0, 1};
    bromide_pixels pixels = rgb(NULL);
    bromide_buffer* buffer;
    bromide_grader* grader;
    bromide_look* look;
    pixels.device = device;
    OK(bromide_buffer_new(&pixels, &buffer));
    OK(bromide_grader_new(NULL, device, &grader));
    OK(bromide_look_from_table(2, nodes, &look));
    OK(bromide_grader_apply(grader, look, &pixels, &pixels, NULL, NULL));
    bromide_device_free(device);
    bromide_buffer_free(buffer);
    bromide_grader_free(grader);
    bromide_look_free(look);
}

int main(void) {
    bromide_device *opened, *adopted;
    if (bromide_device_open("opencl", &opened) == BROMIDE_UNAVAILABLE) {
        return skipped(bromide_last_error());
    }
    cl_device_id id = first_device();
    cl_context context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, id, 0, NULL);
    memory = clCreateBuffer(context, CL_MEM_READ_WRITE, BLOCK_BYTES, NULL, NULL);
    CHECK(opened != NULL && queue != NULL && memory != NULL);

    bromide_device_info info = bromide_empty_device_info();
    OK(bromide_device_adopt_opencl_queue(queue, &adopted));
    OK(bromide_device_get_info(adopted, &info));
    CHECK(info.backend == BROMIDE_BACKEND_OPENCL && info.memory_bytes > 0);

    const Block block = {adopted, memory, upload, download};
    test_copies(&block);
    test_kernels(&block);
    refusals(context, adopted, opened);
    free_before_its_handles(adopted);
    bromide_device_free(opened);
    CHECK(clFinish(queue) == CL_SUCCESS);
    clReleaseMemObject(memory);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return passed();
}
