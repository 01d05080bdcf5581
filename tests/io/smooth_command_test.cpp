// Runs the real `bromide smooth`.

#include "fixtures.h"
#include "reference/smoothing.h"
#include "support/catch.h"

using namespace bromide;
using namespace bromide::test;

namespace {

struct Smooth : ScratchFolder {
    Smooth() { save(noise_image<uint8_t>(60, 40, 3), file("in.png")); }

    /// Expects one line that has these words, or else silence.
    void run(std::vector<std::string> arguments, int status = 0, const std::string& words = "") const {
        arguments.insert(arguments.begin(), "smooth");
        const Outcome outcome = run_program(BROMIDE_COMMAND, *this, arguments);
        CAPTURE(outcome.output);
        CHECK(mentions(outcome.output, words));
        CHECK(outcome.output.empty() == words.empty());
        CHECK(outcome.lines() <= 1);
        CHECK(outcome.status == status);
    }
};

double mean_square_decibels(Image<double> image, const Image<double>& clean) {
    reference::combine(1, image, -1, clean);
    return 10 * std::log10(reference::dot(image, image) / (image.width() * image.height()));
}

}  // namespace

TEST_CASE_METHOD(Smooth, "on noisy curved stripes the defaults beat the best Gaussian by 2 dB") {
    constexpr int size = 192;
    const double amplitude = GENERATE(40, 100);
    const bool rings = GENERATE(true, false);
    CAPTURE(amplitude, rings);

    Image<double> clean(size, size);
    Image<uint8_t> noisy(size, size);
    std::mt19937 random(1);
    std::normal_distribution<double> noise(0, 20);
    for (int y = 0; y < size; ++y) {
        for (int x = 0; x < size; ++x) {
            const double along = rings ? std::hypot(x - 90, y - 100) : y + 12 * std::sin(x / 20.0);
            clean(x, y) = 128 + amplitude * std::sin(along * 2 * M_PI / 10);
            noisy(x, y) = static_cast<uint8_t>(std::clamp(clean(x, y) + noise(random) + 0.5, 0.0, 255.0));
        }
    }
    double best_gaussian = std::numeric_limits<double>::infinity();
    for (int twentieths = 6; twentieths <= 40; ++twentieths) {
        Image<double> blurred = reference::gaussian_blur(reference::as_doubles(noisy), twentieths / 20.0);
        best_gaussian = std::min(best_gaussian, mean_square_decibels(std::move(blurred), clean));
    }

    save(noisy, file("in.png"));
    run({"in.png", "-o", "out.png", "--sigma", "6"});
    Image<double> smoothed = reference::as_doubles(load<uint8_t>(file("out.png")));
    const double gain = best_gaussian - mean_square_decibels(std::move(smoothed), clean);
    CHECK(gain >= 2);
}

TEST_CASE_METHOD(Smooth, "the result is the library's, with the input's depth, alpha and metadata") {
    const Image<uint16_t> pixels = noise_image<uint16_t>(60, 40, 4);
    Photo photo{pixels.to(Device()), {}, {}};
    photo.metadata.density = PixelDensity{254, 254, true};
    photo.metadata.png_colour_chunks = {{"gAMA", {0, 1, 0x86, 0xa0}}};
    save(photo, file("in.png"));
    run({"in.png", "-o", "out.png", "--sigma", "3", "--device", "host"});

    const Photo result = load_photo(file("out.png"));
    const auto& smoothed = std::get<Image<uint16_t>>(result.pixels);
    SmoothOptions options;
    options.has_alpha = options.remove_checkerboard = true;
    CHECK(samples_of(smoothed) ==
          samples_of(smooth(pixels, 3, {estimate_tensors(pixels, {3, true})}, options).image));
    CHECK(smoothed(17, 9, 3) == pixels(17, 9, 3));
    CHECK(smoothed(17, 9, 0) != pixels(17, 9, 0));
    CHECK(result.metadata.density.value_or(PixelDensity()).x == 254);
    REQUIRE(result.metadata.png_colour_chunks.size() == 1);
    CHECK(result.metadata.png_colour_chunks[0].data == photo.metadata.png_colour_chunks[0].data);
}

TEST_CASE_METHOD(Smooth, "hitting the iteration limit is a warning") {
    run({"in.png", "-o", "out.png", "--sigma", "6", "--max-iterations", "2"}, 0, "limit of 2 iterations");
    CHECK(load<uint8_t>(file("out.png")).width() == 60);
}

TEST_CASE_METHOD(Smooth, "mistakes are named, and write nothing") {
    const Bytes before = read_file(file("in.png"));
    run({"in.png", "-o", "./in.png", "--sigma", "2"}, 1, "would overwrite the input");
    run({"absent.png", "-o", "out.png", "--sigma", "2"}, 1, "absent.png");
    run({"in.png", "-o", "out.png", "--sigma", "2", "--device", "cuda:99"}, 1, "cuda");
    run({"in.png", "-o", "out.gif", "--sigma", "2"}, 2, "out.gif");
    run({"in.png", "-o", "out.png"}, 2, "--sigma");
    for (const char* sigma : {"-1", "nan", "1e9", "wide"}) {
        run({"in.png", "-o", "out.png", "--sigma", sigma}, 2, "--sigma");
    }
    CHECK(file_names() == std::vector<std::string>{"in.png"});
    CHECK(read_file(file("in.png")) == before);
}
