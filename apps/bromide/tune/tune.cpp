#include <bromide/profile.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <list>

#include "commands.h"
#include "common/device_option.h"
#include "common/number_option.h"
#include "common/progress_line.h"
#include "io/atomic_file.h"
#include "selection.h"
#include "tune/findings.h"
#include "tune/workloads.h"

namespace bromide::tune {

namespace {

using detail::Variant;

struct Options {
    std::string device = "auto";
    std::string output;
    std::string only;
    double budget = 600;
    int shrink = 0;
    bool force = false;
};

/// One variant's candidates.
struct CandidateGroup {
    Forms candidates;

    const Variant& variant() const { return *candidates[0]; }
};

std::vector<CandidateGroup> grouped_by_variant(const std::vector<Variant>& candidates, Backend backend) {
    std::vector<CandidateGroup> groups;
    for (const Variant& form : candidates) {
        if (form.backend == backend) {
            const auto group = std::find_if(groups.begin(), groups.end(), [&](const CandidateGroup& other) {
                return same_variant(other.variant(), form);
            });
            (group != groups.end() ? *group : groups.emplace_back()).candidates.push_back(&form);
        }
    }
    return groups;
}

/// Goes through the benchmark's families of cases, and tunes each variant on the first family that runs it.
class Tuner {
public:
    Tuner(const Options& options, const Device& device, const std::vector<CandidateGroup>& groups)
        : options_(options), device_(device), waiting_(groups.begin(), groups.end()) {}

    void run() {
        for (const Family& family : case_families(device_, options_.shrink)) {
            if (seconds_left() > 0 && may_run_a_waiting_variant(family)) {
                tune_on(Workloads(family, device_));
            }
        }
    }

    const std::vector<Finding>& findings() const { return findings_; }
    std::size_t variants_left() const { return waiting_.size(); }
    bool has_written() const { return has_written_; }

    double seconds_left() const {
        return options_.budget - std::chrono::duration<double>(Clock::now() - start_).count();
    }

private:
    using Clock = std::chrono::steady_clock;

    bool may_run_a_waiting_variant(const Family& family) const {
        for (const Variant* sample : sample_variants(family, device_)) {
            for (const CandidateGroup& group : waiting_) {
                const detail::VariantKey &a = sample->key, &b = group.variant().key;
                if (a.op == b.op && a.input == b.input && a.output == b.output) {
                    return true;
                }
            }
        }
        return false;
    }

    void tune_on(const Workloads& workloads) {
        for (auto group = waiting_.begin(); group != waiting_.end() && seconds_left() > 0;) {
            const Variant& variant = group->variant();
            std::vector<std::string> cases = workloads.cases_of(variant);
            if (cases.empty()) {
                ++group;
                continue;
            }
            findings_.push_back({&variant, group->candidates.size(), std::move(cases),
                                 search_among(*group, workloads.tester_of(variant))});
            group = waiting_.erase(group);
            print_finding(findings_.back());
            if (findings_.back().outcome.winner != nullptr) {
                write_profile();
            }
        }
    }

    /// The group gets a share of the time that is left, in proportion to its number of candidates.
    Outcome search_among(const CandidateGroup& group, const FormTester& tester) const {
        const auto own = static_cast<double>(group.candidates.size());
        double all = 0;
        for (const CandidateGroup& other : waiting_) {
            all += static_cast<double>(other.candidates.size());
        }
        const double kept_for_others = seconds_left() * (1 - own / all);

        app::ProgressLine progress(label_of(group.variant()) + " (" + std::to_string(findings_.size() + 1) +
                                   " of " + std::to_string(findings_.size() + waiting_.size()) + ")");
        const Variant& default_form = detail::select_variant(group.variant().key, device_);
        return search(default_form, group.candidates, tester, [&](std::size_t tried) {
            progress.show(static_cast<double>(tried) / own);
            return seconds_left() > kept_for_others;
        });
    }

    /// This is called after every variant, so that an interruption loses only the current one.
    void write_profile() {
        const std::string method = "bromide tune --budget " + std::to_string(std::lround(options_.budget)) +
                                   " --shrink " + std::to_string(options_.shrink) +
                                   (options_.only.empty() ? "" : " --only '" + options_.only + "'");
        const std::string text = profile_text(device_.info(), method, findings_);
        io::AtomicFile file(options_.output);
        file.write(text.data(), text.size());
        file.commit();
        has_written_ = true;
    }

