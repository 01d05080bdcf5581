#include "transfer/references.h"

#include <algorithm>
#include <utility>

#include "common/messages.h"
#include "common/pictures.h"
#include "transfer/faults.h"
#include "transfer/mask.h"

namespace bromide::app {

namespace {

constexpr std::size_t most_shown = 3;
constexpr std::size_t most_spaces = 8;

}  // namespace

References::References(const TransferOptions& options) : options_(options), first_(start_reading(0)) {}

std::future<Photo> References::start_reading(std::size_t index) const {
    if (index >= options_.references.size()) {
        return {};
    }
    return std::async([path = options_.references[index], loading = options_.loading] {
        return load_photo(path, loading);
    });
}

void References::warn_once(const std::string& warning) {
    if (std::find(warned_.begin(), warned_.end(), warning) == warned_.end()) {
        warned_.push_back(warning);
        report_warnings(transfer_name, {warning});
    }
}

/// By the mask and --nodata, if there is either. A mask also turns the photo upright.
std::optional<Image<uint8_t>> References::chosen_pixels(Photo& photo, std::size_t index) const {
    std::optional<Image<uint8_t>> chosen;
    MeasureOptions choosing{{}, options_.nodata_in(photo)};
    if (!options_.reference_masks.empty()) {
        const Mask mask(options_.reference_masks[index % options_.reference_masks.size()], options_.loading);
        try {
            mask.align(photo);
        } catch (const Misfit& misfit) {
            throw Error(ErrorCode::shape_mismatch, options_.references[index] + ": " + misfit.what());
        }
        choosing.mask = chosen.emplace(mask.measured(Device()));
    }
    if (choosing.nodata) {
        return std::visit([&](const auto& image) { return measured_pixels(image, choosing); }, photo.pixels);
    }
    return chosen;
}

Colours References::measure_one(Photo photo, std::size_t index, const Space& space, const Device& device) {
    const std::string& name = options_.references[index];
    for (const std::string& warning : photo.warnings) {
        warn_once(warning);
    }
    // First, because converting the colours would change the nodata value.
    std::optional<Image<uint8_t>> chosen = chosen_pixels(photo, index);
    if (!options_.preview.empty() && index == thumbnails_.size() && index < most_shown) {
        thumbnails_.push_back(thumbnail(photo));
    }
    for (const std::string& warning : convert_colour_space(photo, space.metadata)) {
        warn_once(std::string(name).append(": ").append(warning));
    }

    move_to(device, photo);
    MeasureOptions measuring{{}, {}, space.grey};
    if (chosen) {
        *chosen = moved_to(device, std::move(*chosen));
        measuring.mask = *chosen;
    }
    Colours colours = std::visit(
        [&](const auto& image) { return measure(image, options_.method, measuring); }, photo.pixels);
    if (colours.count() == 0) {
        throw Error(ErrorCode::invalid_argument,
                    name + ": every pixel is transparent" + (chosen ? ", masked or nodata" : ""));
    }
    return colours;
}

References::Measured References::measure_all(const Space& space, const Device& device) {
    Measured all{space, {}, {}};
    std::future<Photo> next = first_.valid() ? std::move(first_) : start_reading(0);
    for (std::size_t index = 0; index < options_.references.size(); ++index) {
        const Colours one =
            measure_one(std::exchange(next, start_reading(index + 1)).get(), index, space, device);
        all.pooled += one;
        if (index < thumbnails_.size()) {
            all.shown.push_back(one.levels);
        }
    }
    if (!options_.references.empty() && all.pooled.is_flat()) {
        warn_once(options_.references[0] + ": the reference is one flat colour, so the look has no contrast");
    }
    return all;
}

/// The caller holds the mutex.
const References::Measured& References::measured_in(const Space& space, const Device& device) {
    for (const Measured& known : measured_) {
        if (known.space.grey == space.grey && same_colour_space(known.space.metadata, space.metadata)) {
            return known;
        }
    }
    if (measured_.size() == most_spaces) {
        measured_.pop_front();
    }
    try {
        if (failure_.empty()) {
            return measured_.emplace_back(measure_all(space, device));
        }
    } catch (const Error& error) {
        failure_ = error.what();
    }
    throw JobFailure(failure_);
}

Colours References::colours_in(const Space& space, const Device& device) {
    const std::lock_guard lock(mutex_);
    return measured_in(space, device).pooled;
}

std::vector<PreviewPanel> References::panels_in(const Space& space, const Device& device) {
    const std::lock_guard lock(mutex_);
    std::vector<PreviewPanel> panels;
    for (const Histogram& counts : measured_in(space, device).shown) {
        panels.push_back({"Reference", thumbnails_[panels.size()].to(Device()), counts});
    }
    return panels;
}

}  // namespace bromide::app
