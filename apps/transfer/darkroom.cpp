#include "transfer/darkroom.h"

#include "common/device_option.h"
#include "common/messages.h"
#include "common/pictures.h"
#include "transfer/faults.h"

namespace bromide::app {

namespace {

void warn(const Warnings& warnings) {
    report_warnings(transfer_name, warnings);
}

/// A batch must not go on without the LUT or the preview, nor without the photo that they came from.
template <class Save>
void save_extra(const Save& save) {
    try {
        warn(save());
    } catch (const Error& error) {
        throw JobFailure(error.what());
    }
}

bool tints_grey(const Look& look) {
    for (int level = 0; level <= 16; ++level) {
        const float grey = static_cast<float>(level) / 16;
        const auto [r, g, b] = look({grey, grey, grey});
        if (std::max({r, g, b}) - std::min({r, g, b}) > 2.0F / 255) {
            return true;
        }
    }
    return false;
}

}  // namespace

Darkroom::Darkroom(const TransferOptions& options)
    : options_(options), references_(options), device_(open_for_files(options.device)) {
    if (!options.mask.empty()) {
        measured_ = mask_.emplace(options.mask, options.loading).measured(device_);
        shares_ = options.confine ? mask_->shares(options.feather, device_) : Image<uint8_t>();
    }
}

Photo Darkroom::load(const Frame& frame, int threads) const {
    LoadOptions loading = options_.loading;
    loading.threads = threads;
    Photo photo = load_photo(frame.source, loading);
    if (options_.nodata_in(photo) != options_.nodata) {
        throw Misfit("it has 8 bits, and --nodata is above 255");
    }
    if (mask_) {
        mask_->align(photo);
    }
    move_to(device_, photo);
    return photo;
}

Colours Darkroom::colours_of(const Photo& photo, Method method) const {
    const MeasureOptions measuring{mask_ ? std::optional(measured_.view()) : std::nullopt, options_.nodata};
    return std::visit([&](const auto& image) { return bromide::measure(image, method, measuring); },
                      photo.pixels);
}

Colours Darkroom::measure(const Photo& photo, const Frame& frame) const {
    Colours colours = colours_of(photo, options_.method);
    if (colours.count() == 0 && mask_) {
        throw Error(ErrorCode::invalid_argument, frame.source + ": the mask " + mask_->path() +
                                                     " covers only transparent or nodata pixels");
    }
    if (colours.count() == 0) {
        warn({frame.source + ": every pixel is transparent" + (options_.nodata ? " or nodata" : "") +
              ", so there is nothing to match"});
    }
    return colours;
}

Look Darkroom::match(const Colours& present, const Space& space) {
    const Colours reference = wanted(space);
    return present.count() > 0 ? fit(present, reference, options_.fitting) : Look();
}

void Darkroom::apply(const Grade& grade, Photo& photo) const {
    const ApplyOptions applying{
        options_.confine ? std::optional(shares_.view()) : std::nullopt, options_.nodata,
        options_.dither ? std::optional(options_.seed) : std::nullopt, options_.keep_detail};
    grade.apply(photo, applying);
}

PreviewPanel Darkroom::panel_of(const char* title, const Photo& photo) const {
    return {title, thumbnail(photo), colours_of(photo, Method::histogram).levels};
}

void Darkroom::print(Photo photo, const Grade& grade, const Frame& frame, bool with_extras, int threads) {
    const Look& look = grade.look();
    if (photo.is_grey() && !options_.lut.empty() && tints_grey(look)) {
        warn({frame.source + ": it is grey and stays so, without the LUT's colours"});
    }

    // The photo is written last, so that a failure leaves any earlier one.
    if (with_extras && !options_.save_lut.empty()) {
        save_extra([&] { return save_cube(look, options_.save_lut, options_.cube); });
    }
    if (with_extras && !options_.preview.empty()) {
        std::vector<PreviewPanel> panels = references_.panels_in(Space::of(photo), device_);
        panels.insert(panels.begin(), panel_of("Source", photo));
        apply(grade, photo);
        panels.push_back(panel_of("Result", photo));
        save_extra([&] { return save(draw_preview(panels, look), options_.preview); });
    } else if (!frame.output.empty()) {
        apply(grade, photo);
    }
    if (!frame.output.empty()) {
        SaveOptions saving = options_.saving;
        saving.threads = threads;
        warn(save(photo, frame.output, saving));
    }
    if (options_.nodata && output_format(frame.output) == FileFormat::jpeg) {
        warn({frame.output + ": JPEG is lossy, so not all nodata pixels keep their value"});
    }
}

}  // namespace bromide::app
