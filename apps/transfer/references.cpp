#include "transfer/references.h"

#include <algorithm>
#include <utility>

#include "common/messages.h"
#include "common/pictures.h"
#include "transfer/mask.h"

namespace bromide::app {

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

Colours References::measure_one(Photo photo, std::size_t index, const Space& space, const Device& device) {
    const std::string& name = options_.references[index];
    std::for_each(photo.warnings.begin(), photo.warnings.end(),
                  [&](const std::string& text) { warn_once(text); });

    MeasureOptions measuring;
    Image<uint8_t> chosen;
    if (!options_.reference_masks.empty()) {
        const Mask mask(options_.reference_masks[index % options_.reference_masks.size()], options_.loading);
        mask.align(photo, name);
        chosen = mask.measured(Device());
        measuring.mask = chosen;
    }
    // Converting the colours would change the nodata value. An 8-bit reference cannot have a 16-bit one.
    if (options_.nodata &&
        (*options_.nodata <= 255 || std::holds_alternative<Image<uint16_t>>(photo.pixels))) {
        const MeasureOptions with_nodata{measuring.mask, options_.nodata};
        chosen =
            std::visit([&](const auto& image) { return measured_pixels(image, with_nodata); }, photo.pixels);
    }
    const bool wants_panel = !options_.preview.empty() && panels_.size() == index && index < 3;
    Image<uint8_t> small = wants_panel ? thumbnail(photo) : Image<uint8_t>();
    for (const std::string& warning : convert_colour_space(photo, space.metadata)) {
        warn_once(std::string(name).append(": ").append(warning));
    }

    move_to(device, photo);
    if (!chosen.empty()) {
        chosen = moved_to(device, std::move(chosen));
        measuring.mask = chosen;
    }
    measuring.as_grey = space.grey;
    Colours colours = std::visit(
        [&](const auto& image) { return measure(image, options_.method, measuring); }, photo.pixels);
    if (colours.count() == 0) {
        throw Error(ErrorCode::invalid_argument,
                    name + ": every pixel is transparent" + (chosen.empty() ? "" : ", masked or nodata"));
    }
    if (wants_panel) {
        panels_.push_back({"Reference", std::move(small), colours.levels});
    }
    return colours;
}

Colours References::colours_in(const Space& space, const Device& device) {
    const std::lock_guard lock(mutex_);
    for (const auto& [known, colours] : measured_) {
        if (known.grey == space.grey && same_colour_space(known.metadata, space.metadata)) {
            return colours;
        }
    }

    Colours pooled;
    std::future<Photo> next = first_.valid() ? std::move(first_) : start_reading(0);
    for (std::size_t index = 0; index < options_.references.size(); ++index) {
        pooled += measure_one(std::exchange(next, start_reading(index + 1)).get(), index, space, device);
    }
    if (pooled.is_flat()) {
        warn_once(options_.references[0] + ": the reference is one flat colour, so the look has no contrast");
    }

    constexpr std::size_t most_spaces = 8;
    if (measured_.size() == most_spaces) {
        measured_.pop_front();
    }
    measured_.emplace_back(space, pooled);
    return pooled;
}

std::vector<PreviewPanel> References::take_panels() {
    const std::lock_guard lock(mutex_);
    return std::move(panels_);
}

}  // namespace bromide::app
