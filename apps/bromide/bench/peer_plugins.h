#pragma once

#include <vector>

#include "peers/peer.h"

namespace bromide::bench {

/// The plug-ins named bromide_peers_*.so beside the running program.
class PeerPlugins {
public:
    PeerPlugins();

    std::vector<Peer> peers_for(const PeerTask& task) const;

private:
    std::vector<decltype(&bromide_add_peers)> entries_;
};

}  // namespace bromide::bench
