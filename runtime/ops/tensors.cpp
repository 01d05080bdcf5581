#include <bromide/smooth.h>

#include <cmath>

#include "checks.h"
#include "ops/planes.h"
#include "pipeline_call.h"
#include "pipelines/diffusion_tensors.h"
#include "pipelines/gradient_products.h"

namespace bromide::detail {

namespace {

/// Cut off at 4 sigma, and scaled to keep a constant.
Taps gaussian(double sigma) {
    Taps taps{{1}};
    double total = 1;
    for (int i = 1; i <= static_cast<int>(std::ceil(4 * sigma)); ++i) {
        total += 2 * taps.weights.emplace_back(static_cast<float>(std::exp(-i * i / (2 * sigma * sigma))));
    }
    for (float& weight : taps.weights) {
        weight = static_cast<float>(weight / total);
    }
    return taps;
}

/// Scaled to give a ramp's slope.
Taps gaussian_derivative(double sigma) {
    Taps taps{gaussian(sigma).weights, -1};
    double slope = 0;
    for (std::size_t i = 0; i < taps.weights.size(); ++i) {
        taps.weights[i] *= static_cast<float>(i);
        slope += 2.0 * static_cast<double>(i) * taps.weights[i];
    }
    for (float& weight : taps.weights) {
        weight = static_cast<float>(weight / slope);
    }
    return taps;
}

/// Adds a tensor's three planes as both the inputs and the outputs of a call.
PipelineCall& tensor_in_place(PipelineCall& call, const Planes& entries) {
    return call.whole_input("xx", entries[0])
        .whole_input("xy", entries[1])
        .whole_input("yy", entries[2])
        .whole_output("output.0", entries[0])
        .whole_output("output.1", entries[1])
        .whole_output("output.2", entries[2]);
}

}  // namespace

void structure_tensors(const RawView& image, SampleType type, const StructureOptions& options,
                       const RawView& out) {
    constexpr std::string_view op = "structure_tensors";
    require_channels(op, image.channels, options.has_alpha ? 2 : 1);
    require_between(op, "the window", options.window, 0, 1000);
    if (image.channels != 3 || out.channels != 3 || !same_pixels(image, out)) {
        require_output(op, image, out, image.width, image.height, 3);
    }
    require_span(op, image);
    require_span(op, out);
    require_magnitude(op, "the image", image, type, 1e15F);
    if (image.empty()) {
        return;
    }

    Planes products;
    for (int entry = 0; entry < 3; ++entry) {
        products.push_back(Plane::filled(image, 0));
    }
    const int colours = image.channels - (options.has_alpha ? 1 : 0);
    const Taps blur = gaussian(1), slope = gaussian_derivative(1);
    for (int c = 0; c < colours; ++c) {
        // The root makes the sum of the products their mean.
        const Plane plane =
            split_plane(image, type, c, static_cast<float>(1 / (full_scale(type) * std::sqrt(colours))));
        const Plane g1 = convolve(plane, slope, blur), g2 = convolve(plane, blur, slope);
        PipelineCall call = plane_call("gradient_products", image.device);
        tensor_in_place(call.whole_input("g1", g1).whole_input("g2", g2), products).run();
    }
    const Taps window = gaussian(options.window);
    for (Plane& product : products) {
        product = convolve(product, window, window);
    }
    merge_planes(products, unit_gains, SampleType::float32, out);
}

void diffusion_tensors(const RawView& structure, const TensorOptions& options, const RawView& out) {
    constexpr std::string_view op = "diffusion_tensors";
    require_shape(op, "the input", structure, structure.width, structure.height, 3);
    require_elementwise_output(op, structure, out);
    require_between(op, "the power", options.power, 0, 100);
    require_between(op, "epsilon", options.epsilon, 1e-30F, 1e30F);
    require_between(op, "the eigenvalue across", options.across, 0, 1e6);
    require_between(op, "the eigenvalue along", options.along, 0, 1e6);
    require_span(op, structure);
    require_magnitude(op, "the input", structure, SampleType::float32, 1e32F);
    if (structure.empty()) {
        return;
    }
    const Planes entries = split_planes(structure);
    PipelineCall call = plane_call(op, structure.device);
    tensor_in_place(call, entries)
        .scalar("epsilon", options.epsilon)
        .scalar("power", options.power)
        .scalar("across", options.across)
        .scalar("along", options.along)
        .run();
    merge_planes(entries, unit_gains, SampleType::float32, out);
}

}  // namespace bromide::detail
