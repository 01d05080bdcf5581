#include "checks.h"
#include "looks/methods.h"
#include "looks/methods/fits.h"
#include "looks/methods/shared_colours.h"

namespace bromide {

namespace detail {

namespace {

SmallPicture picture_of(std::string_view op, std::string_view role, const Colours& measured) {
    const Thumbnail& thumbnail = measured.thumbnail;
    if (measured.count() == 0) {
        fail(ErrorCode::invalid_argument, op, "no pixel of the ", role, " was measured");
    }
    const auto count = static_cast<std::size_t>(thumbnail.width) * thumbnail.height;
    if (thumbnail.width < 1 || thumbnail.height < 1 || thumbnail.colours.size() != count ||
        thumbnail.weights.size() != count) {
        fail(ErrorCode::invalid_argument, op, "the ", role, " has no thumbnail. Measure it for 'automatic'");
    }
    SmallPicture picture(measured);
    if (picture.coverage() == 0) {
        fail(ErrorCode::invalid_argument, op, "too little of the ", role,
             " is measured: this method looks at one pixel in ", thumbnail.step,
             " each way, and the mask leaves none of those");
    }
    return picture;
}

MethodChoice choose(CommonView& common, bool must_be_global) {
    if (common.lines_up) {
        return must_be_global ? MethodChoice{Method::light,
                                             "the pictures line up, and the look must hold for every place"}
                              : MethodChoice{Method::local, "the pictures line up"};
    }
    if (!common.pairs.empty()) {
        return {Method::light, "the pictures show the same things, framed differently"};
    }
    const Overlap& overlap = common.overlap();
    if (overlap.is_telling && overlap.share > 0.5F && overlap.exposure.size() < 1.3) {
        return {Method::light, "the pictures have most of their colours in common"};
    }
    return {Method::natural, "the pictures show unlike scenes", true};
}

}  // namespace

Look fit_from_thumbnails(const Colours& source, const Colours& reference, const FitOptions& options,
                         bool must_be_global, MethodChoice* choice) {
    const SmallPicture ours = picture_of("fit", "source", source),
                       theirs = picture_of("fit", "reference", reference);
    const auto table_of = [&](const ColourMap& map) {
        if (source.is_grey() && reference.is_grey()) {
            return tabulate_curves([&](Triple grey) { return all_three(luma_in(map(grey))); }, ours, theirs,
                                   options);
        }
        return tabulate(map, ours, theirs, options);
    };

    Method method = source.method;
    if (method == Method::automatic || method == Method::light) {
        CommonView common(ours, theirs);
        if (method == Method::automatic) {
            const MethodChoice chosen = choose(common, must_be_global);
            method = chosen.method;
            if (choice != nullptr) {
                *choice = chosen;
            }
        }
        if (method == Method::light) {
            return table_of(fit_light(ours, theirs, common));
        }
    }
    if (method != Method::local) {
        return table_of(method == Method::pair ? fit_pair(ours, theirs) : fit_natural(ours, theirs));
    }
    LocalFit local = fit_local(ours, theirs, options);
    Look look = local.first ? table_of(local.first) : Look();
    look.field = std::move(local.field);
    // The field's own results are known only at the thumbnail's pixels, so the range is given room.
    if (std::min(ours.range.min, theirs.range.min) < 0) {
        look.range.min =
            std::min(look.range.min, std::max(2 * std::min(ours.range.min, theirs.range.min), -1e30F));
    }
    if (std::max(ours.range.max, theirs.range.max) > 1) {
        look.range.max =
            std::max(look.range.max, std::min(2 * std::max(ours.range.max, theirs.range.max), 1e30F));
    }
    return look;
}

}  // namespace detail

MethodChoice choose_method(const Colours& source, const Colours& reference, bool must_be_global) {
    const detail::SmallPicture ours = detail::picture_of("choose_method", "source", source);
    const detail::SmallPicture theirs = detail::picture_of("choose_method", "reference", reference);
    detail::CommonView common(ours, theirs);
    return detail::choose(common, must_be_global);
}

}  // namespace bromide
