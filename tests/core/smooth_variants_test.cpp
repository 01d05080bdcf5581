// The smoothing pipelines are checked through the public ops that run them.

#include <bromide/detail/pipeline_constants.h>

#include "core/harness.h"
#include "reference/smoothing.h"

using namespace bromide;
using namespace bromide::test;
using detail::VariantKey;
using reference::largest_difference;

namespace {

/// A random field for a trial, on the host and as regions on the device. Some trials leave out a part.
struct RandomField {
    explicit RandomField(const Trial& trial)
        : tensors(reference::noise_tensors(trial.width, trial.height, trial.seed + 1)),
          scale(reference::noise<float>(trial.width, trial.height, 1, trial.seed + 2)),
          placed_tensors(tensors, trial.output),
          placed_scale(scale, trial.input) {
        if (trial.seed % 5 != 0) {
            on_host.tensors = tensors;
            on_device.tensors = placed_tensors.view();
        }
        if (trial.seed % 3 != 0) {
            on_host.scale = scale;
            on_device.scale = placed_scale.view();
        }
    }

    Image<float> tensors, scale;
    Placed<float> placed_tensors, placed_scale;
    DiffusionField on_host, on_device;
};

/// Variants for planes are tried on one channel only, so this gives the small trials more.
Trial with_any_channels(Trial trial) {
    trial.channels = trial.width * trial.height < 10000 ? 1 + static_cast<int>((trial.seed >> 8) % 4) : 1;
    return trial;
}

void check_diffusion(const VariantKey& /*key*/, const Trial& given) {
    const Trial trial = with_any_channels(given);
    const Image<float> image = trial.noise<float>();
    RandomField field(trial);
    Placed<float> out(trial.width, trial.height, trial.channels, trial.output);
    diffusion(Placed<float>(image, trial.input).view(), out.view(), 1.5, field.on_device);
    CHECK(largest_difference(out.result(), reference::diffusion(image, 1.5, field.on_host)) <= 2e-6);
}

/// No smoothing, so the planes must give back exactly what went in.
void check_round_trip(const VariantKey& key, const Trial& trial) {
    with_photo_type(key.op == "split_plane" ? key.input : key.output, [&](auto zero) {
        using T = decltype(zero);
        const Image<T> image = trial.noise<T>();
        const Image<float> nowhere(trial.width, trial.height, 1, device());
        Placed<T> out(trial.width, trial.height, trial.channels, trial.output);
        smooth_along(Placed<T>(image, trial.input).view(), out.view(), Axis::y, 1, nowhere);
        CHECK(largest_difference(out.result(), image) == 0);
    });
}

/// Iterates are far more sensitive to a wrong dot product than the solution is.
void check_iterates(const VariantKey& /*key*/, const Trial& trial) {
    const Image<float> image = trial.noise<float>();
    RandomField field(trial);
    Placed<float> pixels(image, trial.input);
    smooth(pixels.view(), pixels.view(), 3, field.on_device, {1e-6, 3});
    CHECK(largest_difference(pixels.result(), reference::smooth(image, 3, field.on_host, 1e-6, 3)) <= 1e-5);
}

void check_lines(const VariantKey& /*key*/, const Trial& given) {
    const Trial trial = with_any_channels(given);
    const Image<float> image = trial.noise<float>();
    RandomField field(trial);
    for (const Axis axis : {Axis::x, Axis::y}) {
        Placed<float> out(trial.width, trial.height, trial.channels, trial.output);
        smooth_along(Placed<float>(image, trial.input).view(), out.view(), axis, 5, field.on_device.scale);
        CHECK(largest_difference(out.result(),
                                 reference::smooth_along(image, axis, 5, field.on_host.scale)) <= 1e-5);
    }
}

void check_structure(const VariantKey& /*key*/, const Trial& given) {
    const Trial trial = with_any_channels(given);
    const Image<float> image = trial.noise<float>();
    const StructureOptions options{static_cast<float>(trial.seed % 4) * 0.6F, trial.channels % 2 == 0};
    Placed<float> out(trial.width, trial.height, 3, trial.output);
    structure_tensors(Placed<float>(image, trial.input).view(), out.view(), options);
    CHECK(largest_difference(out.result(), reference::structure_tensors(image, options)) <= 1e-6);
}

void check_eigenvalues(const VariantKey& /*key*/, const Trial& trial) {
    const Image<float> structure = reference::noise_tensors(trial.width, trial.height, trial.seed);
    const TensorOptions options{static_cast<float>(trial.seed % 4), 0.01F, 0.75F, 1.25F};
    Placed<float> tensors(structure, trial.input);
    diffusion_tensors(tensors.view(), tensors.view(), options);
    CHECK(largest_difference(tensors.result(), reference::diffusion_tensors(structure, options)) <= 1e-4);
}

const VariantCheck split_check("split_plane", check_round_trip);
const VariantCheck merge_check("merge_planes", check_round_trip);
const VariantCheck weights_check("cell_weights", check_diffusion);
const VariantCheck pass_check("solver_pass", check_iterates);
const VariantCheck scalars_check("solver_scalars", check_iterates);
const VariantCheck columns_check("smooth_columns", check_lines);
const VariantCheck convolve_check("convolve_plane", check_structure);
const VariantCheck products_check("gradient_products", check_structure);
const VariantCheck eigenvalues_check("diffusion_tensors", check_eigenvalues);

}  // namespace

TEST_CASE("the solver takes more rows of tiles than a GPU's second block index counts", "[smooth]") {
    // Other devices have no such limit, and would be slow at reaching it.
    const int tiles = device().info().is_gpu ? 65536 : 1024;
    check_iterates({}, {2, tiles * detail::solver::gpu_tile_height + 1, 1, {}, {}, 1});
}
