// definition.h says what these compute. Chroma is repeated on the way to RGB and averaged on the way back, so
// a frame that is not changed in between gets its own samples again, and its chroma is not blurred. Only the
// host has them, since that is where video is decoded. In the mode "halved" two columns share a sample.

#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;

namespace {

constexpr int lanes = 16;
constexpr int rows_per_task = 32;

template <class Argument>
void declare(Argument& buffer, const Type& type) {
    buffer.set_type(type);
    buffer.set_dimensions(2);
}

template <class Argument>
void start_at_origin(Argument& buffer) {
    buffer.dim(0).set_min(0).dim(1).set_min(0);
}

Expr rounded(const Type& type, const Expr& value, const Expr& highest) {
    return cast(type, cast<int>(clamp(value + 0.5F, 0.0F, highest)));
}

}  // namespace

class YcbcrToRgb : public VariantGenerator<YcbcrToRgb> {
public:
    Input<Buffer<>> luma{"luma"};
    Input<Buffer<>> blue{"blue"};
    Input<Buffer<>> red{"red"};
    Input<int> row_shift{"row_shift"};  ///< 1 if two rows share their chroma.
    Input<float[12]> matrix{"matrix"};
    Output<Buffer<>> rgb{"rgb"};

    void configure() {
        for (auto* plane : {&luma, &blue, &red}) {
            declare(*plane, input_type);
        }
        declare(rgb, output_type);
    }

    void generate() {
        const Var x("x"), y("y"), pixel("pixel"), channel("channel"), lane("lane");
        const Type type = output_type;
        const Expr column = x / 3, chroma_x = mode.value() == "halved" ? column / 2 : column;
        const Expr chroma_y = select(row_shift > 0, y / 2, y);
        const auto mixed = [&](int row) {
            return rounded(type,
                           matrix[4 * row] * luma(column, y) +
                               matrix[4 * row + 1] * blue(chroma_x, clamp(chroma_y, 0, blue.dim(1).max())) +
                               matrix[4 * row + 2] * red(chroma_x, clamp(chroma_y, 0, red.dim(1).max())) +
                               matrix[4 * row + 3],
                           cast<float>(type.max()));
        };
        rgb(x, y) = mux(x % 3, {mixed(0), mixed(1), mixed(2)});

        for (auto* plane : {&luma, &blue, &red}) {
            start_at_origin(*plane);
        }
        rgb.dim(0).set_bounds(0, 3 * luma.dim(0).extent()).dim(1).set_min(0);
        rgb.split(x, pixel, channel, 3, TailStrategy::RoundUp)
            .split(pixel, pixel, lane, 2 * lanes, TailStrategy::GuardWithIf)
            .reorder(channel, lane, pixel)
            .unroll(channel)
            .vectorize(lane)
            .parallel(y, rows_per_task, TailStrategy::GuardWithIf);
    }
};

class RgbToPlane : public VariantGenerator<RgbToPlane> {
public:
    Input<Buffer<>> rgb{"rgb"};
    Input<int> row_shift{"row_shift"};
    Input<float[4]> weights{"weights"};
    Input<float> highest{"highest"};  ///< 1023 for 10 bits.
    Output<Buffer<>> plane{"plane"};

    void configure() {
        declare(rgb, input_type);
        declare(plane, output_type);
    }

    void generate() {
        const Var x("x"), y("y");
        const bool is_halved = mode.value() == "halved";
        const Expr last_column = rgb.dim(0).extent() / 3 - 1, last_row = rgb.dim(1).max();
        const Expr top = clamp(select(row_shift > 0, 2 * y, y), 0, last_row);
        const auto sample = [&](int channel) {
            const auto at = [&](const Expr& row) { return cast<int>(rgb(3 * x + channel, row)); };
            return cast<float>(is_halved ? at(top) + at(clamp(top + row_shift, 0, last_row)) : at(y));
        };
        Func mixed("mixed");
        mixed(x, y) = weights[0] * sample(0) + weights[1] * sample(1) + weights[2] * sample(2);
        const auto column = [&](int which) { return mixed(min(likely(2 * x + which), last_column), y); };
        plane(x, y) = rounded(output_type,
                              (is_halved ? (column(0) + column(1)) / 4 : mixed(x, y)) + weights[3], highest);

        start_at_origin(rgb);
        start_at_origin(plane);
        const Var task("task");
        plane.vectorize(x, lanes, TailStrategy::GuardWithIf)
            .split(y, task, y, rows_per_task, TailStrategy::GuardWithIf)
            .parallel(task);
        if (is_halved) {
            mixed.compute_at(plane, y)
                .hoist_storage(plane, task)
                .vectorize(x, lanes, TailStrategy::GuardWithIf);
        }
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::YcbcrToRgb, ycbcr_to_rgb)
HALIDE_REGISTER_GENERATOR(bromide::halide::RgbToPlane, rgb_to_plane)
