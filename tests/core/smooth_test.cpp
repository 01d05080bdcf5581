#include <limits>

#include "core/harness.h"
#include "reference/smoothing.h"

using namespace bromide;
using namespace bromide::test;
using reference::as_doubles;
using reference::largest_difference;
using reference::noise;

namespace {

double distance(const Image<float>& actual, const std::vector<double>& expected) {
    return largest_difference(actual.to(Device()),
                              image_of(expected, Device(), actual.height(), actual.channels()));
}

Image<float> uniform_tensors(int width, int height, float d11, float d12, float d22) {
    std::vector<float> samples;
    for (int i = 0; i < width * height; ++i) {
        samples.insert(samples.end(), {d11, d12, d22});
    }
    return image_of(samples, device(), height, 3);
}

double total(const Image<float>& image) {
    const std::vector<float> samples = samples_of(image);
    return std::accumulate(samples.begin(), samples.end(), 0.0);
}

struct WorkedExample {
    Image<float> u = image_of<float>({1, 2, 4, 0, 3, 1, 5, 1, 2}, device(), 3);
    Image<float> tensors = uniform_tensors(3, 3, 1, 0.5F, 2);
    Image<float> scale = image_of<float>({9, 9, 9, 9, 1, 2, 9, 0.5F, 1}, device(), 3);
    DiffusionField field{tensors, scale};
};

/// Random data, with a size that takes several tiles each way.
struct RandomProblem {
    explicit RandomProblem(int width = 150, int height = 70)
        : host_u(noise<float>(width, height, 1, 1)),
          host_tensors(reference::noise_tensors(width, height, 2)),
          host_scale(noise<float>(width, height, 1, 3)) {}

    Image<float> host_u, host_tensors, host_scale;
    Image<float> u = host_u.to(device()), tensors = host_tensors.to(device()),
                 scale = host_scale.to(device());
    DiffusionField host_field{host_tensors, host_scale}, field{tensors, scale};
};

/// Builds I + K a column at a time and eliminates. It is positive definite, so no pivoting is needed.
std::vector<double> dense_solve(const Image<float>& u, double factor, const DiffusionField& field) {
    const int n = u.width() * u.height();
    std::vector<std::vector<double>> matrix;
    for (int i = 0; i < n; ++i) {
        Image<double> unit(u.width(), u.height());
        unit.data()[i] = 1;
        matrix.push_back(samples_of(reference::diffusion(unit, factor, field)));
        matrix[i][i] += 1;
    }
    std::vector<double> v = samples_of(as_doubles(u));
    for (int pivot = 0; pivot < n; ++pivot) {
        for (int row = 0; row < n; ++row) {
            const double multiple = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
            for (int column = pivot; column < n; ++column) {
                matrix[row][column] -= multiple * matrix[pivot][column];
            }
            v[row] -= multiple * v[pivot];
        }
    }
    for (int i = 0; i < n; ++i) {
        v[i] /= matrix[i][i];
    }
    return v;
}

Image<float> checkerboard(int size) {
    Image<float> board(size, size);
    for (int i = 0; i < size * size; ++i) {
        board.data()[i] = (i % size + i / size) % 2 == 0 ? 3 : 5;
    }
    return board.to(device());
}

}  // namespace

TEST_CASE_METHOD(WorkedExample, "the operator and the smoother give the worked examples", "[smooth]") {
    CHECK(distance(diffusion(u, 2, field), {-3, 6, 3, -2.5, 0.75, -4.5, 1.25, 1, -2}) <= 1e-6);

    const Smoothed<float> converged = smooth(u, 2, field, {1e-7});
    CHECK(distance(converged.image, {2.12937, 1.23287, 3.19902, 0.70705, 2.82551, 1.17890, 4.24615, 0.88119,
                                     2.59996}) <= 1e-5);
    CHECK(converged.report.residual <= 1e-7);
    CHECK_FALSE(converged.report.hit_limit);

    const Smoothed<float> begun = smooth(u, 2, field, {1e-7, 1});
    CHECK(distance(begun.image, {1.37661, 1.24678, 3.62339, 0.31384, 2.90585, 1.56492, 4.84308, 0.87446,
                                 2.25107}) <= 1e-5);
    CHECK(begun.report.iterations == 1);
    CHECK(begun.report.hit_limit);
}

