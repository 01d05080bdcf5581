#include <bromide/bromide.h>
#include <bromide/io.h>

#include <cmath>
#include <future>
#include <optional>

#include "commands.h"
#include "common/background.h"
#include "common/device_option.h"
#include "common/file_options.h"
#include "common/messages.h"
#include "common/number_option.h"
#include "common/pictures.h"

namespace bromide::app {

namespace {

struct BlurJob {
    FilterFiles files;
    std::optional<std::string> depth;
    std::string device = "auto";
    double radius = 0;
    double focus = 0;
};

/// A map must match the photo as both are displayed. They are turned only if they are stored differently.
void align(Photo& photo, Photo& map, const BlurJob& job) {
    const bool turned = photo.metadata.orientation() != map.metadata.orientation();
    const auto same_size = [&] { return map.width() == photo.width() && map.height() == photo.height(); };
    if (turned || !same_size()) {
        make_upright(photo);
        make_upright(map);
    }
    if (!same_size()) {
        throw Error(ErrorCode::shape_mismatch, shown_name(job.depth.value_or("")) + ": the depth map is " +
                                                   size_of(map) + ", but " + shown_name(job.files.input) +
                                                   " is " + size_of(photo) +
                                                   (turned ? ", with each turned as its EXIF says" : ""));
    }
}

void run(const BlurJob& job) {
    if (!job.depth && job.radius != std::floor(job.radius)) {
        throw CLI::ValidationError("--radius", "it must be a whole number, unless there is a --depth map");
    }
    job.files.check({job.depth.value_or("")});
    PictureReader reader(job.files.loading);
    std::future<Photo> loading_map;
    if (job.depth) {
        loading_map = in_background([&reader, name = *job.depth] { return reader.load(name); });
    }
    Photo photo = reader.load(job.files.input);
    report_warnings("bromide", photo.warnings);
    const Device device = open_for_files(job.device);
    const Alpha alpha = photo.has_alpha() ? Alpha::last : Alpha::none;

    if (job.depth) {
        Photo map = loading_map.get();
        report_warnings("bromide", map.warnings);
        align(photo, map, job);
        const auto defocus = [&](auto& image, auto& levels) {
            image = depth_of_field(moved_to(device, std::move(image)),
                                   moved_to(device, grey_of(std::move(levels))),
                                   static_cast<float>(job.focus), static_cast<float>(job.radius), alpha);
        };
        std::visit(defocus, photo.pixels, map.pixels);
    } else {
        const auto blur = [&](auto& image) {
            image = box_blur(moved_to(device, std::move(image)), static_cast<int>(job.radius), alpha);
        };
        std::visit(blur, photo.pixels);
    }
    report_warnings("bromide", job.files.write(photo, reader));
}

}  // namespace

void add_blur_command(CLI::App& app) {
    const auto job = std::make_shared<BlurJob>();
    CLI::App& command = *app.add_subcommand("blur", "Blur a photo, evenly or by the depth of each pixel");
    job->files.add_options(command, "The picture to blur");
    add_number(command, "--radius", job->radius, 0, 1e9,
               "In pixels; with --depth, at a distance of 1 from the focus")
        ->type_name("R")
        ->required();
    CLI::Option* depth =
        command
            .add_option("--depth", job->depth, "A picture of the photo's size: black is depth 0, white is 1")
            ->type_name("FILE");
    CLI::Option* focus =
        add_number(command, "--focus", job->focus, 0, 1, "The depth that stays sharp")->type_name("Z");
    depth->needs(focus);
    focus->needs(depth);
    add_device_option(command, job->device);
    add_threads_option(command);
    command.callback([job] { run(*job); });
}

}  // namespace bromide::app
