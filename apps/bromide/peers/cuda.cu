// CUB and NPP as peers. Scratch memory is allocated beforehand, and work goes to the default stream.

#include <npp.h>

#include <cub/cub.cuh>
#include <memory>
#include <stdexcept>

#include "peer.h"

namespace {

using namespace bromide;
using namespace bromide::bench;

template <class Status>
void check(Status status) {
    if (static_cast<int>(status) != 0) {
        throw std::runtime_error("a CUDA peer failed with status " +
                                 std::to_string(static_cast<int>(status)));
    }
}

template <class T>
std::shared_ptr<T> allocate(std::size_t count) {
    T* memory = nullptr;
    check(cudaMalloc(&memory, std::max<std::size_t>(count, 1) * sizeof(T)));
    return {memory, cudaFree};
}

template <class T>
T* pixels(const PeerImage& image) {
    return static_cast<T*>(image.pixels);
}

int step(const PeerImage& image) {
    return static_cast<int>(image.stride_bytes);
}

NppiSize size(const PeerImage& image) {
    return {image.width, image.height};
}

NppStreamContext npp_context() {
    NppStreamContext context{};
    cudaDeviceProp properties{};
    check(cudaGetDevice(&context.nCudaDeviceId));
    check(cudaGetDeviceProperties(&properties, context.nCudaDeviceId));
    context.nMultiProcessorCount = properties.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = properties.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = properties.maxThreadsPerBlock;
    context.nSharedMemPerBlock = properties.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = properties.major;
    context.nCudaDevAttrComputeCapabilityMinor = properties.minor;
    return context;
}

/// `call` takes CUB's scratch pointer and size.
template <class Call>
std::function<void()> with_scratch(Call call) {
    std::size_t bytes = 0;
    check(call(nullptr, bytes));
    return [call, bytes, scratch = allocate<char>(bytes)]() mutable { check(call(scratch.get(), bytes)); };
}

template <class T, int Channels>
Peer cub_histogram(const PeerImage& in, const PeerImage& out) {
    using Level = std::conditional_t<std::is_floating_point_v<T>, float, int>;
    const int bins = out.width;
    const auto counts = allocate<unsigned>(bins * Channels);
    cuda::std::array<unsigned*, Channels> rows;
    cuda::std::array<int, Channels> levels;
    cuda::std::array<Level, Channels> low, high;
    for (int c = 0; c < Channels; ++c) {
        rows[c] = counts.get() + c * bins;
        levels[c] = bins + 1;
        low[c] = 0;
        high[c] = std::is_floating_point_v<T> ? 1 : bins;
    }
    return {"CUB", with_scratch([=](void* scratch, std::size_t& bytes) {
                return cub::DeviceHistogram::MultiHistogramEven<Channels, Channels>(
                    scratch, bytes, pixels<T>(in), rows, levels, low, high, in.width, in.height,
                    in.stride_bytes);
            }),
            [=] {
                std::vector<unsigned> narrow(bins * Channels);
                check(cudaMemcpy(narrow.data(), counts.get(), narrow.size() * 4, cudaMemcpyDefault));
                const std::vector<uint64_t> wide(narrow.begin(), narrow.end());
                check(cudaMemcpy2D(out.pixels, out.stride_bytes, wide.data(), bins * 8, bins * 8, Channels,
                                   cudaMemcpyDefault));
            }};
}

template <class T>
Peer cub_histogram(const PeerImage& in, const PeerImage& out) {
    return in.channels == 1   ? cub_histogram<T, 1>(in, out)
           : in.channels == 3 ? cub_histogram<T, 3>(in, out)
                              : cub_histogram<T, 4>(in, out);
}

/// The table arrives as 256 interleaved pixels, and NPP takes a plane for each channel.
Peer npp_curve(const PeerImage& in, const PeerImage& table, const PeerImage& out) {
    const auto planes = allocate<Npp8u>(256 * in.channels);
    for (int c = 0; c < in.channels; ++c) {
        check(cudaMemcpy2D(planes.get() + 256 * c, 1, pixels<Npp8u>(table) + c, in.channels, 1, 256,
                           cudaMemcpyDefault));
    }
    return {"NPP", [=, context = npp_context()] {
                const Npp8u* tables[] = {planes.get(), planes.get() + 256, planes.get() + 512,
                                         planes.get() + 768};
                const auto colour = in.channels == 3 ? nppiLUTPalette_8u_C3R_Ctx : nppiLUTPalette_8u_C4R_Ctx;
                check(in.channels == 1
                          ? nppiLUTPalette_8u_C1R_Ctx(pixels<Npp8u>(in), step(in), pixels<Npp8u>(out),
                                                      step(out), size(in), tables[0], 8, context)
                          : colour(pixels<Npp8u>(in), step(in), pixels<Npp8u>(out), step(out), size(in),
                                   tables, 8, context));
            }};
}

template <class T>
Peer cub_scan(const PeerImage& in, const PeerImage& out) {
    return {"CUB", with_scratch([=](void* scratch, std::size_t& bytes) {
                return cub::DeviceScan::InclusiveSum(scratch, bytes, pixels<T>(in), pixels<T>(out), in.width);
            })};
}

template <class T, class Function>
Peer npp_transpose(Function function, const PeerImage& in, const PeerImage& out) {
    return {"NPP", [=, context = npp_context()] {
                check(function(pixels<T>(in), step(in), pixels<T>(out), step(out), size(in), context));
            }};
}

Peer npp_transpose(const PeerImage& in, const PeerImage& out) {
    const bool grey = in.channels == 1;
    if (in.type == SampleType::uint8) {
        return npp_transpose<Npp8u>(grey ? nppiTranspose_8u_C1R_Ctx : nppiTranspose_8u_C3R_Ctx, in, out);
    }
    if (in.type == SampleType::uint16) {
        return npp_transpose<Npp16u>(grey ? nppiTranspose_16u_C1R_Ctx : nppiTranspose_16u_C3R_Ctx, in, out);
    }
    return npp_transpose<Npp32f>(grey ? nppiTranspose_32f_C1R_Ctx : nppiTranspose_32f_C3R_Ctx, in, out);
}

Peer npp_table(const PeerImage& in, const PeerImage& out) {
    return {"NPP", [=, context = npp_context()] {
                check(nppiIntegral_8u32s_C1R_Ctx(pixels<Npp8u>(in), step(in), pixels<Npp32s>(out), step(out),
                                                 size(in), 0, context));
            }};
}

Peer npp_add(const PeerImage& first, const PeerImage& second, const PeerImage& out) {
    return {"NPP", [=, context = npp_context()] {
                check(nppiAdd_32f_C1R_Ctx(pixels<float>(first), step(first), pixels<float>(second),
                                          step(second), pixels<float>(out), step(out),
                                          {out.width * out.channels, out.height}, context));
            }};
}

/// NPP extends a picture where Bromide clips the window, so only the pixels inside `margin` are checked. The
/// returned function puts back what the others hold now.
std::function<void()> edge_restorer(const PeerImage& out, int margin) {
    const std::size_t pixel = out.channels * sample_bytes(out.type), row = out.width * pixel;
    const auto kept = allocate<char>(row * out.height);
    check(cudaMemcpy2D(kept.get(), row, out.pixels, out.stride_bytes, row, out.height, cudaMemcpyDefault));
    return [=] {
        check(cudaMemcpy2D(kept.get() + margin * (row + pixel), row, out.row<char>(margin) + margin * pixel,
                           out.stride_bytes, row - 2 * margin * pixel, out.height - 2 * margin,
                           cudaMemcpyDefault));
        check(
            cudaMemcpy2D(out.pixels, out.stride_bytes, kept.get(), row, row, out.height, cudaMemcpyDefault));
        check(cudaDeviceSynchronize());
    };
}

/// NPP has three box filters. The one with no rule for the border is given only the inside of the picture.
template <class T, class Inside, class Bordered, class Advanced>
void add_npp_blurs(Inside inside, Bordered bordered, Advanced advanced, const PeerImage& in,
                   const PeerImage& out, int radius, std::vector<Peer>& peers) {
    const NppiSize window{2 * radius + 1, 2 * radius + 1};
    const NppiPoint centre{radius, radius};
    const NppStreamContext context = npp_context();
    const auto restore_edges = edge_restorer(out, radius);
    const auto add = [&](auto call) { peers.push_back({"NPP", [call] { check(call()); }, restore_edges}); };

    int bytes = 0;
    check(nppiFilterBoxBorderAdvancedGetDeviceBufferSize(size(in), in.channels, &bytes));
    add([=, scratch = allocate<Npp8u>(bytes)] {
        return advanced(pixels<T>(in), step(in), size(in), {0, 0}, pixels<T>(out), step(out), size(in),
                        window, centre, NPP_BORDER_REPLICATE, scratch.get(), context);
    });
    // The other two read every pixel of each window, which would take seconds for the largest.
    if (radius > 16) {
        return;
    }
    add([=] {
        return bordered(pixels<T>(in), step(in), size(in), {0, 0}, pixels<T>(out), step(out), size(in),
                        window, centre, NPP_BORDER_REPLICATE, context);
    });
    add([=] {
        return inside(in.row<T>(radius) + radius * in.channels, step(in),
                      out.row<T>(radius) + radius * in.channels, step(out),
                      {in.width - 2 * radius, in.height - 2 * radius}, window, centre, context);
    });
}

void add_npp_blurs(const PeerImage& in, const PeerImage& out, int radius, std::vector<Peer>& peers) {
    if (2 * radius >= std::min(in.width, in.height)) {
        return;
    }
#define BROMIDE_ADD_BLURS(T, layout)                                                   \
    add_npp_blurs<T>(nppiFilterBox_##layout##_Ctx, nppiFilterBoxBorder_##layout##_Ctx, \
                     nppiFilterBoxBorderAdvanced_##layout##_Ctx, in, out, radius, peers)
    if (in.type == SampleType::uint8 && in.channels == 1) {
        BROMIDE_ADD_BLURS(Npp8u, 8u_C1R);
    } else if (in.type == SampleType::uint8 && in.channels == 3) {
        BROMIDE_ADD_BLURS(Npp8u, 8u_C3R);
    } else if (in.type == SampleType::uint8 && in.channels == 4) {
        BROMIDE_ADD_BLURS(Npp8u, 8u_C4R);
    } else if (in.type == SampleType::uint16 && in.channels == 3) {
        BROMIDE_ADD_BLURS(Npp16u, 16u_C3R);
    } else if (in.type == SampleType::float32 && in.channels == 3) {
        BROMIDE_ADD_BLURS(Npp32f, 32f_C3R);
    }
}

}  // namespace

void bromide_add_peers(const PeerTask& task, std::vector<Peer>& peers) {
    if (task.backend != Backend::cuda || task.inputs.empty()) {
        return;
    }
    const PeerImage &in = task.inputs[0], &out = task.output;
    if (task.op == "histogram") {
        peers.push_back(in.type == SampleType::uint8    ? cub_histogram<uint8_t>(in, out)
                        : in.type == SampleType::uint16 ? cub_histogram<uint16_t>(in, out)
                                                        : cub_histogram<float>(in, out));
    } else if (task.op == "curve" && in.type == SampleType::uint8) {
        peers.push_back(npp_curve(in, task.inputs[1], out));
    } else if (task.op == "scan-x" && in.height == 1 && in.channels == 1) {
        peers.push_back(in.type == SampleType::uint32    ? cub_scan<uint32_t>(in, out)
                        : in.type == SampleType::uint64  ? cub_scan<uint64_t>(in, out)
                        : in.type == SampleType::float32 ? cub_scan<float>(in, out)
                                                         : cub_scan<double>(in, out));
    } else if (task.op == "transpose" && in.type != SampleType::float64) {
        peers.push_back(npp_transpose(in, out));
    } else if (task.op == "table" && in.type == SampleType::uint8 && out.type == SampleType::uint32 &&
               in.channels == 1) {
        peers.push_back(npp_table(in, out));
    } else if (task.op == "add" && in.type == SampleType::float32) {
        peers.push_back(npp_add(in, task.inputs[1], out));
    } else if (const std::string blur = "blur r"; task.op.rfind(blur, 0) == 0) {
        add_npp_blurs(in, out, std::stoi(task.op.substr(blur.size())), peers);
    }
}
