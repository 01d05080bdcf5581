// How near each method comes to the right answer, on the job that it is for.

#include "looks/scenes.h"

using namespace bromide;
using namespace bromide::test;

namespace {

constexpr Rgb warm{1, 0.7, 0.45}, red{0.8, 0.15, 0.15};

// Two framings of a scene, which share about half of what they show.
constexpr Box left_framing{0, 0, 210, 180}, right_framing{90, 20, 210, 180};

/// More contrast and saturation, cool shadows and warm highlights.
Rgb edited(Rgb colour) {
    for (double& value : colour) {
        value += 0.5 * value * (1 - value) * (2 * value - 1);
    }
    const double luma = reference::luma(colour);
    const Rgb toning{0.05, 0, -0.06};
    for (int c = 0; c < 3; ++c) {
        colour[c] = 0.03 + luma + 1.2 * (colour[c] - luma) + toning[c] * (2 * luma - 1);
    }
    return colour;
}

/// Colours that drift from place to place, as an upscaler's do.
Picture drifted(const Picture& picture) {
    return painted(picture.width(), picture.height(), [&](int x, int y) {
        Rgb colour = colour_at(picture, x, y);
        for (int c = 0; c < 3; ++c) {
            colour[c] = colour[c] * (1 + 0.07 * std::sin(x / 60.0 + 2 * c)) +
                        0.035 * std::sin(y / 50.0 + x / 90.0 + c);
        }
        return colour;
    });
}

MethodChoice choice_for(const Picture& source, const Picture& reference, bool must_be_global = false) {
    return choose_method(measure(source, Method::automatic), measure(reference, Method::automatic),
                         must_be_global);
}

Polar result_for(const Look& look, const Colour& colour) {
    const Colour result = look(colour);
    return Polar({result[0], result[1], result[2]});
}

}  // namespace

TEST_CASE("the tests' colour difference is CIEDE2000") {
    // The values are those of scikit-image's deltaE_ciede2000.
    CHECK(std::abs(delta_e(flat({0.8, 0.4, 0.2}, 1, 1), flat({0.6, 0.4, 0.4}, 1, 1)) - 19.06) < 0.05);
    CHECK(std::abs(delta_e(flat({0.2, 0.2, 0.8}, 1, 1), flat({0.2, 0.4, 0.6}, 1, 1)) - 17.28) < 0.05);
}

TEST_CASE("light finds gains despite another framing and a foreign object") {
    const Picture whole = scene(GENERATE(1, 2, 3)), answer = cropped(whole, left_framing);
    const Picture source = relit(answer, warm);
    const Picture reference = with_thing(cropped(whole, right_framing), {110, 40, 80, 110}, {0.9, 0.8, 0.1});
    CHECK(delta_e(matched(source, reference, Method::histogram), answer) > 4);
    CHECK(delta_e(matched(source, reference, Method::light), answer) < 0.5);
    // In a mirror no corner can be matched, so only the colours are left to go by.
    CHECK(delta_e(matched(source, mirrored(reference), Method::light), answer) < 1.5);
}

TEST_CASE("light follows another camera's curve and saturation") {
    const Picture whole = scene(GENERATE(4, 5)), answer = cropped(whole, left_framing);
    const Picture source = recoloured(relit(answer, warm), edited), reference = cropped(whole, right_framing);
    CHECK(delta_e(source, answer) > 8);
    CHECK(delta_e(matched(source, reference, Method::light), answer) < 1);
    CHECK(delta_e(matched(source, mirrored(reference), Method::light), answer) < 3);
}

TEST_CASE("light takes pooled references") {
    const Picture answer = scene(6), source = relit(answer, warm);
    Colours pool = measure(cropped(answer, left_framing), Method::light);
    pool += measure(cropped(answer, right_framing), Method::light);
    CHECK(delta_e(apply_look(source, fit(measure(source, Method::light), pool)), answer) < 1);
}

