// Sequences as cameras make them: with cuts, odd frames, and things that pass through.

#include "looks/scenes.h"

using namespace bromide;
using namespace bromide::test;

namespace {

using Frames = std::vector<Picture>;

constexpr int radius = 15, width = 180, height = 120;

Frames frames_of(int count, const std::function<Picture(int)>& frame) {
    Frames frames;
    frames.reserve(count);
    for (int i = 0; i < count; ++i) {
        frames.push_back(frame(i));
    }
    return frames;
}

Picture exposed(const Picture& picture, double gain) {
    return relit(picture, {gain, gain, gain});
}

/// The gain of a frame. It averages out over a few frames, so that the right answer is known.
double flicker(int frame) {
    return std::exp(0.15 * std::sin(2.4 * frame));
}

/// As a program that keeps few frames would: each is graded as soon as its look is final.
Frames smoothed(const Frames& frames, Method method, const Picture* reference = nullptr) {
    SequenceWindow window(radius);
    const int count = static_cast<int>(frames.size());
    return frames_of(count, [&](int i) {
        while (window.size() < std::min(i + radius + 1, count)) {
            const Colours colours = measure(frames[window.size()], method);
            if (reference != nullptr) {
                window.add(colours, fit(colours, measure(*reference, method)));
            } else {
                window.add(colours);
            }
        }
        window.forget_before(i);
        return apply_look(frames[i], reference != nullptr ? window.smooth_look(i) : window.deflicker(i));
    });
}

double worst_decibels(const Frames& results, const std::function<Picture(int)>& answer) {
    double worst = HUGE_VAL;
    for (int i = 0; i < static_cast<int>(results.size()); ++i) {
        worst = std::min(worst, decibels(results[i], answer(i)));
    }
    return worst;
}

}  // namespace

TEST_CASE("white frames after a shot do not change its grade") {
    const Method method = GENERATE(Method::histogram, Method::linear, Method::light, Method::natural);
    const Picture shot = scene(41, width, height), reference = relit(shot, {1.3, 1, 0.7});
    const Frames frames = frames_of(25, [&](int i) {
        return i < 20 ? exposed(shot, 1) : flat({1, 1, 1}, width, height);
    });
    const Picture alone = matched(shot, reference, method);
    const Frames results = smoothed(frames, method, &reference);
    for (int i = 0; i < 25; ++i) {
        CAPTURE(method, i);
        CHECK(reference::largest_difference(results[i], i < 20 ? alone : frames[i]) <= 1);
    }
}

TEST_CASE("smoothing stops at a cut") {
    const Method method =
        GENERATE(Method::histogram, Method::linear, Method::distribution, Method::light, Method::natural);
    CAPTURE(method);
    const Picture bright = exposed(scene(42, width, height), 1.5),
                  dark = exposed(scene(43, width, height), 0.3);
    const Picture reference = scene(44, width, height);
    const Frames frames = frames_of(16, [&](int i) { return exposed(i < 8 ? bright : dark, 1); });
    const Frames graded = smoothed(frames, method, &reference), steadied = smoothed(frames, method);
    for (int i = 0; i < 16; ++i) {
        CHECK(reference::largest_difference(graded[i], graded[i < 8 ? 0 : 15]) <= 1);
        CHECK(reference::largest_difference(steadied[i], steadied[i < 8 ? 0 : 15]) <= 1);
        CHECK(decibels(steadied[i], frames[i]) > 40);
    }
}

TEST_CASE("a stray photo, a lens cap and a frame of another size disturb no other frame") {
    const Method method = GENERATE(Method::histogram, Method::linear, Method::light);
    CAPTURE(method);
    const Picture shot = scene(45, width, height);
    Frames frames = frames_of(20, [&](int) { return exposed(shot, 1); });
    frames[5] = relit(scene(46, height, width), {0.3, 0.5, 1.5});
    frames[10] = drawn(width, height, 3, [](int x, int y, int c) { return (x * 7 + y * 13 + c) % 3; });
    frames[15] = halved(shot);
    CHECK(worst_decibels(smoothed(frames, method), [&](int i) { return exposed(frames[i], 1); }) > 42);
}

