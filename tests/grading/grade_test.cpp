#include "grading/scenes.h"

using namespace bromide;
using namespace bromide::test;

namespace {

TiledPicture in_tiles(ConstPixelView picture, int tile_width, int tile_height) {
    return {picture.width(), picture.height(), [picture](const Box& box) { return picture.region(box); },
            tile_width, tile_height};
}

GradeOptions confined(int feather = 0) {
    GradeOptions options;
    options.mask = Mask(left_half());
    options.confine = true;
    options.feather = feather;
    return options;
}

std::vector<float> as_floats(ConstPixelView pixels) {
    Image<float> floats(pixels.width(), pixels.height(), 3);
    convert(pixels, floats);
    return samples_of(floats);
}

}  // namespace

TEST_CASE("grade is measure, fit and apply, and may work in place") {
    const Method method = GENERATE(Method::histogram, Method::linear, Method::distribution);
    Image<uint8_t> source = scene(1);
    const Image<uint8_t> reference = scene(2, 0.6);
    Look look = look_between(source, reference, method, {2});
    look.strength = 0.7F;
    look.only = Only::tone;
    const Image<uint8_t> expected = apply_look(source, look, {{}, {}, 5, true});
    grade(source, reference, source, {method, 0.7F, Only::tone, 2, 5, true});
    CHECK(same(source, expected));
}

TEST_CASE("a grey source is matched to the reference's luma") {
    CHECK(samples_of(graded(image_of<uint8_t>({1, 2}),
                            image_of<uint8_t>({255, 0, 0, 0, 255, 0}, {}, 1, 3))) == Levels{76, 150});
}

TEST_CASE("five bands are matched one by one inside a mask, and a method that mixes them refuses") {
    const Image<uint8_t> source = scene(1, 1, 5), reference = scene(2, 0.6, 5);
    const auto last_band = [](const Image<uint8_t>& picture) {
        return drawn(scene_width, scene_height, 1, [&](int x, int y, int) { return picture(x, y, 4); });
    };
    GradeOptions options = confined(8);
    options.strength = 0.6F;
    CHECK(same(last_band(graded(source, reference, options)),
               graded(last_band(source), last_band(reference), options)));
    check_error(ErrorCode::invalid_argument, "5 bands",
                [&] { return graded(source, reference, {Method::light}); });
}

TEST_CASE("masks measure as crops do, and confine leaves the rest alone") {
    const Image<uint8_t> source = scene(1), reference = scene(2, 0.6);
    GradeOptions options = confined();
    options.reference_mask = options.mask;
    const Image<uint8_t> result = graded(source, reference, options);
    CHECK(same(result.region(left_box),
               graded({source.region(left_box), Device()}, reference.region(left_box))));
    CHECK(same(result.region(right_box), source.region(right_box)));
    options.confine = false;
    CHECK_FALSE(same(graded(source, reference, options).region(right_box), source.region(right_box)));
}

TEST_CASE("nodata is neither measured nor changed, and a reference that cannot hold it is measured whole") {
    GradeOptions options;
    options.nodata = 0;
    CHECK(samples_of(graded(image_of<uint8_t>({0, 0, 10, 20}), image_of<uint8_t>({100, 0, 110}), options)) ==
          Levels{0, 0, 100, 110});
    options.nodata = 300;
    Image<uint16_t> deep = image_of<uint16_t>({300, 10, 20});
    grade(deep, image_of<uint8_t>({1, 44}), deep, options);
    CHECK(samples_of(deep) == DeepLevels{300, 257, 44 * 257});
}

TEST_CASE("references are pooled pixel for pixel, each within its own mask") {
    const Image<uint8_t> source = scene(1), whole = scene(2);
    Reference halves;
    halves.add(whole, Mask(left_half()));
    halves.add(whole.region(right_box));
    const Grader grader;
    Image<uint8_t> out(scene_width, scene_height, 3);
    grader.apply(source, grader.fit(grader.measure(source).colours, halves), out);
    CHECK(same(out, graded(source, whole)));
}

TEST_CASE("an editor's buffers get the same bytes tile by tile as whole") {
    const Method method = GENERATE(Method::histogram, Method::distribution, Method::local);
    const PixelFormat format =
        GENERATE(PixelFormat{SampleType::uint8, Channels::bgr, AlphaKind::premultiplied},
                 PixelFormat{SampleType::float16, Channels::rgb, AlphaKind::none, Encoding::linear});
    CAPTURE(method, to_string(format));
    const auto arrangement =
        format.type == SampleType::float16 ? Arrangement::planar : Arrangement::interleaved;
    const PixelBuffer source = convert(scene(1), format, arrangement);
    const Image<uint8_t> reference = scene(1, 0.7);
    GradeOptions options = confined(12);
    options.method = method;
    options.reference_mask = options.mask;
    options.dither_seed = 3;
    options.keep_detail = GENERATE(false, true);

    PixelBuffer whole(scene_width, scene_height, format), tiled(scene_width, scene_height, format);
    grade(source, reference, whole, options);
    REQUIRE_FALSE((as_floats(whole) == as_floats(source)));

    const Grader grader(options);
    Reference wanted(options);
    wanted.add(in_tiles(reference, scene_width, 16));
    const TiledPicture tiles = in_tiles(source, 64, 48);
    const Grade fitted = grader.fit(grader.measure(tiles).colours, wanted);
    grader.apply(tiles, fitted,
                 [&](const Box& box, ConstPixelView pixels) { convert(pixels, tiled.region(box)); });
    CHECK((as_floats(tiled) == as_floats(whole)));

    const Box box{50, 20, 40, 30};
    ApplyOptions slider = grader.options_for({box, scene_width, scene_height});
    slider.strength = 0;
    apply_look(source.region(source_box(slider)), fitted.prepared, tiled.region(box), slider);
    CHECK((as_floats(tiled.region(box)) == as_floats(source.region(box))));
}

