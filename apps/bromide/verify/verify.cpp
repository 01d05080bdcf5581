#include <bromide/io.h>

#include <cmath>
#include <cstdio>

#include "commands.h"
#include "common/device_option.h"
#include "common/file_options.h"
#include "selection.h"
#include "sheet/sheet.h"
#include "verify/checks.h"

namespace bromide::verify {

namespace {

struct Options {
    std::string device = "auto";
    std::string only;
    std::string picture;
};

enum class Outcome { passed, failed, refused };

/// A check's name ends with its op's own types.
bool lacks_types_for(const Check& check, const Device& device) {
    return !device.info().has_doubles && check.name.find(to_string(SampleType::float64)) != std::string::npos;
}

/// Prints the check's row. An op that fails outright does not stop the rest.
Outcome report(const Check& check, const Device& device) {
    std::printf("%-36s", check.name.c_str());
    std::fflush(stdout);
    try {
        Errors worst;
        for (int channels = 1; channels <= 4; ++channels) {
            const Errors errors = check.run(device, channels);
            worst = {std::max(worst.from_host, errors.from_host),
                     std::max(worst.from_reference, errors.from_reference)};
        }
        const bool passed = std::max(worst.from_host, worst.from_reference) <= check.allowed;
        std::printf("%12.3g %15.3g %10.3g  %s\n", worst.from_host, worst.from_reference, check.allowed,
                    passed ? "ok" : "MISMATCH");
        return passed ? Outcome::passed : Outcome::failed;
    } catch (const Error& error) {
        const bool refused = error.code() == ErrorCode::unavailable && lacks_types_for(check, device);
        std::printf("%s: %s\n", refused ? "refused" : "FAILED", error.what());
        return refused ? Outcome::refused : Outcome::failed;
    }
}

/// Curved stripes under noise, which the smoother should clean.
Image<float> noisy_stripes() {
    Image<float> picture = reference::noise<float>(480, 320, 1, 1);
    for (int y = 0; y < picture.height(); ++y) {
        for (int x = 0; x < picture.width(); ++x) {
            const double wave = std::sin(0.6 * (y + 30 * std::sin(x / 50.0)));
            picture(x, y) = static_cast<float>(0.3 + 0.25 * wave + 0.4 * picture(x, y));
        }
    }
    return picture;
}

void draw_smoother(const Device& device, const std::string& path) {
    const Image<float> input = noisy_stripes();
    const auto smoothed_on = [&](const Device& where) {
        const Image<float> placed = input.to(where);
        SmoothOptions options;
        options.remove_checkerboard = true;
        return smooth(placed, 6, {estimate_tensors(placed)}, options).image.to(Device());
    };
    const Image<float> here = smoothed_on(Device()), there = smoothed_on(device);
    save(app::draw_sheet({{"input", input}, {"host", here}, {device.info().id(), there}},
                         app::compare_pictures(here, there), 255),
         path);
}

void run(const Options& options) {
    const Device device = Device::open(options.device);
    std::vector<Check> checks;
    add_core_checks(checks);
    add_filter_checks(checks);
    add_look_checks(checks);
    app::keep_matching(checks, options.only, std::mem_fn(&Check::name));

    std::printf("%s: %s\n\n%-36s%12s %15s %10s\n", device.info().id().c_str(), device.name().c_str(),
                "largest error of", "from host", "from reference", "allowed");
    int failures = 0, refusals = 0;
    for (const Check& check : checks) {
        const Outcome outcome = report(check, device);
        failures += outcome == Outcome::failed ? 1 : 0;
        refusals += outcome == Outcome::refused ? 1 : 0;
    }
    std::fflush(stdout);
    if (!options.picture.empty()) {
        draw_smoother(device, options.picture);
    }
    if (failures > 0) {
        throw std::runtime_error(std::to_string(failures) + " of " + std::to_string(checks.size()) +
                                 " checks failed on " + device.name());
    }
    if (const std::size_t ran = checks.size() - refusals; refusals == 0) {
        std::printf("\nAll %zu checks agree.\n", ran);
    } else if (ran > 0) {
        std::printf("\nAll %zu checks that ran agree, and %d on doubles were refused.\n", ran, refusals);
    } else {
        std::printf("\nNo check ran: all %d are on doubles, and were refused.\n", refusals);
    }
}

}  // namespace
}  // namespace bromide::verify

void bromide::app::add_verify_command(CLI::App& app) {
    const auto options = std::make_shared<verify::Options>();
    CLI::App& command =
        *app.add_subcommand("verify", "Check every op on a device against the host and plain loops");
    add_device_option(command, options->device)
        ->description("The device to check; auto is a GPU if there is one");
    command.add_option("--only", options->only, "Run the checks whose names match this regular expression");
    command
        .add_option("--picture", options->picture,
                    "Draw the smoother's input, host and device results, and their difference")
        ->type_name("FILE")
        ->check(check_output_name);
    command.callback([options] { verify::run(*options); });
}
