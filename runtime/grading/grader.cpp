#include <bromide/grading.h>

#include <algorithm>
#include <cmath>

#include "checks.h"
#include "grading/steps.h"
#include "looks/methods.h"

namespace bromide {

using detail::fail;

/// The source's mask in the two forms that the steps take, on the sources' device.
struct Grader::Masks {
    Image<uint8_t> area;    ///< Empty without a mask.
    Image<uint8_t> shares;  ///< Empty unless the change is confined.
    Warnings warnings;
};

namespace {

constexpr std::string_view op = "grade";
constexpr std::string_view role = "source";

void require_valid(const GradeOptions& options) {
    detail::require_between(op, "strength", options.strength, 0, 1);
    detail::require_between(op, "max_slope", options.max_slope.value_or(1), 1, HUGE_VAL);
    if (options.confine && !options.mask) {
        fail(ErrorCode::invalid_argument, op, "confine needs a mask");
    }
    if (options.feather != 0 && !options.confine) {
        fail(ErrorCode::invalid_argument, op, "feather needs confine");
    }
    if (options.method == Method::local && options.must_be_global) {
        fail(ErrorCode::invalid_argument, op,
             "the method local changes each place differently, so it cannot go with must_be_global");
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

Warnings warnings_for(const PixelFormat& format, const Grade& grade) {
    if (grade.is_borrowed && format.colour_count() == 1 && grade.look().is_global() &&
        tints_grey(grade.look())) {
        return {"source: it is grey and stays so, without the look's colours"};
    }
    return {};
}

}  // namespace

Look detail::fit_as(Method method, Colours source, Colours reference, const FitOptions& options) {
    source.method = reference.method = method;
    return fit(source, reference, options);
}

Grade detail::finished(Look look, const GradeOptions& options) {
    look.only = options.only;
    look.strength = options.strength;
    return {std::move(look)};
}

Grader::Grader(const GradeOptions& options, const Device& device) : options_(options) {
    require_valid(options);
    Masks masks;
    if (const std::optional<Mask>& mask = options.mask) {
        masks.warnings = mask->warnings();
        masks.area = mask->measured_area(device);
        if (options.confine) {
            masks.shares = mask->shares(options.feather, device);
        }
        if (options.confine && mask->brightest() < 128) {
            masks.warnings.push_back("mask: the mask is nowhere white, so at most " +
                                     std::to_string(mask->brightest() * 100 / 255 + 1) +
                                     "% of the change is made");
        }
    }
    if (options.reference_mask) {
        for (const std::string& warning : options.reference_mask->warnings()) {
            masks.warnings.push_back("reference " + warning);
        }
    }
    masks_ = std::make_shared<const Masks>(std::move(masks));
}

const GradeOptions& Grader::options() const {
    return options_;
}

const Warnings& Grader::warnings() const {
    return masks_->warnings;
}

Grader Grader::with_method(Method method) const {
    Grader other = *this;
    other.options_.method = method;
    require_valid(other.options_);
    return other;
}

Grader Grader::with_nodata(std::optional<float> nodata) const {
    Grader other = *this;
    other.options_.nodata = nodata;
    return other;
}

Measurement Grader::measure(ConstPixelView source, const Progress& progress) const {
    MeasureOptions measuring{{}, options_.nodata};
    measuring.progress = progress;
    if (options_.mask) {
        detail::require_size_of(*options_.mask, role, source.width(), source.height());
        measuring.mask = masks_->area.view();
    }
    return checked(bromide::measure(source, options_.method, measuring));
}

Measurement Grader::measure(const TiledPicture& source, const Progress& progress) const {
    MeasureOptions measuring{{}, options_.nodata};
    measuring.progress = progress;
    if (options_.mask) {
        detail::require_size_of(*options_.mask, role, source.width, source.height);
    }
    return checked(detail::measure_tiles(source, role, options_.method, measuring, masks_->area));
}

Measurement Grader::checked(Colours colours) const {
    if (colours.count() > 0) {
        return {std::move(colours)};
    }
    if (options_.mask) {
        fail(ErrorCode::invalid_argument, role, "the mask covers only transparent or nodata pixels");
    }
    return {std::move(colours),
            {std::string("source: every pixel is transparent") + (options_.nodata ? " or nodata" : "") +
             ", so there is nothing to match"}};
}

Grade Grader::fit(const Colours& source, const Reference& reference) const {
    if (reference.empty()) {
        fail(ErrorCode::invalid_argument, "reference", "no picture has been added to it");
    }
    if (source.count() == 0) {
        return {};
    }
    const FitOptions fitting{options_.max_slope};
    if (source.method != Method::automatic || reference.colours().method != Method::automatic) {
        return detail::finished(bromide::fit(source, reference.colours(), fitting), options_);
    }
    MethodChoice choice;
    Grade grade = detail::finished(
        detail::choose_and_fit(source, reference.colours(), fitting, options_.must_be_global, choice),
        options_);
    grade.choice = choice;
    return grade;
}

Grade Grader::borrow(Look look) const {
    Grade grade = detail::finished(std::move(look), options_);
    grade.is_borrowed = true;
    return grade;
}

ApplyOptions Grader::apply_options(int width, int height) const {
    ApplyOptions applying{{}, options_.nodata, options_.dither_seed, options_.keep_detail};
    if (options_.confine && options_.mask) {
        detail::require_size_of(*options_.mask, role, width, height);
        applying.mask = masks_->shares.view();
    }
    return applying;
}

ApplyOptions Grader::options_for(const Tile& tile) const {
    ApplyOptions applying = apply_options(tile.picture_width, tile.picture_height);
    applying.tile = tile;
    if (applying.mask) {
        applying.mask = applying.mask->region(tile.box);
    }
    return applying;
}

Warnings Grader::apply(ConstPixelView source, const Grade& grade, PixelView out,
                       const Progress& progress) const {
    ApplyOptions applying = apply_options(source.width(), source.height());
    applying.progress = progress;
    apply_look(source, grade.prepared, out, applying);
    return warnings_for(source.format(), grade);
}

Warnings Grader::apply(const TiledPicture& source, const Grade& grade, const TileWriter& write,
                       const Progress& progress) const {
    if (!write) {
        fail(ErrorCode::invalid_argument, op, "there is no function to write the tiles");
    }
    const std::vector<Box> tiles = source.tiles();
    PixelBuffer buffer;
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        detail::report_progress(progress, static_cast<double>(i) / static_cast<double>(tiles.size()));
        const Box& box = tiles[i];
        const ApplyOptions applying = options_for({box, source.width, source.height});
        const ConstPixelView pixels = detail::read_box(source, role, source_box(applying));
        if (i == 0) {
            // No tile is larger than the first.
            buffer = PixelBuffer(box.width, box.height, pixels.format(), pixels.device());
        }
        const PixelView out = buffer.region({0, 0, box.width, box.height});
        apply_look(pixels, grade.prepared, out, applying);
        write(box, out);
    }
    detail::report_progress(progress, 1);
    return warnings_for(buffer.format(), grade);
}

}  // namespace bromide
