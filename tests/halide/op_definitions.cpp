// Runs the definitions of the primitives and the filters.

#include <bromide/match_histograms.h>

#include "add/definition.h"
#include "box_blur/definition.h"
#include "channels/definition.h"
#include "fill/definition.h"
#include "guided/definition.h"
#include "halide/definitions.h"
#include "histogram/definition.h"
#include "match/definition.h"
#include "ops/planes.h"
#include "ops/ycbcr.h"
#include "planes/definition.h"
#include "reference/smoothing.h"
#include "scan/definition.h"
#include "smooth_columns/definition.h"
#include "solver/definition.h"
#include "table/definition.h"
#include "tensors/definition.h"
#include "transfer/definition.h"
#include "transpose/definition.h"
#include "windows/definition.h"
#include "ycbcr/definition.h"

namespace bromide::test {

namespace {

void check_add() {
    const Image<uint8_t> a = noise<uint8_t>(3, 1), b = noise<uint8_t>(3, 2);
    check_defined(add(a, b), definition::add(func_of(a), func_of(b)));
    const Image<uint32_t> wide = noise<uint32_t>(1, 3);
    check_defined(add(wide, wide), definition::add(func_of(wide), func_of(wide)));
}

void check_fill() {
    Image<uint16_t> image = noise<uint16_t>(3, 1);
    fill(image, 1234);
    check_defined(image, definition::fill(1234));
}

void check_channels() {
    const Image<uint8_t> image = noise<uint8_t>(4, 1), alpha = noise_mask(2);
    check_defined(luma(image), definition::luma(func_of(image)), half_a_level);
    check_defined(visibility_mask(alpha), definition::visibility_mask(func_of(alpha), 1));
}

void check_histogram() {
    const Image<uint8_t> image = noise<uint8_t>(3, 1), mask = noise_mask(2);
    const auto check = [&](const Histogram& counted, const Halide::Func& bins) {
        check_defined(Image<uint64_t>(counted.counts(), Device()),
                      definition::histogram(bins, func_of(mask), width, height));
    };
    check(histogram(image, mask), func_of(image));
    const Image<float> floats = noise<float>(3, 3);
    check(histogram(floats, mask, {16, Range{0.25F, 0.75F}}),
          definition::float_bins(func_of(floats), 16, 0.25F, 0.75F));
}

void check_match() {
    const Image<uint8_t> image = noise<uint8_t>(3, 1), look = noise<uint8_t>(3, 2);
    check_defined(match_histograms(image, look),
                  definition::match_histograms(func_of(image), func_of(look), width, height), half_a_level);
}

void check_transfer() {
    const Image<uint8_t> image = noise<uint8_t>(3, 1);
    const TransferFunction curve{{0, 0.7F, 0.2F, 1}, 20, 230, -10, 270};
    check_defined(transfer(image, curve),
                  definition::transfer(func_of(image), buffer_of(curve.values), 20, 230, -10, 270),
                  half_a_level);
}

void check_transpose() {
    const Image<uint8_t> image = noise<uint8_t>(3, 1);
    check_defined(transpose(image), definition::transpose(func_of(image)));
}

void check_scan() {
    const Image<uint32_t> image = noise<uint32_t>(3, 1);
    check_defined(scan(image), definition::scan_x(func_of(image), width, false));
    check_defined(
        scan(image, Axis::y, Scan::exclusive),
        definition::transpose(definition::scan_x(definition::transpose(func_of(image)), height, true)));
}

void check_table() {
    const Image<uint16_t> image = noise<uint16_t>(3, 1);
    check_defined(summed_area_table(image),
                  definition::summed_area_table(func_of(image), Halide::UInt(64), width, height));
}

void check_box_blur() {
    const Image<uint8_t> image = noise<uint8_t>(4, 1);
    check_defined(box_blur(image, 3), definition::box_blur(func_of(image), 3, width, height), half_a_level);
    check_defined(box_blur(image, 3, Alpha::last),
                  definition::box_blur_with_alpha(func_of(image), 4, 3, width, height), half_a_level);
}

void check_windows() {
    const Image<float> image = noise<float>(3, 1);
    const Image<float> radii = transfer(noise<float>(1, 2), TransferFunction{{0, 1}, 0, 1, -1, 6});
    check_defined(variable_blur(image, radii),
                  definition::variable_blur(func_of(image), func_of(radii), width, height), 1e-5);
    check_defined(local_statistics(image, 2).variance,
                  definition::local_variance(func_of(image), 2, width, height), 1e-5);
}

void check_guided() {
    const Image<float> image = noise<float>(1, 1), guide = noise<float>(1, 2);
    check_defined(guided_filter(image, guide, 2, 0.01F),
                  definition::guided_filter(func_of(image), func_of(guide), 2, 0.01F, width, height), 1e-5);
}

// The filter has no public function of its own.
void check_planes() {
    const Image<float> image = noise<float>(3, 1);
    detail::Planes planes = detail::split_planes(image.view().raw());
    for (detail::Plane& plane : planes) {
        plane = detail::convolve(plane, {{3, 2, 1}, 1}, {{0, 5, 4}, -1});
    }
    Image<float> filtered(width, height, 3);
    detail::merge_planes(planes, detail::unit_gains, SampleType::float32, filtered.view().raw());
    check_defined(filtered,
                  definition::convolve(func_of(image), buffer_of<float>({1, 2, 3, 2, 1}),
                                       buffer_of<float>({-4, -5, 0, 5, 4})),
                  1e-4);
}

void check_tensors() {
    const Image<float> image = noise<float>(1, 1), structure = reference::noise_tensors(width, height, 2);
    const Halide::Buffer<float> blur = buffer_of(reference::gaussian_taps(1));
    const Halide::Buffer<float> slope = buffer_of(reference::gaussian_taps(1, true));
    const StructureOptions not_blurred{0};
    check_defined(structure_tensors(image, not_blurred),
                  definition::gradient_products(definition::convolve(func_of(image), slope, blur),
                                                definition::convolve(func_of(image), blur, slope)),
                  1e-6);
    check_defined(diffusion_tensors(structure, {1.5F, 0.01F, 0.8F, 2}),
                  definition::diffusion_tensors(func_of(structure), 1.5F, 0.01F, 0.8F, 2), 1e-4);
}

void check_solver() {
    const Image<float> u = noise<float>(3, 1), tensors = reference::noise_tensors(width, height, 2);
    const auto k_times = [&](const Image<float>& image) {
        return definition::diffusion(func_of(image), func_of(tensors), 2, width, height);
    };
    check_defined(diffusion(u, 2, {tensors}), k_times(u), 1e-5);
    // A sigma of 2 stands for a factor of 2.
    const Image<float> v = smooth(u, 2, {tensors}, {1e-7}).image;
    check_defined(u, definition::add(func_of(v), k_times(v)), 1e-5);
}

void check_smooth_columns() {
    const Image<float> u = noise<float>(3, 1), scale = noise<float>(1, 2);
    const Image<float> v = smooth_along(u, Axis::y, 2, scale);
    check_defined(
        u, definition::add(func_of(v), definition::diffusion_along_y(func_of(v), func_of(scale), 2)), 1e-5);
}

void check_ycbcr() {
    // JPEG's matrices, with a chroma sample for every 2 x 2 pixels.
    const detail::YcbcrLayout layout{width, height, 8, true, true, true, 0.299, 0.114};
    const Image<uint8_t> rgb = noise<uint8_t>(3, 1);
    std::vector<uint8_t> frame(layout.luma_bytes() + 2 * layout.chroma_bytes());
    detail::rgb_to_ycbcr(layout, rgb, frame.data());
    const auto chroma = [&](std::size_t start) {
        return Image<uint8_t>(View<uint8_t>(&frame[start], layout.chroma_width(), layout.chroma_height()),
                              Device());
    };
    const Image<uint8_t> luma(View<uint8_t>(frame.data(), width, height), Device());
    const Image<uint8_t> blue = chroma(layout.luma_bytes()),
                         red = chroma(layout.luma_bytes() + layout.chroma_bytes());
    check_defined(luma, definition::rgb_to_plane(func_of(rgb), 1, 1, {0.299F, 0.587F, 0.114F, 0}),
                  half_a_level);
    check_defined(blue, definition::rgb_to_plane(func_of(rgb), 2, 2, {-0.168736F, -0.331264F, 0.5F, 128}),
                  half_a_level);

    Image<uint8_t> back(width, height, 3);
    detail::ycbcr_to_rgb(layout, frame.data(), back);
    check_defined(
        back,
        definition::ycbcr_to_rgb(
            func_of(luma), func_of(blue), func_of(red), 2, 2,
            {{{1, 0, 1.402F, -179.456F}, {1, -0.344136F, -0.714136F, 135.459F}, {1, 1.772F, 0, -226.816F}}}),
        half_a_level);
}

}  // namespace

DefinitionChecks op_definition_checks() {
    return {{"add", check_add},
            {"box_blur", check_box_blur},
            {"channels", check_channels},
            {"fill", check_fill},
            {"guided", check_guided},
            {"histogram", check_histogram},
            {"match", check_match},
            {"planes", check_planes},
            {"scan", check_scan},
            {"smooth_columns", check_smooth_columns},
            {"solver", check_solver},
            {"table", check_table},
            {"tensors", check_tensors},
            {"transfer", check_transfer},
            {"transpose", check_transpose},
            {"windows", check_windows},
            {"ycbcr", check_ycbcr}};
}

}  // namespace bromide::test
