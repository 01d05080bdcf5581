#include "bench/peer_plugins.h"

#include <dlfcn.h>

#include <filesystem>
#include <set>

#include "common/messages.h"

namespace bromide::bench {

PeerPlugins::PeerPlugins() {
    namespace fs = std::filesystem;
    const fs::directory_iterator folder(fs::read_symlink("/proc/self/exe").parent_path());
    for (const fs::path& path : std::set<fs::path>(begin(folder), end(folder))) {
        if (path.filename().string().rfind("bromide_peers_", 0) != 0 || path.extension() != ".so") {
            continue;
        }
        void* plugin = dlopen(path.c_str(), RTLD_NOW);
        void* entry = plugin != nullptr ? dlsym(plugin, "bromide_add_peers") : nullptr;
        if (entry != nullptr) {
            entries_.push_back(reinterpret_cast<decltype(&bromide_add_peers)>(entry));
        } else {
            app::report_warnings("bromide", {"left out " + path.filename().string() + ": " + dlerror()});
        }
    }
}

std::vector<Peer> PeerPlugins::peers_for(const PeerTask& task) const {
    std::vector<Peer> peers;
    for (const auto add_peers : entries_) {
        add_peers(task, peers);
    }
    return peers;
}

}  // namespace bromide::bench