TEST_CASE("progress rises to the end, and may cancel at any of its calls") {
    const Image<uint8_t> source = scene(1), reference = scene(2);
    Image<uint8_t> out(scene_width, scene_height, 3);
    const bool tiled = GENERATE(false, true);
    const auto work = [&](const Progress& progress) {
        if (tiled) {
            Grader().apply(
                in_tiles(source, 64, 64), {}, [](const Box&, ConstPixelView) {}, progress);
        } else {
            grade(source, reference, out, {Method::linear}, progress);
        }
    };
    std::vector<double> shares;
    work([&](double share) {
        shares.push_back(share);
        return true;
    });
    REQUIRE(shares.size() >= 2);
    CHECK(std::is_sorted(shares.begin(), shares.end()));
    CHECK((shares.front() >= 0 && shares.back() == 1));
    for (std::size_t last = 0; last + 1 < shares.size(); ++last) {
        std::size_t calls = 0;
        check_error(ErrorCode::cancelled, "", [&] { work([&](double) { return calls++ < last; }); });
        CHECK(calls == last + 1);
    }
    check_error(ErrorCode::cancelled, "", [&] {
        return Grader().measure(in_tiles(source, 64, 64), [](double share) { return share < 0.2; });
    });
}

TEST_CASE("warnings are returned, and start with what they are about") {
    const auto only_warning = [](const Image<uint8_t>& source, const Image<uint8_t>& reference,
                                 const GradeOptions& options = {}) {
        Image<uint8_t> out(source.width(), source.height(), source.channels());
        const Warnings warnings = grade(source, reference, out, options);
        REQUIRE(warnings.size() == 1);
        return warnings[0];
    };
    using Catch::Matchers::StartsWith;
    CHECK_THAT(only_warning(scene(1), scene(1, 0)),
               StartsWith("reference: the reference is one flat colour"));
    CHECK_THAT(only_warning(Image<uint8_t>(3, 3, 4), scene(1)),
               StartsWith("source: every pixel is transparent"));
    GradeOptions dim = confined();
    dim.mask = Mask(left_half(50));
    CHECK_THAT(only_warning(scene(1), scene(2), dim), StartsWith("mask: the mask is nowhere white"));

    const Grader grader;
    Image<uint8_t> grey = scene(1, 1, 1);
    const Grade tint = grader.borrow(look_between(scene(1), scene(2), Method::linear));
    CHECK(grader.apply(grey, tint, grey).size() == 1);
}

TEST_CASE("automatic says what it chose, and keeps to a global look when asked") {
    const Image<uint8_t> source = scene(1, 0.8), reference = scene(1);
    for (const bool must_be_global : {false, true}) {
        GradeOptions options{Method::automatic};
        options.must_be_global = must_be_global;
        Reference wanted(options);
        wanted.add(reference);
        const Grader grader(options);
        const Grade fitted = grader.fit(grader.measure(source).colours, wanted);
        const MethodChoice choice = fitted.choice.value_or(MethodChoice());
        CHECK(choice.method == (must_be_global ? Method::light : Method::local));
        CHECK_FALSE(choice.reason.empty());
        CHECK(fitted.look().is_global() == must_be_global);
        CHECK(reference::largest_difference(graded(source, reference, options), reference) <= 4);
    }
}

TEST_CASE("what cannot be graded is refused with its cause") {
    const Image<uint8_t> picture = scene(1), small = image_of<uint8_t>({1, 2});
    const auto refuses = [&](const char* words, const auto& change) {
        GradeOptions options;
        change(options);
        check_error(ErrorCode::invalid_argument, words, [&] { return graded(picture, picture, options); });
    };
    refuses("strength", [](GradeOptions& options) { options.strength = 2; });
    refuses("max_slope", [](GradeOptions& options) { options.max_slope = 0.5; });
    refuses("confine needs a mask", [](GradeOptions& options) { options.confine = true; });
    refuses("feather needs confine", [](GradeOptions& options) { options.feather = 4; });
    refuses("must_be_global", [](GradeOptions& options) {
        options.method = Method::local;
        options.must_be_global = true;
    });
    check_error(ErrorCode::shape_mismatch, "source: its size is 2x1, but its mask is 150x100",
                [&] { return graded(small, picture, confined()); });
    check_error(ErrorCode::shape_mismatch, "reference: its size is 2x1",
                [&] { Reference().add(small, Mask(left_half())); });
    check_error(ErrorCode::invalid_argument, "reference: every pixel is transparent",
                [&] { return graded(picture, Image<uint8_t>(2, 2, 4)); });
    check_error(ErrorCode::invalid_argument, "reference: no picture",
                [&] { return Grader().fit(measure(picture), Reference()); });
    check_error(ErrorCode::shape_mismatch, "`read` gave 2x1", [&] {
        return Grader().measure(TiledPicture{9, 9, [&](const Box&) { return ConstPixelView(small); }});
    });
    check_error(ErrorCode::invalid_argument, "tiles of 0x4", [&] { return in_tiles(picture, 0, 4).tiles(); });
}
