// A kernel draws into its own buffer, and Bromide sums it on the same stream, with no copy and no wait.

#include <bromide/bromide.h>
#include <bromide/cuda.h>

#include <iostream>

using namespace bromide;

__global__ void draw_stripes(uint8_t* pixels, size_t pitch) {
    pixels[blockIdx.x * pitch + threadIdx.x] = threadIdx.x % 2;
}

int main() try {
    const Device gpu = Device::open("cuda:0");

    constexpr int width = 1000, height = 600;
    cudaStream_t stream = nullptr;
    uint8_t* pixels = nullptr;
    size_t pitch = 0;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaMallocPitch(&pixels, &pitch, width, height);
    draw_stripes<<<height, width, 0, stream>>>(pixels, pitch);

    const AdoptedDevice device = adopt_cuda_stream(gpu, stream);
    const View<uint8_t> mine = cuda_view(*device, pixels, width, height, 1, pitch);
    const Image<uint32_t> table = summed_area_table<uint32_t>(mine);

    uint32_t total = 0;
    const uint32_t* corner = cuda_address(table.region({width, height, 1, 1}));
    cudaMemcpyAsync(&total, corner, sizeof total, cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);

    cudaFree(pixels);
    std::cout << total << " pixels are set\n";
    return cudaGetLastError() == cudaSuccess && total == width * height / 2 ? 0 : 1;
} catch (const Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
