#pragma once

#include <bromide/device.h>
#include <bromide/sample_type.h>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

// What `bromide bench` and a plug-in of peers agree on. Peers are plug-ins so that the command needs none
// of their libraries, and so that the CUDA ones can be compiled where the toolkit is.

namespace bromide::bench {

/// On CUDA, `pixels` is an address in the primary context.
struct PeerImage {
    void* pixels = nullptr;
    int width = 0;
    int height = 0;
    int channels = 0;
    std::size_t stride_bytes = 0;
    SampleType type = SampleType::uint8;

    template <class T>
    T* row(int y) const {
        return reinterpret_cast<T*>(static_cast<std::byte*>(pixels) + y * stride_bytes);
    }
};

/// A job that Bromide does. A peer must leave the same result in `output`, which holds Bromide's checked
/// result while the plug-ins are asked for their peers.
struct PeerTask {
    std::string op;
    Backend backend = Backend::host;
    int threads = 1;
    std::vector<PeerImage> inputs;
    PeerImage output;
};

/// One way in which a library does a task. Of several peers with one name, the fastest is reported.
struct Peer {
    std::string name;
    std::function<void()> run;

    /// Optional, and not timed: moves a result that the peer keeps in its own form into the output.
    std::function<void()> deliver = nullptr;
};

}  // namespace bromide::bench

/// A plug-in's entry point. Appends the peers that can do `task`.
extern "C" void bromide_add_peers(const bromide::bench::PeerTask& task,
                                  std::vector<bromide::bench::Peer>& peers);