TEST_CASE("pair learns an edit for other photos, and ignores a watermark and a retouch") {
    const Picture before = scene(7), other = scene(8);
    Picture after = with_thing(recoloured(before, edited), {190, 160, 100, 30}, {1, 1, 1});
    after = with_thing(after, {60, 50, 40, 40}, red);
    if (GENERATE(false, true)) {
        after = halved(after);
    }
    const Look look = look_between(before, after, Method::pair);
    CHECK(delta_e(apply_look(other, look), recoloured(other, edited)) < 1);
}

TEST_CASE("pair learns black and white, a negative, and a change to one hue") {
    const Picture before = scene(9);
    const auto change = GENERATE(
        as<Rgb (*)(Rgb)>(),
        [](Rgb c) {
            return Rgb{reference::luma(c), reference::luma(c), reference::luma(c)};
        },
        [](Rgb c) {
            return Rgb{1 - c[0], 1 - c[1], 1 - c[2]};
        },
        [](Rgb c) {
            return Rgb{c[0] + 0.8 * std::max(c[1] - std::max(c[0], c[2]), 0.0), c[1], c[2]};
        });
    const Picture after = recoloured(before, change);
    CHECK(decibels(matched(before, after, Method::pair), after) > 44);
}

TEST_CASE("pair and local refuse pictures that do not line up, and name the way out") {
    const Picture whole = scene(10), before = cropped(whole, left_framing);
    for (const Picture& after : {cropped(whole, right_framing), cropped(whole, {0, 0, 210, 100}),
                                 mirrored(before), cropped(whole, {10, 8, 189, 162})}) {
        check_error(ErrorCode::shape_mismatch, "'distribution'",
                    [&] { look_between(before, after, Method::pair); });
        check_error(ErrorCode::shape_mismatch, "'light'",
                    [&] { look_between(before, after, Method::local); });
    }
    for (const Method method : {Method::pair, Method::local}) {
        Colours pool = measure(before, method);
        pool += measure(before, method);
        check_error(ErrorCode::shape_mismatch, "pooled", [&] { fit(measure(before, method), pool); });
    }
}

TEST_CASE("local takes out a drift, and keeps a new object") {
    const Box thing{120, 70, 60, 60};
    const Picture original = scene(GENERATE(11, 12)), answer = with_thing(original, thing, red);
    const Picture source = drifted(answer), result = matched(source, halved(original), Method::local);
    CHECK(decibels(source, answer) < 32);
    CHECK(decibels(result, answer) > 42);
    CHECK(decibels(cropped(result, thing), cropped(answer, thing)) > 32);
}

TEST_CASE("local takes out a drift on top of a strong curve") {
    const Picture answer = scene(13);
    CHECK(decibels(matched(drifted(recoloured(answer, edited)), answer, Method::local), answer) > 40);
}

TEST_CASE("local inside a mask removes an inpainted patch's seam, and its new object stays red") {
    const Box patch{80, 40, 130, 120}, thing{120, 75, 50, 50};
    const Picture original = scene(14), answer = with_thing(original, thing, red),
                  cast = relit(answer, {1, 1.3, 0.7});
    const Picture source = painted(
        300, 200, [&](int x, int y) { return colour_at(is_inside(patch, x, y) ? cast : answer, x, y); });
    const Picture mask =
        drawn(300, 200, 1, [&](int x, int y, int) { return is_inside(patch, x, y) ? 255 : 0; });
    const Look look =
        fit(measure(source, Method::local, {mask.view(), {}}), measure(original, Method::local));
    const Picture result = apply_look(source, look, {mask.view(), {}, {}});
    const Box seam{patch.x, patch.y, patch.width, 2};
    CHECK(decibels(cropped(result, seam), cropped(answer, seam)) > 42);
    CHECK(decibels(cropped(result, patch), cropped(answer, patch)) > 42);
    CHECK(decibels(cropped(result, thing), cropped(answer, thing)) > 32);
}

