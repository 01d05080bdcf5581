#include <algorithm>
#include <chrono>

#include "bench/case.h"
#include "bench/peer_plugins.h"
#include "bench/report.h"
#include "commands.h"
#include "common/device_option.h"
#include "common/messages.h"
#include "common/number_option.h"
#include "selection.h"

namespace bromide::bench {

std::string Case::name() const {
    return op + " " + types + " " + std::to_string(size.width) + "x" + std::to_string(size.height) + "x" +
           std::to_string(size.channels) + (size.as_region ? " region" : "");
}

Sizes sizes_for(const Device& device, int shrink) {
    const Size photo{6000 / shrink, 4000 / shrink, 3};
    const Size aligned =
        device.info().is_gpu ? Size{8192 / shrink, 8192 / shrink} : Size{photo.width, photo.height};
    return {aligned,
            {aligned.width - 1, aligned.height - 1},
            {aligned.width, aligned.height, 1, true},
            photo,
            {1920 / shrink, 1080 / shrink, 3},
            {photo.width * 10 / 3, photo.height * 3},
            device.info().is_gpu ? 81 : 9};
}

std::vector<double> time_calls(const std::vector<std::function<void()>>& contenders, const Device& device) {
    constexpr int batches = 7;
    // A call that lasts this long gains nothing from being warmed up or repeated.
    constexpr double long_call = 0.05;
    const int calls = device.info().is_gpu ? 20 : 3;
    const auto seconds_per_call = [&](const std::function<void()>& contender, int count) {
        const auto start = std::chrono::steady_clock::now();
        for (int call = 0; call < count; ++call) {
            contender();
        }
        device.sync();
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / count;
    };
    std::vector<std::array<double, batches>> times(contenders.size());
    for (int batch = 0; batch < batches; ++batch) {
        for (std::size_t i = 0; i < contenders.size(); ++i) {
            const double first = seconds_per_call(contenders[i], 1);
            times[i][batch] = first > long_call ? first : seconds_per_call(contenders[i], calls);
        }
    }
    std::vector<double> medians;
    for (auto& batch_times : times) {
        std::sort(batch_times.begin(), batch_times.end());
        medians.push_back(batch_times[batches / 2]);
    }
    return medians;
}

namespace {

struct Options {
    std::string device = "auto";
    std::string only;
    int threads = 0;
    bool json = false;
    bool quick = false;
};

double measure_copy_rate(const Size& size, const Device& device) {
    const Operand<uint64_t> from(noise<uint64_t>(size), false, device), to(size, device);
    const double seconds = time_calls({[&] { copy(from.view(), to.view()); }}, device)[0];
    return static_cast<double>(from.bytes() + to.bytes()) / seconds;
}

/// Runs a peer once, and returns how far off it is. One that fails is named in a warning and left out.
std::optional<double> error_of(const Peer& peer, const Job& job, const Case& test) {
    job.spoil();
    try {
        peer.run();
        if (peer.deliver) {
            peer.deliver();
        }
    } catch (const std::runtime_error& error) {
        app::report_warnings("bromide",
                             {"left out " + peer.name + " for " + test.name() + ": " + error.what()});
        return std::nullopt;
    }
    return job.error();
}

std::vector<PeerResult> fastest_of_each_name(const std::vector<PeerResult>& peers) {
    std::vector<PeerResult> fastest;
    for (const PeerResult& peer : peers) {
        const auto same = std::find_if(fastest.begin(), fastest.end(),
                                       [&](const PeerResult& other) { return other.name == peer.name; });
        if (same == fastest.end()) {
            fastest.push_back(peer);
        } else if (peer.seconds < same->seconds) {
            *same = peer;
        }
    }
    return fastest;
}

Result measure(const Case& test, const Device& device, const PeerPlugins& plugins) {
    const Job job = test.prepare(test.size, device);
    job.spoil();
    job.run();
    if (const double error = job.error(); error > job.tolerance) {
        throw std::runtime_error(test.name() + " is off by " + std::to_string(error) +
                                 ", so it was not timed");
    }

    Result result{test.name(), job.bytes, 0, {}};
    std::vector<std::function<void()>> contenders{job.run};
    const std::vector<Peer> peers =
        plugins.peers_for({test.op, device.backend(), host_threads(), job.inputs, job.output});
    for (const Peer& peer : peers) {
        if (const std::optional<double> error = error_of(peer, job, test)) {
            result.peers.push_back({peer.name, 0, *error});
            contenders.push_back(peer.run);
        }
    }
    if (job.baseline) {
        contenders.push_back(job.baseline->run);
    }
    const std::vector<double> seconds = time_calls(contenders, device);
    if (job.baseline) {
        result.baseline = {job.baseline->name, seconds.back()};
    }
    result.seconds = seconds[0];
    for (std::size_t i = 0; i < result.peers.size(); ++i) {
        result.peers[i].seconds = seconds[i + 1];
    }
    result.peers = fastest_of_each_name(result.peers);
    return result;
}

std::vector<Case> chosen_cases(const Sizes& sizes, const std::string& only) {
    std::vector<Case> cases;
    add_photo_cases(sizes, cases);
    add_look_cases(sizes, cases);
    add_slider_cases(sizes, cases);
    add_layout_cases(sizes, cases);
    add_sequence_cases(sizes, cases);
    add_primitive_cases(sizes, cases);
    add_blur_cases(sizes, cases);
    add_smooth_cases(sizes, cases);
    app::keep_matching(cases, only, std::mem_fn(&Case::name));
    return cases;
}

void run(const Options& options) {
    set_host_threads(options.threads);
    const Device device = Device::open(options.device);
    const Sizes sizes = sizes_for(device, options.quick ? 16 : 1);
    const std::vector<Case> cases = chosen_cases(sizes, options.only);
    const PeerPlugins plugins;

    Report report{device.info(), host_threads(), measure_copy_rate(sizes.aligned, device), {}};
    if (!options.json) {
        print_heading(report);
    }
    for (const Case& test : cases) {
        try {
            report.results.push_back(measure(test, device, plugins));
        } catch (const Error& error) {
            const bool lacks_types =
                !device.info().has_doubles && test.types.find("f64") != std::string::npos;
            if (!lacks_types || error.code() != ErrorCode::unavailable) {
                throw;
            }
            app::report_warnings("bromide", {"left out " + test.name() + ": " + error.what()});
            continue;
        }
        if (!options.json) {
            print_row(report, report.results.back());
        }
    }
    if (options.json) {
        print_json(report);
    }
}

}  // namespace
}  // namespace bromide::bench

void bromide::app::add_bench_command(CLI::App& app) {
    const auto options = std::make_shared<bench::Options>();
    CLI::App& command = *app.add_subcommand("bench", "Time each op beside its floor and its peers");
    add_device_option(command, options->device)
        ->description("The device to time; auto is a GPU if there is one");
    command.add_option("--only", options->only, "Run the cases whose names match this regular expression");
    add_number(command, "--threads", options->threads, 1, most_threads, "Host threads, for peers too");
    command.add_flag("--json", options->json, "Print JSON, not a table");
    command.add_flag("--quick", options->quick, "Use tiny images: a check of the benchmark, not of speed");
    command.callback([options] { bench::run(*options); });
}
