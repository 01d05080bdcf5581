#include <bromide/error.h>
#include <bromide/io.h>
#include <bromide/smooth.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "commands.h"
#include "common/device_option.h"
#include "common/file_options.h"
#include "common/messages.h"
#include "common/number_option.h"
#include "common/progress_line.h"

namespace bromide::app {

namespace {

struct SmoothJob {
    FilterFiles files;
    std::string device = "auto";
    double sigma = 0;
    StructureOptions structure;
    TensorOptions tensors;
    SmoothOptions solving;
};

int colour_count(const Photo& photo) {
    return photo.is_grey() ? 1 : 3;
}

/// Whether the host would need longer than a GPU takes to start.
bool is_worth_a_gpu(const Photo& photo, const SmoothJob& job) {
    constexpr double gpu_start_seconds = 0.6;  // 0.3 to 0.9, by driver and card
    // A pass is bound by memory, which a few threads fill.
    const double seconds_per_sample = 3.2e-9 / std::min(host_threads(), 6);
    // Conjugate gradients gain a digit in about 1.5 sigma iterations. The rest costs as much as 20.
    const double iterations = -1.5 * job.sigma * std::log10(job.solving.tolerance);
    const double passes = 20 + std::min<double>(iterations, job.solving.max_iterations);
    const double samples = static_cast<double>(photo.width()) * photo.height() * colour_count(photo);
    return samples * passes * seconds_per_sample > gpu_start_seconds;
}

SolverReport smooth_photo(Photo& photo, SmoothJob job, const Device& device) {
    job.structure.has_alpha = job.solving.has_alpha = photo.has_alpha();
    job.solving.remove_checkerboard = true;

    // The residual falls about geometrically, so its logarithm measures the way to the tolerance.
    ProgressLine line("smoothing");
    double first_residual = 0;
    job.solving.progress = [&](int channel, const SolverReport& now) {
        first_residual = now.iterations == 0 ? now.residual : first_residual;
        double share = 1;
        if (now.residual > job.solving.tolerance) {
            share = std::max(
                std::log(now.residual / first_residual) / std::log(job.solving.tolerance / first_residual),
                static_cast<double>(now.iterations) / job.solving.max_iterations);
        }
        line.show((channel + share) / colour_count(photo));
    };

    const auto smooth_in_place = [&](auto& image) {
        const Image<float> tensors = estimate_tensors(image, job.structure, job.tensors);
        return smooth(image, image, job.sigma, {tensors}, job.solving);
    };
    const auto smooth_on_device = [&](auto& image) {
        if (device == image.device()) {
            return smooth_in_place(image);
        }
        auto placed = image.to(device);
        const SolverReport report = smooth_in_place(placed);
        image = std::move(placed);
        return report;
    };
    return std::visit(smooth_on_device, photo.pixels);
}

SolverReport smooth_on_quickest_device(Photo& photo, const SmoothJob& job) {
    const Device device = is_worth_a_gpu(photo, job) ? Device::open("auto") : Device();
    try {
        return smooth_photo(photo, job, device);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::out_of_memory || device == Device()) {
            throw;
        }
        return smooth_photo(photo, job, Device());
    }
}

void run(const SmoothJob& job) {
    job.files.check();
    PictureReader reader(job.files.loading);
    Photo photo = reader.load(job.files.input);
    report_warnings("bromide", photo.warnings);

    const SolverReport report = job.device == "auto" ? smooth_on_quickest_device(photo, job)
                                                     : smooth_photo(photo, job, Device::open(job.device));
    report_warnings("bromide", job.files.write(photo, reader));
    if (report.hit_limit) {
        std::ostringstream warning;
        warning << shown_name(job.files.input) << ": the solver hit its limit of " << report.iterations
                << " iterations at a residual of " << report.residual
                << ", so the smoothing is unfinished; raise --max-iterations";
        report_warnings("bromide", {warning.str()});
    }
}

}  // namespace

void add_smooth_command(CLI::App& app) {
    const auto job = std::make_shared<SmoothJob>();
    CLI::App& command =
        *app.add_subcommand("smooth", "Remove noise by smoothing along edges and not across them");
    job->files.add_options(command, "The picture to smooth");
    add_number(command, "--sigma", job->sigma, 0, 1e4, "How far to smooth, in pixels")->required();
    add_device_option(command, job->device);
    add_threads_option(command);
    for (CLI::Option* option : {
             add_number(command, "--window", job->structure.window, 0, 1000,
                        "How far to look for an edge's direction"),
             add_number(command, "--power", job->tensors.power, 0, 100,
                        "How strongly edges stop the smoothing"),
             add_number(command, "--tolerance", job->solving.tolerance, 1e-10, 1, "The residual to stop at"),
             add_number(command, "--max-iterations", job->solving.max_iterations, 1, 1e9,
                        "The limit for each channel"),
         }) {
        option->capture_default_str();
    }
    command.callback([job] { run(*job); });
}

}  // namespace bromide::app
