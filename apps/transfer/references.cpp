#include "transfer/references.h"

#include <bromide/convert.h>

#include <algorithm>
#include <utility>

#include "common/background.h"
#include "common/pictures.h"
#include "transfer/faults.h"
#include "transfer/mask_file.h"

namespace bromide::app {

namespace {

constexpr std::size_t most_previewed = 3;
constexpr std::size_t most_kinds_kept = 8;

/// These methods lay one picture over the other, so both must be stored the same way up.
bool compares_places(Method method) {
    return method == Method::light || method == Method::local || method == Method::pair ||
           method == Method::automatic;
}

}  // namespace

References::References(const TransferOptions& options, PictureReader& reader)
    : options_(options), reader_(reader), first_(start_reading(0)) {}

std::future<Photo> References::start_reading(std::size_t index) const {
    if (index >= options_.references.size()) {
        return {};
    }
    return in_background([this, index] { return reader_.load(options_.references[index]); });
}

void References::warn_once(const std::string& warning) {
    if (std::find(warned_.begin(), warned_.end(), warning) == warned_.end()) {
        warned_.push_back(warning);
        warn({warning});
    }
}

/// A photo that has a mask is turned upright.
std::optional<Mask> References::mask_for(Photo& photo, std::size_t index) {
    if (options_.reference_masks.empty()) {
        return std::nullopt;
    }
    const std::string& name = options_.reference_masks[index % options_.reference_masks.size()];
    const MaskFile file(name, reader_);
    for (const std::string& warning : file.mask().warnings()) {
        warn_once(with_file_name(name, warning));
    }
    try {
        file.align(photo);
    } catch (const UnsuitedPhoto& unsuited) {
        throw Error(ErrorCode::shape_mismatch, std::string("reference: ") + unsuited.what());
    }
    return file.mask();
}

void References::convert_for(const SourceKind& kind, Photo& photo, const std::string& name) {
    if (options_.as_stored) {
        return;
    }
    for (std::string warning : convert_colour_space(photo, kind.metadata)) {
        const std::string_view other = "the other picture";
        if (const std::size_t at = warning.find(other); at != std::string::npos) {
            warning.replace(at, other.size(), kind.example);
        }
        if (warning.rfind("the tones were converted", 0) == 0) {
            warning += "; --as-stored ignores it too";
        }
        warn_once(warning.insert(0, shown_name(name) + ": "));
    }
}

void References::measure_one(Photo photo, std::size_t index, const SourceKind& kind, const Device& device,
                             MeasuredReferences& all) {
    for (const std::string& warning : photo.warnings) {
        warn_once(warning);
    }
    // The pixels are chosen first, because converting the colours would change the nodata value.
    const std::optional<Mask> mask = mask_for(photo, index);
    Image<uint8_t> chosen = all.pooled.choose_pixels(photo.view(), mask);
    if (!options_.preview.empty() && index == thumbnails_.size() && index < most_previewed) {
        thumbnails_.push_back(thumbnail(photo));
    }
    convert_for(kind, photo, options_.references[index]);

    const Orientation own = photo.metadata.orientation();
    const Orientation wanted = compares_places(options_.grading.method) ? kind.metadata.orientation() : own;
    if (own != wanted && !chosen.empty()) {
        const ConstPixelView turned = reoriented(chosen, own, wanted);
        Image<uint8_t> copy(turned.width(), turned.height(), 1, Device(), uninitialized);
        convert(turned, copy);
        chosen = std::move(copy);
    }
    ConstPixelView pixels = reoriented(photo.view(), own, wanted);
    PixelBuffer on_device;
    if (device != pixels.device()) {
        on_device = PixelBuffer(pixels.width(), pixels.height(), pixels.format(), device);
        convert(pixels, on_device);
        pixels = on_device;
    }

    const Colours colours = all.pooled.add_chosen(pixels, chosen);
    if (index < thumbnails_.size()) {
        all.previewed.push_back(colours.levels);
    }
    if (options_.may_hint) {
        all.for_hint.add_chosen(pixels, chosen);
    }
}

MeasuredReferences References::measure_all(const SourceKind& kind, const Device& device) {
    MeasuredReferences all{Reference(options_.grading, kind.is_grey),
                           Reference({Method::automatic}, kind.is_grey)};
    std::future<Photo> next = first_.valid() ? std::move(first_) : start_reading(0);
    for (std::size_t index = 0; index < options_.references.size(); ++index) {
        Photo photo = std::exchange(next, start_reading(index + 1)).get();
        naming_file(options_.references[index],
                    [&] { measure_one(std::move(photo), index, kind, device, all); });
    }
    for (const std::string& warning : all.pooled.warnings()) {
        warn_once(with_file_name(options_.references[0], warning));
    }
    return all;
}

bool References::are_measured_alike(const SourceKind& a, const SourceKind& b) const {
    return a.is_grey == b.is_grey &&
           (!compares_places(options_.grading.method) ||
            a.metadata.orientation() == b.metadata.orientation()) &&
           (options_.as_stored || same_colour_space(a.metadata, b.metadata));
}

std::shared_ptr<const MeasuredReferences> References::measured_for(const SourceKind& kind,
                                                                   const Device& device) {
    const std::lock_guard lock(mutex_);
    for (const auto& [known_kind, measured] : measured_) {
        if (are_measured_alike(known_kind, kind)) {
            return measured;
        }
    }
    if (measured_.size() == most_kinds_kept) {
        measured_.pop_front();
    }
    try {
        if (failure_.empty()) {
            auto measured = std::make_shared<const MeasuredReferences>(measure_all(kind, device));
            return measured_.emplace_back(kind, std::move(measured)).second;
        }
    } catch (const Error& error) {
        failure_ = error.what();
    }
    throw JobFailure(failure_);
}

std::vector<PreviewPanel> References::panels_for(const SourceKind& kind, const Device& device) {
    const std::shared_ptr<const MeasuredReferences> measured = measured_for(kind, device);
    const std::lock_guard lock(mutex_);
    std::vector<PreviewPanel> panels;
    for (const Histogram& counts : measured->previewed) {
        panels.push_back({"Reference", thumbnails_[panels.size()].to(Device()), counts});
    }
    return panels;
}

}  // namespace bromide::app