TEST_CASE("light removes flicker while a black coat and a white car pass") {
    const int pan = GENERATE(0, 4);
    CAPTURE(pan);
    const Picture street = scene(47, width + 4 * 32, height);
    const auto thing = [](int i) { return Box{i % 16 * 7, 30, 70, 80}; };
    const auto answer = [&](int i) {
        const Rgb colour = i < 16 ? Rgb{0, 0, 0.067} : Rgb{0.88, 0.88, 0.88};
        return with_thing(cropped(street, {pan * i, 0, width, height}), thing(i), colour);
    };
    const Frames frames = frames_of(32, [&](int i) {
        return relit(answer(i), {flicker(i), flicker(i), flicker(i + 1)});
    });
    const Frames results = smoothed(frames, Method::light);
    CHECK(worst_decibels(frames, answer) < 33);
    CHECK(worst_decibels(results, answer) > 40);
    for (const int i : {8, 24}) {
        CHECK(reference::largest_difference(cropped(results[i], thing(i)), cropped(answer(i), thing(i))) <=
              2);
    }
}

TEST_CASE("a sunset keeps its fading, and a flash is removed") {
    const Method method = GENERATE(Method::histogram, Method::light);
    CAPTURE(method);
    const Picture view = scene(48, width, height);
    const auto answer = [&](int i) { return exposed(view, std::exp(-0.03 * i)); };
    const Frames frames = frames_of(32, [&](int i) { return exposed(answer(i), i == 20 ? 3 : flicker(i)); });
    CHECK(worst_decibels(smoothed(frames, method), answer) > 40);
}

TEST_CASE("a step of the camera's exposure is spread over the frames around it") {
    const Method method = GENERATE(Method::histogram, Method::light);
    const Picture view = scene(49, width, height);
    const Frames frames = frames_of(32, [&](int i) { return exposed(view, i < 16 ? 0.6 : 1); });
    const Frames results = smoothed(frames, method);
    CHECK(std::abs(mean_of(results[16]) - mean_of(results[15])) <
          (mean_of(frames[16]) - mean_of(frames[15])) / 8);
}

TEST_CASE("local's fields are smoothed along a shot") {
    const Picture reference = scene(52, width, height);
    const Frames frames = frames_of(6, [&](int) { return relit(reference, {1, 0.8, 0.6}); });
    CHECK(worst_decibels(smoothed(frames, Method::local, &reference),
                         [&](int) { return exposed(reference, 1); }) > 45);
}

TEST_CASE("light follows a plain road, not the car that has all the corners") {
    const Picture car = scene(53, 70, 100);
    const auto answer = [&](int i) {
        const Box place{12 * i, 10, 70, 100};
        return painted(width, height, [&](int x, int y) {
            const double road = 0.3 + 0.3 * x / width;
            return is_inside(place, x, y) ? colour_at(car, x - place.x, y - place.y) : Rgb{road, road, road};
        });
    };
    const Frames frames = frames_of(24, [&](int i) { return answer(std::clamp(i - 8, 0, 8)); });
    CHECK(worst_decibels(smoothed(frames, Method::light), [&](int i) { return exposed(frames[i], 1); }) > 48);
}

TEST_CASE("16-bit frames are steadied as an exact match to each neighbour would") {
    const auto view = reference::scenery<uint16_t>(width, height, 3, 50);
    const auto frame = [&](int i) {
        return drawn<uint16_t>(width, height, 3,
                               [&](int x, int y, int c) { return view(x, y, c) * 0.8 * flicker(i); });
    };
    std::vector<Colours> colours;
    SequenceWindow window(4);
    for (int i = 0; i < 9; ++i) {
        window.add(colours.emplace_back(measure(frame(i))));
    }
    const auto result = apply_look(frame(2), window.deflicker(2));
    CHECK(reference::largest_difference(result, apply_look(frame(2), deflicker(colours, 2, 4))) <= 3);
    CHECK(std::abs(mean_of(result) / mean_of(view) - 0.8) < 0.02);
}

TEST_CASE("a window passes over an unreadable frame, and refuses what it has not got") {
    const Picture view = scene(51, width, height);
    SequenceWindow window(2);
    for (int i = 0; i < 8; ++i) {
        window.add(i == 5 ? Colours() : measure(view, Method::light));
    }
    CHECK(window.size() == 8);
    window.forget_before(4);
    CHECK(samples_of(apply_look(view, window.deflicker(4))) == samples_of(view));
    check_error(ErrorCode::invalid_argument, "forgotten", [&] { window.deflicker(3); });
    check_error(ErrorCode::invalid_argument, "no frame 8", [&] { window.deflicker(8); });
    check_error(ErrorCode::invalid_argument, "radius", [] { SequenceWindow(-1).size(); });
}
