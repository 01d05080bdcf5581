// Blurs and smoothing.

#include "checks.h"

using namespace bromide;

namespace released {

namespace {

static_assert(static_cast<int>(Alpha::none) == 0 && static_cast<int>(Alpha::last) == 1);

template <class T>
void check_blurs(const std::string& type, double tolerance) {
    const Image<T> photo = picture<T>(4, 1);
    const Image<uint8_t> depth = soft_mask();
    const Image<float> radii = picture<float>(1, 2);
    Image<T> out(photo.width(), photo.height(), 4);

    box_blur(photo, 3, out, Alpha::last);
    EXPECT(samples(out) == samples(box_blur(photo, 3, Alpha::last)));
    if constexpr (std::is_integral_v<T>) {
        expect_exactly("box_blur " + type, samples(box_blur(photo, 3)));
        expect_exactly("box_blur with alpha " + type, samples(out));
    } else {
        expect_within("box_blur " + type, samples(box_blur(photo, 3)), tolerance);
    }

    variable_blur(photo, radii, out, Alpha::none);
    EXPECT(samples(out) == samples(variable_blur(photo, radii)));
    expect_within("variable_blur " + type, samples(out), tolerance);

    depth_of_field(photo, depth, 0.25F, 5, out, Alpha::last);
    EXPECT(samples(out) == samples(depth_of_field(photo, depth, 0.25F, 5, Alpha::last)));
    expect_within("depth_of_field " + type, samples(out), tolerance);

    guided_filter(photo, depth, 2, 0.01F, out);
    EXPECT(samples(out) == samples(guided_filter(photo, depth, 2, 0.01F)));
    expect_within("guided_filter " + type, samples(out), tolerance);
}

void check_statistics() {
    const Image<uint8_t> photo = picture<uint8_t>(1, 1);
    LocalStatistics mine{Image<float>(photo.width(), photo.height()),
                         Image<float>(photo.width(), photo.height())};
    local_statistics(photo, 2, mine.mean, mine.variance);
    const auto [mean, variance] = local_statistics(photo, 2);
    EXPECT(samples(mean) == samples(mine.mean) && samples(variance) == samples(mine.variance));
    expect_within("local mean", samples(mean), 0.01);
    expect_within("local variance", samples(variance), 0.01);
}

void check_smoothing() {
    const Image<uint8_t> photo = picture<uint8_t>(3, 1);
    const Image<float> scale = picture<float>(1, 2);
    Image<uint8_t> out(photo.width(), photo.height(), 3);
    Image<float> floats(photo.width(), photo.height(), 3);

    const StructureOptions structure{2, false};
    const TensorOptions shape{2, 1e-5F, 0.5F, 1.5F};
    EXPECT(structure.window == 2 && !structure.has_alpha);
    EXPECT(shape.power == 2 && shape.epsilon == 1e-5F && shape.across == 0.5F && shape.along == 1.5F);
    const Image<float> tensors = estimate_tensors(photo, structure, shape);
    structure_tensors(photo, floats, structure);
    EXPECT(samples(floats) == samples(structure_tensors(photo, structure)));
    EXPECT(samples(diffusion_tensors(floats, shape)) == samples(tensors));
    diffusion_tensors(floats, floats, shape);
    EXPECT(samples(floats) == samples(tensors));
    expect_within("tensors", samples(tensors), 1e-3);
    expect_within("default tensors", samples(estimate_tensors(photo)), 1e-3);

    const DiffusionField field{tensors, scale};
    EXPECT(field.tensors->channels() == 3 && field.scale->channels() == 1);
    diffusion(photo, floats, 0.5, field);
    EXPECT(samples(floats) == samples(diffusion(photo, 0.5, field)));
    expect_within("diffusion", samples(floats), 0.05);

    int reports = 0;
    const SmoothOptions options{1e-5, 500, false, true, [&](int, const SolverReport&) { ++reports; }};
    EXPECT(options.tolerance == 1e-5 && options.max_iterations == 500 && !options.has_alpha &&
           options.remove_checkerboard && options.progress);
    const SolverReport report = smooth(photo, out, 3, field, options);
    EXPECT(report.iterations > 0 && report.residual <= 1e-5 && !report.hit_limit &&
           reports > report.iterations);
    expect_within("smooth", samples(out));
    const Smoothed<uint8_t> by_default = smooth(photo, 2);
    EXPECT(by_default.report.residual <= 1e-4 && SolverReport{1, 0.5, true}.hit_limit);
    expect_within("default smooth", samples(by_default.image));

    smooth_along(photo, out, Axis::y, 4, scale);
    EXPECT(samples(out) == samples(smooth_along(photo, Axis::y, 4, scale)));
    expect_within("smooth_along y", samples(out));
    expect_within("smooth_along x", samples(smooth_along(photo, Axis::x, 4)));
}

}  // namespace

void check_filters() {
    check_blurs<uint8_t>("uint8", 1);
    check_blurs<uint16_t>("uint16", 1);
    check_blurs<float>("float", 1e-4);
    check_statistics();
    check_smoothing();
}

}  // namespace released
