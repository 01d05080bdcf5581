// `transfer` for pixels of any layout. It sees samples in the pixels' own encoding.

#include <bromide/apply.h>

#include <cmath>

#include "checks.h"
#include "pixels/working.h"

namespace bromide {

using namespace detail;

namespace {

/// The look of a curve that is in the levels of `type`.
Look grey_look_of(TransferFunction curve, SampleType type) {
    Look look;
    if (type == SampleType::int16) {
        // These are matched as floats, and only a point at each level gives that level exactly its result.
        PointCurve points;
        for (int level = -32768; level <= 32767; ++level) {
            points.inputs.push_back(int16_as_float(level));
            points.outputs.push_back(static_cast<float>(std::floor(curve(level) + 0.5) / full_scale(type)));
        }
        look.input_curves.assign(3, points);
        return look;
    }
    for (float* bound : {&curve.source_min, &curve.source_max, &curve.target_min, &curve.target_max}) {
        *bound /= static_cast<float>(full_scale(type));
    }
    look.curves.assign(3, curve);
    return look;
}

/// One look for red, green and blue, so that they take one pass.
Look joined(const std::vector<Look>& channels) {
    Look look;
    for (const Look& channel : channels) {
        if (channel.curves.empty()) {
            look.input_curves.push_back(channel.input_curves[0]);
        } else {
            look.curves.push_back(channel.curves[0]);
        }
    }
    return look;
}

}  // namespace

void transfer(ConstPixelView pixels, const std::vector<TransferFunction>& curves, PixelView out) {
    const PixelFormat& format = pixels.format();
    if (static_cast<int>(curves.size()) != format.colour_count()) {
        fail(ErrorCode::shape_mismatch, "transfer", curves.size(), " curves do not suit ", to_string(format),
             ": give one for each colour");
    }
    Look look;
    for (const TransferFunction& curve : curves) {
        require_valid(curve);
        look.bands.push_back(grey_look_of(curve, format.type));
    }
    if (curves.size() == 3) {
        look = joined(look.bands);
    }
    if (format.encoding != out.format().encoding) {
        fail(ErrorCode::shape_mismatch, "transfer", "the output has another encoding than the pixels");
    }
    apply_look(ConstPixelView(as_stored(pixels.raw())), look, PixelView(as_stored(out.raw())));
}

}  // namespace bromide