TEST_CASE_METHOD(RandomProblem, "the operator is symmetric and positive semidefinite", "[smooth]") {
    const Image<float> w = noise<float>(u.width(), u.height(), 1, 4);
    const Image<double> ku = as_doubles(diffusion(u, 2, field).to(Device()));
    const Image<double> kw = as_doubles(diffusion(w.to(device()), 2, field).to(Device()));
    const double energy = reference::dot(as_doubles(host_u), ku);
    CHECK(energy > 0);
    CHECK(std::abs(reference::dot(as_doubles(w), ku) - reference::dot(as_doubles(host_u), kw)) <=
          1e-6 * energy);
}

TEST_CASE("the operator is blind to a checkerboard, which an option removes", "[smooth]") {
    const Image<float> board = checkerboard(9), tensors = reference::noise_tensors(9, 9, 1).to(device());
    CHECK(samples_of(diffusion(board, 2, {tensors})) == std::vector<float>(81, 0));

    SmoothOptions options;
    const Smoothed<float> kept = smooth(board, 4, {tensors}, options);
    CHECK(samples_of(kept.image) == samples_of(board));
    CHECK(kept.report.iterations == 0);

    options.remove_checkerboard = true;
    CHECK(samples_of(smooth(board, 4, {tensors}, options).image.region({2, 2, 5, 5})) ==
          std::vector<float>(25, 4));
    CHECK(samples_of(smooth(board, 0, {tensors}, options).image) == samples_of(board));
}

TEST_CASE("the smoother agrees with a dense solve", "[smooth]") {
    const RandomProblem small(19, 13);
    for (const double sigma : {0.5, 4.0, 16.0}) {
        CAPTURE(sigma);
        CHECK(distance(smooth(small.u, sigma, small.field, {1e-7}).image,
                       dense_solve(small.host_u, sigma * sigma / 2, small.host_field)) <= 2e-5);
    }
}

TEST_CASE_METHOD(RandomProblem, "smoothing keeps the sum, and repeats exactly", "[smooth]") {
    const Image<float> first = smooth(u, 6, field).image;
    CHECK(std::abs(total(first) / total(u) - 1) <= 1e-6);
    CHECK(samples_of(smooth(u, 6, field).image) == samples_of(first));
    for (const Axis axis : {Axis::x, Axis::y}) {
        for (const double sigma : {6.0, 1e4}) {
            CHECK(std::abs(total(smooth_along(u, axis, sigma, scale)) / total(u) - 1) <= 1e-5);
        }
    }
}

TEST_CASE_METHOD(RandomProblem, "the reported residual is the true one", "[smooth]") {
    for (const double sigma : {6.0, 40.0}) {
        const Smoothed<float> result = smooth(u, sigma, field, {1e-3});
        const Image<double> v = as_doubles(result.image.to(Device())), given = as_doubles(host_u);
        Image<double> r = reference::diffusion(v, sigma * sigma / 2, host_field);
        reference::combine(1, r, 1, v);
        reference::combine(1, r, -1, given);
        const double residual = std::sqrt(reference::dot(r, r) / reference::dot(given, given));
        CAPTURE(sigma, residual, result.report.residual);
        CHECK(result.report.residual <= 1e-3);
        CHECK(std::abs(result.report.residual / residual - 1) <= 0.02);
    }
}

TEST_CASE_METHOD(RandomProblem, "an iteration reports progress, and brings back only its stopping test",
                 "[smooth]") {
    std::vector<DeviceCounters> counters;
    SmoothOptions options{1e-6, 5};
    options.progress = [&](int channel, const SolverReport& now) {
        CHECK(channel == 0);
        CHECK(now.iterations == static_cast<int>(counters.size()));
        CHECK(now.hit_limit == (now.iterations == 5));
        counters.push_back(device().counters());
    };
    smooth(u, 6, field, options);
    REQUIRE(counters.size() == 6);
    CHECK(counters[5].uploads == counters[0].uploads);
    CHECK(counters[5].allocations == counters[0].allocations);
    CHECK(counters[5].downloads - counters[0].downloads == (device() == Device() ? 0U : 5U));

    options.progress = [](int /*channel*/, const SolverReport& /*now*/) {
        throw std::logic_error("cancelled");
    };
    CHECK_THROWS_AS(smooth(u, u, 6, field, options), std::logic_error);
    CHECK(samples_of(u) == samples_of(host_u));
}