    const Options& options_;
    Device device_;
    Clock::time_point start_ = Clock::now();
    std::list<CandidateGroup> waiting_;
    std::vector<Finding> findings_;
    bool has_written_ = false;
};

void check_output(const Options& options) {
    if (options.output.empty()) {
        throw CLI::RequiredError("--output");
    }
    if (!options.force && std::filesystem::exists(options.output)) {
        throw Error(ErrorCode::file_access, options.output + " exists; --force replaces it");
    }
    try {
        const io::AtomicFile can_be_written(options.output);
    } catch (const Error& error) {
        throw Error(error.code(), options.output + ": " + error.what());
    }
}

/// Small devices get smaller images. Full-size cases take several GB, and would keep a CPU busy for hours.
int usual_shrink(const DeviceInfo& device) {
    constexpr std::size_t gib = std::size_t{1} << 30;
    return !device.is_gpu ? 4 : device.memory_bytes >= 15 * gib ? 1 : device.memory_bytes >= 3 * gib ? 2 : 4;
}

void run(Options options, const std::vector<Variant>& candidates) {
    if (candidates.empty()) {
        throw std::runtime_error(
            "this program holds no candidate schedules. Build one that does with "
            "'cmake --build build --target bromide_tuner', and run 'build/tuner/bromide tune'");
    }
    check_output(options);
    const Device device = Device::open(options.device);
    std::vector<CandidateGroup> groups = grouped_by_variant(candidates, device.backend());
    if (groups.empty()) {
        throw std::runtime_error("there are no candidates for " + device.info().id() +
                                 "; name a CUDA or OpenCL device from 'bromide devices' with --device");
    }
    app::keep_matching(groups, options.only,
                       [](const CandidateGroup& each) { return label_of(each.variant()); });
    options.shrink = options.shrink > 0 ? options.shrink : usual_shrink(device.info());
    use_profile(device, "default");

    print_heading(device.info());
    Tuner tuner(options, device, groups);
    try {
        tuner.run();
    } catch (const Error& error) {
        throw Error(error.code(),
                    error.what() +
                        std::string(error.code() == ErrorCode::out_of_memory ? "; try --shrink" : "") +
                        (tuner.has_written() ? ". The rows above are in " + options.output : ""));
    }
    const std::string why =
        tuner.seconds_left() > 0 ? "no case of this size runs them" : "the budget ran out";
    if (!tuner.has_written()) {
        throw std::runtime_error("no candidate was timed, so no profile was written" +
                                 (tuner.findings().empty() ? ": " + why : ""));
    }
    print_gains_by_op(tuner.findings());
    if (tuner.variants_left() > 0) {
        std::printf("\nVariants left untuned, because %s: %zu.", why.c_str(), tuner.variants_left());
    }
    std::printf("\nWrote %s. Name it in BROMIDE_PROFILES when you configure the build.\n",
                options.output.c_str());
}

}  // namespace
}  // namespace bromide::tune

void bromide::app::add_tune_command(CLI::App& app, const std::vector<detail::Variant>& candidates) {
    const auto options = std::make_shared<tune::Options>();
    CLI::App& command =
        *app.add_subcommand("tune", "Time candidate schedules on a GPU, and write its profile");
    add_device_option(command, options->device)
        ->description("The device to tune; auto is a GPU if there is one");
    command
        .add_option("-o,--output", options->output,
                    "The profile to write, which takes its name from the file's")
        ->type_name("FILE");
    command.add_flag("--force", options->force, "Replace that file if it exists");
    add_number(command, "--budget", options->budget, 1, 86400, "Seconds to share among the variants")
        ->capture_default_str();
    command.add_option("--only", options->only,
                       "Tune the variants whose names match this regular expression");
    add_number(command, "--shrink", options->shrink, 1, 32,
               "Divide the images' sides by this (default: by the device's size)");
    command.callback([options, candidates] { tune::run(*options, candidates); });
}
