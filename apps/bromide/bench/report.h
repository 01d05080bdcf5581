#pragma once

#include <bromide/device.h>

#include <optional>
#include <string>
#include <vector>

namespace bromide::bench {

struct PeerResult {
    std::string name;
    double seconds;
    double error;  ///< From the plain loop's result, measured as Bromide's is.
};

struct BaselineResult {
    std::string name;
    double seconds;
};

struct Result {
    std::string name;
    std::size_t bytes;
    double seconds;
    std::vector<PeerResult> peers;
    std::optional<BaselineResult> baseline{};
};

struct Report {
    DeviceInfo device;
    int threads;
    double copy_rate;  ///< Bytes read plus bytes written, per second.
    std::vector<Result> results;

    double floor_seconds(const Result& result) const { return static_cast<double>(result.bytes) / copy_rate; }
};

void print_heading(const Report& report);
void print_row(const Report& report, const Result& result);
void print_json(const Report& report);

}  // namespace bromide::bench