TEMPLATE_TEST_CASE("every depth and channel count is smoothed, with alpha left alone", "[smooth]", uint8_t,
                   uint16_t, float) {
    const double white = full_scale(detail::sample_type<TestType>());
    const double tolerance = 2e-5 * white + (white > 1 ? 0.5 : 0);
    const RandomProblem problem(70, 30);
    for (int channels = 1; channels <= 4; ++channels) {
        CAPTURE(channels);
        const Image<TestType> image = noise<TestType>(70, 30, channels, 5), placed = image.to(device());
        CHECK(largest_difference(diffusion(placed, 1.5).to(Device()), reference::diffusion(image, 1.5)) <=
              2e-6 * white);
        CHECK(largest_difference(smooth_along(placed, Axis::x, 3).to(Device()),
                                 reference::smooth_along(image, Axis::x, 3)) <= tolerance);
        CHECK(largest_difference(structure_tensors(placed).to(Device()),
                                 reference::structure_tensors(image)) <= 1e-6);

        const SmoothOptions options{1e-7, 1000, channels % 2 == 0, true};
        Image<double> expected =
            reference::without_checkerboard(reference::smooth(image, 3, problem.host_field));
        for (int i = 0; i < 70 * 30 * channels; ++i) {
            const bool is_alpha = options.has_alpha && i % channels == channels - 1;
            const double smoothed =
                white > 1 ? std::clamp(expected.data()[i], 0.0, white) : expected.data()[i];
            expected.data()[i] = is_alpha ? image.data()[i] : smoothed;
        }
        CHECK(largest_difference(smooth(placed, 3, problem.field, options).image.to(Device()), expected) <=
              tolerance);
    }
}

TEST_CASE_METHOD(RandomProblem, "floats of any magnitude are smoothed alike", "[smooth]") {
    const std::vector<float> plain = samples_of(smooth(u, 3, field).image);
    for (const int exponent : {-90, 127}) {
        const auto scaled = [exponent](std::vector<float> samples) {
            for (float& sample : samples) {
                sample = std::ldexp(sample, exponent);
            }
            return samples;
        };
        const Image<float> extreme = image_of(scaled(samples_of(u)), device(), u.height());
        CHECK(samples_of(smooth(extreme, 3, field).image) == scaled(plain));
    }
    CHECK(total(smooth(Image<float>(150, 70, 1, device()), 3, field).image) == 0);
}

TEST_CASE("the direct smoother gives the worked example", "[smooth]") {
    for (const Axis axis : {Axis::x, Axis::y}) {
        const int height = axis == Axis::x ? 1 : 4;
        const Image<float> u = image_of<float>({0, 4, 0, 8}, device(), height);
        const Image<float> scale = image_of<float>({1, 1, 0, 0.5F}, device(), height);
        CHECK(distance(smooth_along(u, axis, 2, scale), {72 / 47.0, 108 / 47.0, 100 / 47.0, 284 / 47.0}) <=
              2e-6);
        CHECK(samples_of(smooth_along(u, axis, 0.99, scale)) == samples_of(u));
    }
}

TEST_CASE("tensors give the worked example, and the identity for a blank image", "[smooth]") {
    const Image<float> structure = uniform_tensors(1, 1, 5, 2, 2);
    CHECK(distance(diffusion_tensors(structure, {1}), {1 / 3.0, -1 / 3.0, 5 / 6.0}) <= 1e-6);
    CHECK(distance(diffusion_tensors(structure, {0, 1e-6F, 0.5F, 3}), {1, -1, 2.5}) <= 1e-6);

    for (const uint8_t level : {0, 201}) {
        const Image<uint8_t> blank = image_of(std::vector<uint8_t>(9 * 7 * 3, level), device(), 7, 3);
        CHECK(largest_difference(estimate_tensors(blank).to(Device()),
                                 uniform_tensors(9, 7, 1, 0, 1).to(Device())) <= 1e-6);
    }
    CHECK(distance(diffusion_tensors(uniform_tensors(1, 1, 0, 0, 0), {3, 1e-30F}), {1, 0, 1}) <= 1e-6);
}

