#include "bench/report.h"

#include <cstdio>
#include <nlohmann/json.hpp>

namespace bromide::bench {

void print_heading(const Report& report) {
    std::printf("%s: %s", report.device.id().c_str(), report.device.name.c_str());
    if (report.device.backend == Backend::host) {
        std::printf(", threads: %d", report.threads);
    }
    std::printf(". A large copy moves %.1f GB/s.\n\n", report.copy_rate / 1e9);
    std::printf("%-44s %10s %10s %8s  %s\n", "case", "time, us", "floor, us", "x floor",
                "peers, us (x Bromide's time)");
}

void print_row(const Report& report, const Result& result) {
    const double floor = report.floor_seconds(result);
    std::printf("%-44s %10.1f %10.1f %8.2f", result.name.c_str(), result.seconds * 1e6, floor * 1e6,
                result.seconds / floor);
    for (const PeerResult& peer : result.peers) {
        std::printf("  %s %.1f (%.2fx)", peer.name.c_str(), peer.seconds * 1e6,
                    peer.seconds / result.seconds);
        if (peer.error > 0) {
            std::printf(" [off by %.1g]", peer.error);
        }
    }
    if (result.baseline) {
        std::printf("  takes %.2fx the time of %s", result.seconds / result.baseline->seconds,
                    result.baseline->name.c_str());
    }
    std::printf("\n");
    std::fflush(stdout);
}

void print_json(const Report& report) {
    using Json = nlohmann::ordered_json;
    Json results = Json::array();
    for (const Result& result : report.results) {
        Json peers = Json::array();
        for (const PeerResult& peer : result.peers) {
            peers.push_back({{"name", peer.name}, {"seconds", peer.seconds}, {"error", peer.error}});
        }
        results.push_back({{"case", result.name},
                           {"bytes", result.bytes},
                           {"seconds", result.seconds},
                           {"floor_seconds", report.floor_seconds(result)},
                           {"peers", peers}});
        if (const auto baseline = result.baseline) {
            results.back()["baseline"] = {{"name", baseline->name}, {"seconds", baseline->seconds}};
        }
    }
    const Json all{{"device", report.device.id()},
                   {"name", report.device.name},
                   {"host_threads", report.threads},
                   {"copy_bytes_per_second", report.copy_rate},
                   {"results", results}};
    std::puts(all.dump(2, ' ', false, Json::error_handler_t::replace).c_str());
}

}  // namespace bromide::bench