TEST_CASE("natural takes on the reference's warmth and brightness") {
    const Picture source = scene(15), reference = scene(16);
    const auto grey_under = [&](const Rgb& gains) {
        return look_between(source, relit(reference, gains), Method::natural)({0.45F, 0.45F, 0.45F});
    };
    const Colour warmed = grey_under({1.3, 0.9, 0.5}), cooled = grey_under({0.5, 0.9, 1.3});
    CHECK(warmed[0] - warmed[2] > 0.06);
    CHECK(cooled[2] - cooled[0] > 0.06);
    CHECK(luma_of(grey_under({2, 2, 2})) > luma_of(grey_under({0.4, 0.4, 0.4})) + 0.15);
    CHECK(delta_e(matched(source, source, Method::natural), source) < 0.5);
}

TEST_CASE("natural keeps black, white, skin and sky believable, and tones in order") {
    const Rgb gains = GENERATE(Rgb{2, 1.6, 0.1}, Rgb{0.1, 0.4, 2}, Rgb{0.3, 1.5, 0.3}, Rgb{1.8, 0.2, 1.5},
                               Rgb{5, 5, 5}, Rgb{0.05, 0.05, 0.05});
    CAPTURE(gains);
    const Look look = look_between(scene(17), relit(scene(18), gains), Method::natural);
    CHECK(result_for(look, {0, 0, 0}).lightness < 0.5);
    CHECK(result_for(look, {1, 1, 1}).lightness > 90);
    CHECK(result_for(look, {1, 1, 1}).chroma < 3);
    for (const Colour& skin : {Colour{0.9F, 0.72F, 0.62F}, {0.76F, 0.57F, 0.45F}, {0.42F, 0.28F, 0.2F}}) {
        const Polar before = result_for(Look(), skin), after = result_for(look, skin);
        CHECK(std::abs(after.hue - before.hue) < 15);
        CHECK(std::abs(std::log(after.chroma / before.chroma)) < std::log(2));
    }
    const Colour sky = look({0.35F, 0.55F, 0.85F});
    CHECK((sky[0] < sky[1] && sky[1] < sky[2]));
    // A steep piece would show as blotches, and a flat one as a veil.
    for (int step = 0; step < 20; ++step) {
        const float low = static_cast<float>(step) / 20, high = low + 0.05F;
        const float slope = (luma_of(look({high, high, high})) - luma_of(look({low, low, low}))) / 0.05F;
        CHECK((slope > 0.2 && slope < 3));
    }
}

TEST_CASE("natural makes a photo black and white for such a reference") {
    const Picture grey = recoloured(scene(19), [](Rgb colour) {
        return Rgb{colour[1], colour[1], colour[1]};
    });
    CHECK(result_for(look_between(scene(20), grey, Method::natural), {0.7F, 0.3F, 0.2F}).chroma < 1);
}

TEST_CASE("automatic chooses by what the pictures share, and gives what its choice gives") {
    const uint64_t seed = GENERATE(21, 23, 25);
    const Picture whole = scene(seed), source = relit(cropped(whole, left_framing), warm);
    const Picture same = cropped(whole, left_framing), moved = cropped(whole, right_framing);
    const Picture turned = mirrored(moved), unlike = scene(seed + 1, 210, 180);
    for (const auto& [reference, method] : {std::pair(&same, Method::local),
                                            {&moved, Method::light},
                                            {&turned, Method::light},
                                            {&unlike, Method::natural}}) {
        const MethodChoice choice = choice_for(source, *reference);
        CAPTURE(seed, choice.reason);
        CHECK(choice.method == method);
        CHECK(choice.look_unlike == (method == Method::natural));
        CHECK(samples_of(matched(source, *reference, Method::automatic)) ==
              samples_of(matched(source, *reference, method)));
    }
    CHECK(choice_for(source, same, true).method == Method::light);
    check_error(ErrorCode::invalid_argument, "automatic",
                [&] { choose_method(measure(source), measure(same)); });
}

TEST_CASE("one logo on two unlike photos does not make them one place") {
    const Picture logo = scene(27, 100, 60);
    const auto stamped = [&](const Picture& photo) {
        return painted(300, 200,
                       [&](int x, int y) { return colour_at(x < 100 && y < 60 ? logo : photo, x, y); });
    };
    CHECK(choice_for(stamped(scene(28)), stamped(scene(29))).method == Method::natural);
}