TEST_CASE_METHOD(RandomProblem, "values that are not finite are refused", "[smooth]") {
    constexpr auto invalid = ErrorCode::invalid_argument;
    for (const float bad :
         {std::numeric_limits<float>::quiet_NaN(), -std::numeric_limits<float>::infinity()}) {
        Image<float> spoilt = u.to(device()), spoilt_tensors = tensors.to(device());
        fill(spoilt.region({149, 69, 1, 1}), bad);
        fill(spoilt_tensors.region({7, 0, 1, 2}), bad);
        check_error(invalid, "smooth: channel 0 of the image is NaN or infinite at 1 pixel",
                    [&] { smooth(spoilt, 2); });
        check_error(invalid, "of the image is NaN", [&] { smooth_along(spoilt, Axis::x, 2); });
        check_error(invalid, "of the image is NaN", [&] { diffusion(spoilt, 2); });
        check_error(invalid, "of the image is NaN", [&] { estimate_tensors(spoilt); });
        check_error(invalid, "of the input is NaN", [&] { diffusion_tensors(spoilt_tensors); });
        check_error(invalid, "of the scale is NaN", [&] { smooth_along(u, Axis::y, 2, spoilt); });
        check_error(invalid, "of the tensor field is NaN", [&] { smooth(u, 2, {spoilt_tensors}); });
        check_error(invalid, "sigma is", [&] { smooth(u, bad); });
    }
    check_error(invalid, "too large for floats", [] {
        diffusion(image_of<float>({3e38F, 0, 0, 0}, device(), 2), 100);
    });
}

TEST_CASE_METHOD(RandomProblem, "tensors that break the solve are an error, and leave the output alone",
                 "[smooth]") {
    const Image<float> negative = uniform_tensors(150, 70, -1, 0, -1),
                       saddle = uniform_tensors(150, 70, 1, 1.5F, 1);
    for (const Image<float>* bad : {&negative, &saddle}) {
        check_error(ErrorCode::invalid_argument, "not positive semidefinite",
                    [&] { smooth(u, u, 6, {*bad}); });
    }
    const Image<float> huge = uniform_tensors(150, 70, 1e12F, 0, 1e12F);
    check_error(ErrorCode::invalid_argument, "too large", [&] { smooth(u, u, 1e4, {huge}); });
    CHECK(samples_of(u) == samples_of(host_u));
}

TEST_CASE_METHOD(RandomProblem, "smoothing refuses bad arguments, and takes an empty image", "[smooth]") {
    constexpr auto invalid = ErrorCode::invalid_argument;
    check_error(invalid, "sigma is -1", [&] { smooth(u, -1); });
    check_error(invalid, "the tolerance is 0", [&] { smooth(u, 1, {}, {0}); });
    check_error(invalid, "the iteration limit is -1", [&] { smooth(u, 1, {}, {0.1, -1}); });
    check_error(invalid, "2 to 4 channels, not 1", [&] { smooth(u, 1, {}, {0.1, 1, true}); });
    check_error(invalid, "channels, not 5", [&] { diffusion(Image<float>(2, 2, 5, device()), 1); });
    check_error(invalid, "the window is -1", [&] { estimate_tensors(u, {-1}); });
    check_error(invalid, "epsilon is 0", [&] { estimate_tensors(u, {}, {1, 0}); });
    check_error(ErrorCode::shape_mismatch, "the tensor field is 150x70x1", [&] { smooth(u, 1, {scale}); });
    check_error(ErrorCode::overlap, "smooth", [&] {
        smooth(u.region({0, 0, 4, 4}), u.region({1, 1, 4, 4}), 1);
    });
    if (device() != Device()) {
        check_error(ErrorCode::device_mismatch, "the tensor field", [&] { smooth(u, 1, host_field); });
    }
    fill(scale.region({3, 3, 1, 1}), -0.5F);
    check_error(invalid, "a sample of the scale is -0.5", [&] { smooth(u, 1, field); });

    const Image<float> empty(0, 3, 1, device()), no_tensors = estimate_tensors(empty);
    CHECK(smooth(empty, 2, {no_tensors}).image.height() == 3);
    CHECK(smooth_along(empty, Axis::x, 2).height() == 3);
    CHECK(diffusion(empty, 2).height() == 3);
}
