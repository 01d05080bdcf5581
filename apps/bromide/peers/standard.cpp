#include <numeric>

#include "peer.h"

namespace {

using namespace bromide;
using namespace bromide::bench;

template <class T>
Peer scan_rows(const PeerImage& in, const PeerImage& out) {
    return {"std::inclusive_scan", [=] {
                for (int y = 0; y < in.height; ++y) {
                    std::inclusive_scan(in.row<T>(y), in.row<T>(y) + in.width, out.row<T>(y));
                }
            }};
}

}  // namespace

void bromide_add_peers(const PeerTask& task, std::vector<Peer>& peers) {
    if (task.backend != Backend::host || task.op != "scan-x" || task.output.channels != 1) {
        return;
    }
    const SampleType type = task.output.type;
    const auto make = type == SampleType::uint32    ? scan_rows<uint32_t>
                      : type == SampleType::uint64  ? scan_rows<uint64_t>
                      : type == SampleType::float32 ? scan_rows<float>
                                                    : scan_rows<double>;
    peers.push_back(make(task.inputs[0], task.output));
}
