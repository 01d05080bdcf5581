#include "ops/ycbcr.h"

#include "pipeline_call.h"
#include "pipelines/rgb_to_plane.h"
#include "pipelines/ycbcr_to_rgb.h"
#include "pixels/layout.h"

namespace bromide::detail {

namespace {

/// A sample is its `zero` plus its `span` times a luma from 0 to 1, or a chroma from -0.5 to 0.5.
struct Levels {
    double zero;
    double span;
};

Levels levels_of(const YcbcrLayout& layout, int plane) {
    const double step = 1 << (layout.bits - 8);
    const double zero = plane > 0 ? 128 * step : layout.is_full_range ? 0 : 16 * step;
    return {zero, layout.is_full_range ? 256 * step - 1 : (plane > 0 ? 224 : 219) * step};
}

RawView plane_of(const YcbcrLayout& layout, const void* planes, int plane) {
    const std::size_t start = plane == 0 ? 0 : layout.luma_bytes() + (plane - 1) * layout.chroma_bytes();
    const int width = plane == 0 ? layout.width : layout.chroma_width();
    return RawView::borrow(static_cast<const uint8_t*>(planes) + start, width,
                           plane == 0 ? layout.height : layout.chroma_height(), 1, width,
                           sample_bytes(layout.type()));
}

VariantKey key_of(std::string_view op, const YcbcrLayout& layout, bool is_halved) {
    return {op, layout.type(), layout.type(), 3, is_halved ? "halved" : "plain"};
}

}  // namespace

void ycbcr_to_rgb(const YcbcrLayout& layout, const void* planes, PixelView rgb, int top) {
    const auto rows_of = [&](int plane) {
        const RawView whole = plane_of(layout, planes, plane);
        const int first = plane > 0 && layout.halves_rows ? top / 2 : top;
        return whole.region({0, first, whole.width, whole.height - first});
    };
    PipelineCall call(key_of("ycbcr_to_rgb", layout, layout.halves_columns), Device());
    call.whole_input("luma", rows_of(0))
        .whole_input("blue", rows_of(1))
        .whole_input("red", rows_of(2))
        .scalar("row_shift", layout.halves_rows ? 1 : 0);

    const double red = layout.red_share, blue = layout.blue_share, green = 1 - red - blue;
    const std::array<std::array<double, 3>, 3> matrix{
        {{1, 0, 2 * (1 - red)},
         {1, -2 * (1 - blue) * blue / green, -2 * (1 - red) * red / green},
         {1, 2 * (1 - blue), 0}}};
    int index = 0;
    const auto pass = [&](double value) {
        call.scalar("matrix_" + std::to_string(index++), static_cast<float>(value));
    };
    for (const auto& row : matrix) {
        double offset = 0;
        for (int plane = 0; plane < 3; ++plane) {
            const Levels levels = levels_of(layout, plane);
            const double weight = row[plane] * full_scale(layout.type()) / levels.span;
            offset -= weight * levels.zero;
            pass(weight);
        }
        pass(offset);
    }
    call.whole_output("rgb", as_view(rgb.raw()).value()).run();
}

void rgb_to_ycbcr(const YcbcrLayout& layout, ConstPixelView rgb, void* planes) {
    const double red = layout.red_share, blue = layout.blue_share, green = 1 - red - blue;
    const std::array<std::array<double, 3>, 3> matrix{{{red, green, blue},
                                                       {red / (2 * blue - 2), green / (2 * blue - 2), 0.5},
                                                       {0.5, green / (2 * red - 2), blue / (2 * red - 2)}}};
    for (int plane = 0; plane < 3; ++plane) {
        const Levels levels = levels_of(layout, plane);
        const auto weight = [&](int channel) {
            return static_cast<float>(matrix[plane][channel] * levels.span / full_scale(layout.type()));
        };
        PipelineCall(key_of("rgb_to_plane", layout, plane > 0 && layout.halves_columns), Device())
            .whole_input("rgb", as_view(rgb.raw()).value())
            .scalar("row_shift", layout.halves_rows ? 1 : 0)
            .scalar("weights_0", weight(0))
            .scalar("weights_1", weight(1))
            .scalar("weights_2", weight(2))
            .scalar("weights_3", static_cast<float>(levels.zero))
            .scalar("highest", static_cast<float>((1 << layout.bits) - 1))
            .whole_output("plane", plane_of(layout, planes, plane))
            .run();
    }
}

}  // namespace bromide::detail
