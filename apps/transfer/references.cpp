#include "transfer/references.h"

#include <bromide/convert.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/background.h"
#include "transfer/bands.h"

namespace bromide::app {

namespace {

constexpr std::size_t most_previewed = 3;
constexpr std::size_t most_kinds_kept = 8;
constexpr std::size_t most_pages_for_hint = 16;

/// These methods lay one picture over the other, so both must be stored the same way up.
bool compares_places(Method method) {
    return method == Method::light || method == Method::local || method == Method::pair ||
           method == Method::automatic;
}

bool is_unsigned(SampleType type) {
    return type == SampleType::uint8 || type == SampleType::uint16;
}

}  // namespace

std::optional<float> nodata_of(const Page& page, const TransferOptions& options) {
    const Metadata& metadata = page.metadata;
    if (const std::optional<float> given = options.grading.nodata) {
        return metadata.level_step == 1 ? *given
                                        : static_cast<float>(std::round(*given * metadata.level_step));
    }
    // Samples that are not finite are always left out.
    return metadata.nodata && std::isfinite(*metadata.nodata) ? std::optional<float>(*metadata.nodata)
                                                              : std::nullopt;
}

std::optional<float> replace_nodata(Page& page, const TransferOptions& options) {
    const std::optional<float> given = options.grading.nodata ? nodata_of(page, options) : std::nullopt;
    if (given && page.metadata.nodata && holds_value(page.format().type, *given)) {
        page.metadata.nodata = given;
    }
    return given;
}

bool holds_value(SampleType type, float value) {
    const bool is_level =
        value == std::floor(value) && value <= full_scale(type) && value >= (is_unsigned(type) ? 0 : -32768);
    return is_level || type == SampleType::float16 || type == SampleType::float32;
}

References::References(const TransferOptions& options, PictureReader& reader)
    : options_(options), reader_(reader), first_(start_reading(0)) {}

std::future<OpenedInput> References::start_reading(std::size_t index) const {
    if (index >= options_.references.size()) {
        return {};
    }
    return in_background([this, index] {
        Input input(options_.references[index], reader_);
        std::optional<Page> page = input.next();
        return OpenedInput{std::move(input), std::move(page)};
    });
}

template <class Step>
auto References::or_fail_for_good(const Step& step) {
    try {
        if (failure_.empty()) {
            return step();
        }
    } catch (const Error& error) {
        failure_ = error.what();
    }
    throw JobFailure(failure_);
}

int References::colour_count() {
    const std::lock_guard lock(mutex_);
    return or_fail_for_good([&] {
        if (!colour_count_) {
            OpenedInput opened = first_.get();
            colour_count_ = opened.page.value().format().colour_count();
            first_ = std::async(std::launch::deferred,
                                [kept = std::move(opened)]() mutable { return std::move(kept); });
        }
        return *colour_count_;
    });
}

std::optional<MaskFile> References::mask_of(std::size_t index) {
    if (options_.reference_masks.empty()) {
        return std::nullopt;
    }
    const std::string& name = options_.reference_masks[index % options_.reference_masks.size()];
    MaskFile file(name, reader_);
    warnings_.about(name, file.mask().warnings());
    return file;
}

void References::convert_for(const SourceKind& kind, Page& page, const std::string& name) {
    if (options_.as_stored) {
        return;
    }
    // Floats are often linear, and integers that are converted to linear light lose their shadows.
    if (kind.type == SampleType::float32 && is_unsigned(page.format().type) &&
        !same_colour_space(page.metadata, kind.metadata)) {
        PixelFormat floats = page.format();
        floats.type = kind.type;
        page.pixels() = convert(page.pixels(), floats);
    }
    for (std::string warning : convert_colour_space(page, kind.metadata)) {
        const std::string_view other = "the other picture";
        if (const std::size_t at = warning.find(other); at != std::string::npos) {
            warning.replace(at, other.size(), kind.example);
        }
        if (warning.rfind("the tones were converted", 0) == 0) {
            warning += "; --as-stored ignores it too";
        }
        warnings_.add(warning.insert(0, shown_name(name) + ": "));
    }
}

int References::colours_to_take(const Page& page, const SourceKind& kind, const std::string& name) {
    const int own = page.format().colour_count();
    const int taken = is_grey_or_rgb(kind.colours) ? as_grey_or_rgb(own) : std::min(own, kind.colours);
    if (taken < own) {
        warnings_.add(shown_name(name) + ": of its " + std::to_string(own) + " bands, only " +
                      its_first_bands(taken) + " counted for " + kind.example);
    }
    return taken;
}

void References::warn_of_range(const Colours& colours, const SourceKind& kind, const std::string& name) {
    const auto goes_far_beyond = [](const std::vector<ValueCount>& ranks) {
        return !ranks.empty() && (ranks.front().value < -0.25F || ranks.back().value > 2);
    };
    if (is_unsigned(kind.type) && std::any_of(colours.ranks.begin(), colours.ranks.end(), goes_far_beyond)) {
        warnings_.add(
            shown_name(name) +
            ": its values go far beyond black or white, which for floats are 0 and 1, and those of " +
            kind.example + " cannot follow");
    }
}

/// Returns the page's own levels. A page that has a mask is turned upright.
Histogram References::measure_page(Page& page, std::size_t index, const std::optional<MaskFile>& mask_file,
                                   const SourceKind& kind, const Device& device, MeasuredReferences& all) {
    const std::string& name = options_.references[index];
    std::optional<Mask> mask;
    if (mask_file) {
        try {
            mask_file->align(page);
        } catch (const UnsuitedPhoto& unsuited) {
            throw Error(ErrorCode::shape_mismatch, std::string("reference: ") + unsuited.what());
        }
        mask = mask_file->mask();
    }
    if (!options_.preview.empty() && index == thumbnails_.size() && index < most_previewed) {
        thumbnails_.push_back(thumbnail(page.pixels(), page.metadata));
    }
    replace_nodata(page, options_);
    GradeOptions grading = options_.grading;
    grading.nodata = nodata_of(page, options_);
    Reference alone(grading, kind.colours == 1);
    const int colours = colours_to_take(page, kind, name);
    const std::optional<double> stray = stray_nodata_of(page, colours);
    const Orientation own = page.metadata.orientation();
    const Orientation wanted = compares_places(grading.method) ? kind.metadata.orientation() : own;
    const bool keeps_its_colours = options_.as_stored || same_colour_space(page.metadata, kind.metadata);

    if (!is_grey_or_rgb(colours) || (!page.is_in_memory() && own == wanted && keeps_its_colours)) {
        alone.add(strips_of(page, colours, stray, device), mask);
    } else {
        if (colours < page.format().colour_count()) {
            page.pixels() = first_bands(page.pixels(), colours);
        }
        if (stray) {
            spread_nodata(page.pixels(), *stray);
        }
        // The pixels are chosen first, because converting the colours would change the nodata value.
        Image<uint8_t> chosen = alone.choose_pixels(page.pixels(), mask);
        convert_for(kind, page, name);
        if (own != wanted && !chosen.empty()) {
            const ConstPixelView turned = reoriented(chosen, own, wanted);
            Image<uint8_t> copy(turned.width(), turned.height(), 1, Device(), uninitialized);
            convert(turned, copy);
            chosen = std::move(copy);
        }
        ConstPixelView pixels = reoriented(page.pixels(), own, wanted);
        PixelBuffer on_device;
        if (device != pixels.device()) {
            on_device = PixelBuffer(pixels.width(), pixels.height(), pixels.format(), device);
            convert(pixels, on_device);
            pixels = on_device;
        }
        alone.add_chosen(pixels, chosen);
        // A few frames of a clip tell as much as all of them.
        if (options_.may_hint && all.hinted_pages++ < most_pages_for_hint) {
            all.for_hint.add_chosen(pixels, chosen);
        }
    }
    warn_of_range(alone.colours(), kind, name);
    all.pooled.add(alone.colours());
    return alone.colours().levels;
}

void References::measure_file(OpenedInput opened, std::size_t index, const SourceKind& kind,
                              const Device& device, MeasuredReferences& all) {
    const std::string& name = options_.references[index];
    const std::optional<MaskFile> mask = mask_of(index);
    const bool takes_one =
        options_.grading.method == Method::local || options_.grading.method == Method::pair;
    if (takes_one && opened.input.is_sequence()) {
        warnings_.add(shown_name(name) + ": only its first frame is compared with " + kind.example);
    }
    opened.input.pool_for(options_.grading.method);
    for (bool is_first = true; opened.page; is_first = false) {
        const Histogram levels = measure_page(*opened.page, index, mask, kind, device, all);
        if (is_first && index < thumbnails_.size()) {
            all.previewed.push_back(levels);
        }
        opened.page = takes_one ? std::nullopt : opened.input.next(std::move(opened.page));
    }
    warnings_.about(name, opened.input.new_warnings());
}

MeasuredReferences References::none_yet(const SourceKind& kind) const {
    return {Reference(options_.grading, kind.colours == 1),
            Reference({Method::automatic}, kind.colours == 1)};
}

MeasuredReferences References::measure_all(const SourceKind& kind, const Device& device) {
    MeasuredReferences all = none_yet(kind);
    std::future<OpenedInput> next = first_.valid() ? std::move(first_) : start_reading(0);
    for (std::size_t index = 0; index < options_.references.size(); ++index) {
        OpenedInput opened = std::exchange(next, start_reading(index + 1)).get();
        colour_count_ = colour_count_.value_or(opened.page.value().format().colour_count());
        naming_file(options_.references[index],
                    [&] { measure_file(std::move(opened), index, kind, device, all); });
    }
    warnings_.about(options_.references[0], all.pooled.warnings());
    return all;
}

Reference References::measure_alone(Page page, const SourceKind& kind, const Device& device) {
    const std::lock_guard lock(mutex_);
    MeasuredReferences one = none_yet(kind);
    naming_file(options_.references[0], [&] { measure_page(page, 0, mask_of(0), kind, device, one); });
    return one.pooled;
}

bool References::are_measured_alike(const SourceKind& a, const SourceKind& b) const {
    return a.colours == b.colours && (a.type == SampleType::float32) == (b.type == SampleType::float32) &&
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
    auto measured = or_fail_for_good(
        [&] { return std::make_shared<const MeasuredReferences>(measure_all(kind, device)); });
    return measured_.emplace_back(kind, std::move(measured)).second;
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
