// definition.h says what these compute. The gradients and the blur of their products come from planes/. The
// diffusion tensors are built from the structure tensor's own entries, with no angle, sine or cosine.

#include "common/planes.h"
#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;

/// Adds a gradient's outer product to three planes. They may also be the output.
class GradientProducts : public VariantGenerator<GradientProducts> {
public:
    PlaneInput g1{"g1"}, g2{"g2"};
    PlaneInput xx{"xx"}, xy{"xy"}, yy{"yy"};
    PlaneOutput output{"output", 3};
    BlockThreads block_threads;

    void generate() {
        const Var x("x"), y("y");
        const Expr dx = inside(g1)(x, y), dy = inside(g2)(x, y);
        Func sums("sums");
        sums(x, y) = {inside(xx)(x, y) + dx * dx, inside(xy)(x, y) + dx * dy, inside(yy)(x, y) + dy * dy};
        schedule_plane(output.write(sums), get_target(), block_threads);
    }
};

/// Keeps a structure tensor's eigenvectors and replaces its eigenvalues. The output may be the input.
class DiffusionTensors : public VariantGenerator<DiffusionTensors> {
public:
    PlaneInput xx{"xx"}, xy{"xy"}, yy{"yy"};
    Input<float> epsilon{"epsilon"};
    Input<float> power{"power"};
    Input<float> across{"across"};
    Input<float> along{"along"};
    PlaneOutput output{"output", 3};
    BlockThreads block_threads;

    void generate() {
        constexpr float tiny = 1e-30F;
        const Var x("x"), y("y");
        const Expr a = inside(xx)(x, y), b = inside(xy)(x, y), c = inside(yy)(x, y);

        // The entries are divided by the largest, so that no square overflows, and none that matters
        // underflows.
        const Expr unit = strict_float(1.0F / (max(abs(a), abs(b), abs(c)) + epsilon));
        const Expr mean = strict_float((a + c) * unit) / 2, skew = strict_float((a - c) * unit) / 2;
        const Expr cross = strict_float(b * unit), floor = strict_float(epsilon * unit);
        const Expr radius = sqrt(skew * skew + cross * cross + tiny);
        const Expr ratio = (max(mean - radius, 0) + floor) / (max(mean + radius, 0) + floor);
        const Expr excess = across * exp(max(power * log(clamp(ratio, tiny, 1)), -60)) - along;

        // For the unit vector n across the features, n n' = (I + [skew cross; cross -skew] / radius) / 2.
        const Expr middle = along + excess / 2, turn = excess / (2 * radius);
        Func tensors("tensors");
        tensors(x, y) = {middle + turn * skew, turn * cross, middle - turn * skew};
        schedule_plane(output.write(tensors), get_target(), block_threads);
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::GradientProducts, gradient_products)
HALIDE_REGISTER_GENERATOR(bromide::halide::DiffusionTensors, diffusion_tensors)
