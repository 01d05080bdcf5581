#include "transfer/job.h"

#include <bromide/error.h>

#include <future>

#include "common/device_option.h"
#include "common/file_options.h"
#include "transfer/matching.h"

namespace bromide::app {
namespace {

std::future<Photo> start_loading(const std::string& path, const LoadOptions& options) {
    return std::async([=] { return load_photo(path, options); });
}

void move_to(const Device& device, Photo& photo) {
    if (device.backend() != Backend::host) {
        std::visit([&](auto& image) { image = image.to(device); }, photo.pixels);
    }
}

void append(Warnings& warnings, const Warnings& more) {
    warnings.insert(warnings.end(), more.begin(), more.end());
}

/// Takes the reference by value, so that its pixels are freed once they are counted.
Histogram measure_reference(Photo reference, const Photo& source, const TransferJob& job,
                            const Device& device, Warnings& warnings) {
    append(warnings, reference.warnings);
    if (!same_colour_space(source.metadata, reference.metadata)) {
        warnings.push_back(job.source + " and " + job.reference +
                           " have different colour profiles, so the result may not look like the reference");
    }
    move_to(device, reference);
    Histogram counts = count_visible(reference, source.is_grey());
    if (counts.total() == 0) {
        throw Error(ErrorCode::invalid_argument, job.reference + ": every pixel is transparent");
    }
    if (is_flat(counts)) {
        warnings.push_back(job.reference + ": the reference is one flat colour, so the result is too");
    }
    return counts;
}

}  // namespace

Warnings run(const TransferJob& job) {
    refuse_to_overwrite(job.source, job.output);
    refuse_to_overwrite(job.reference, job.output);

    // Each of these three is serial and slow, so they overlap.
    std::future<Photo> loading_source = start_loading(job.source, job.loading);
    std::future<Photo> loading_reference = start_loading(job.reference, job.loading);
    const Device device = open_for_one_photo(job.device);

    Photo photo = loading_source.get();
    Warnings warnings = photo.warnings;
    const Histogram wanted = measure_reference(loading_reference.get(), photo, job, device, warnings);

    move_to(device, photo);
    const Histogram present = count_visible(photo, photo.is_grey());
    if (present.total() == 0) {
        warnings.push_back(job.source + ": every pixel is transparent, so nothing was changed");
    } else {
        apply_curves(match(present, wanted), photo);
    }
    append(warnings, save(photo, job.output, job.saving));
    return warnings;
}

}  // namespace bromide::app
