// Measuring, fitting and applying looks.

#include "checks.h"

using namespace bromide;

namespace released {

namespace {

static_assert(static_cast<int>(Method::histogram) == 0 && static_cast<int>(Method::distribution) == 2);
static_assert(static_cast<int>(Only::all) == 0 && static_cast<int>(Only::colour) == 2);
static_assert(ColourGrid::most_size == 256 && luma_of({0, 1, 0}) == 0.587F);

/// The first curve is steep enough for dither to spread its results over several levels.
std::vector<TransferFunction> curves() {
    return {{{0, 0.02F, 0.9F, 0.95F, 1}}, {{0.1F, 0.4F, 0.9F}}, {{0, 0.3F, 0.5F, 1}}};
}

ColourGrid grid() {
    ColourGrid mixed = ColourGrid::identity(5);
    for (Colour& node : mixed.nodes) {
        node = {node[0] * node[0], 0.7F * node[1] + 0.3F * node[0], 0.9F - 0.8F * node[2] * node[1]};
    }
    return mixed;
}

template <class T>
void check_applying(const std::string& type, double tolerance) {
    const Image<T> photo = picture<T>(3, 1), with_alpha = picture<T>(4, 1), grey = picture<T>(1, 1);
    const Image<uint8_t> mask = soft_mask();
    const auto expect = [&](const std::string& name, const Image<T>& result) {
        expect_within(name + " " + type, samples(result), tolerance);
    };
    // For integers these are one table, made with doubles, so no instruction set changes them.
    const auto expect_from_table = [&](const std::string& name, const Image<T>& result) {
        std::is_integral_v<T> ? expect_exactly(name + " " + type, samples(result)) : expect(name, result);
    };

    const Look plain{curves(), {}, Only::all, 1}, weaker{curves(), {}, Only::all, 0.6F};
    expect_from_table("curves", apply_look(photo, plain));
    expect_from_table("curves with strength", apply_look(photo, weaker));
    expect_from_table("curves with alpha", apply_look(with_alpha, weaker));
    expect("curves on grey", apply_look(grey, weaker));
    expect("curves with a mask", apply_look(photo, weaker, {mask, {}, {}, false}));
    expect("curves with nodata", apply_look(photo, plain, {{}, 0.0F, {}, false}));
    expect("curves with dither", apply_look(photo, plain, {std::nullopt, std::nullopt, 7U, false}));
    expect("curves with all three", apply_look(with_alpha, weaker, {mask, 0.0F, 7U, false}));
    expect("curves for tone", apply_look(photo, Look{curves(), {}, Only::tone, 1}));
    expect("curves for colour", apply_look(photo, Look{curves(), {}, Only::colour, 0.8F}));
    expect("curves keeping detail", apply_look(photo, plain, ApplyOptions{{}, {}, {}, true}));
    expect("grid", apply_look(with_alpha, Look{{}, grid(), Only::all, 1}));
    expect("grid with a mask", apply_look(photo, Look{{}, grid(), Only::all, 0.6F}, {mask, {}, {}, false}));

    const Look both{curves(), grid(), Only::all, 1};
    const Image<T> result = apply_look(photo, both);
    expect("curves and grid", result);
    const BakedLook<T> baked(both, 3), on_device(both, 3, Device());
    Image<T> out = photo.to(Device());
    apply_look(out, baked, out);
    EXPECT(samples(out) == samples(result) && samples(apply_look(photo, on_device, {})) == samples(result));
    apply_look(photo, both, out.view(), {});
    EXPECT(samples(out) == samples(result));

    const Image<T> untouched = apply_look(photo, both, {mask, 0.0F, 7U, false});
    EXPECT(untouched(2, 20, 1) == photo(2, 20, 1) &&
           apply_look(photo, both, {{}, 0.0F, {}, false})(1, 0, 2) == 0);
}

template <class T>
void check_fitting(const std::string& type, Method method, double tolerance) {
    const std::string name = "method " + std::to_string(static_cast<int>(method)) + " " + type;
    const Image<T> source = picture<T>(3, 1), reference = picture<T>(3, 2);
    const Colours from = measure(source, method), to = measure(reference, method, {});
    EXPECT(from.method == method && from.count() == 61 * 47 && from.levels.channels() == 3);
    EXPECT(!from.is_grey() && !from.is_flat() && from.cells.empty() == (method != Method::distribution));
    expect_within(name, samples(apply_look(source, fit(from, to))), tolerance);
    if constexpr (sizeof(T) == 1) {
        expect_within(name + " with a slope", samples(apply_look(source, fit(from, to, {1.1F}))), tolerance);
    }
}

void check_measuring() {
    const Image<uint8_t> photo = picture<uint8_t>(3, 1), other = picture<uint8_t>(3, 2), mask = soft_mask();
    const MeasureOptions options{mask, 0.0F, true};
    EXPECT(options.mask->width() == 61 && options.nodata == 0.0F && options.as_grey);
    expect_exactly("measured pixels", samples(measured_pixels(picture<uint8_t>(4, 1), options)));
    EXPECT(histogram(measured_pixels(photo)).count(255) == 61 * 47);

    Colours pooled = measure(photo, Method::histogram, options);
    expect_exactly("measured as grey", samples(pooled.levels.counts()));
    EXPECT(pooled.is_grey() && !pooled.in_colour().is_grey());
    pooled += measure(other);
    expect_exactly("pooled", samples(apply_look(photo, fit(measure(photo), pooled, FitOptions{}))));

    const std::array<double, 3> differences = measure(photo, Method::linear).squared_differences;
    expect_within("squared differences", {differences.begin(), differences.end()}, 1e-3);
    const Colours by_hand{
        Method::distribution, Histogram(SampleType::uint8, 3), {1, 2, 3}, {{{0.5F, 0, 1}, 4}}};
    const ColourCell& cell = by_hand.cells[0];
    EXPECT(by_hand.squared_differences[2] == 3 && cell.colour[0] == 0.5F && cell.count == 4);
}

void check_look_class() {
    const ColourGrid wide{2, ColourGrid::identity(2).nodes, {0, 0, 0}, {2, 2, 2}};
    EXPECT(wide.size == 2 && wide.domain_min[0] == 0 && wide.domain_max[1] == 2 &&
           wide({1, 2, 3}) == Colour{0.5F, 1, 1});
    const Look look{curves(), grid(), Only::tone, 0.5F};
    EXPECT(look.curves.size() == 3 && look.grid.size == 5 && look.only == Only::tone &&
           look.strength == 0.5F);
    EXPECT(!look.is_per_channel() && Look().is_per_channel() &&
           Look()({0.25F, 0.5F, 1}) == Colour{0.25F, 0.5F, 1});
    validate(look);
    EXPECT(throws(ErrorCode::invalid_argument, [] { validate(Look{{}, {}, Only::all, 2}); }));
    const ColourGrid sampled = sample_grid(look, 4);
    expect_within("sampled grid", samples(View<const float>(sampled.nodes[0].data(), 64, 1, 3)), 1e-5);
}

/// One scene whose brightness flickers by a few percent.
void check_sequences() {
    const Image<uint8_t> scene = picture<uint8_t>(3, 1);
    std::vector<Colours> frames;
    std::vector<std::optional<Look>> looks;
    for (const float gain : {0.9F, 0.93F, 0.88F, 0.92F, 0.89F}) {
        const TransferFunction dimmed{{0, gain}};
        looks.emplace_back(Look{{dimmed, dimmed, dimmed}, {}, Only::all, 1});
        frames.push_back(measure(apply_look(scene, *looks.back())));
    }
    looks[0].reset();
    expect_within("smooth_look", samples(apply_look(scene, smooth_look(looks, 2, 2))));
    expect_within("deflicker", samples(apply_look(apply_look(scene, *looks[2]), deflicker(frames, 2, 2))));
    EXPECT(deflicker(frames, 1, 1, {2.0F}).is_per_channel());
}

}  // namespace

void check_looks() {
    check_applying<uint8_t>("uint8", 1);
    check_applying<uint16_t>("uint16", 1);
    check_applying<float>("float", 1e-4);
    for (const Method method : {Method::histogram, Method::linear, Method::distribution}) {
        // The joint fit takes many rounds, in which another compiler's rounding can grow to a level of 255.
        const bool iterates = method == Method::distribution;
        check_fitting<uint8_t>("uint8", method, 1);
        check_fitting<uint16_t>("uint16", method, iterates ? 257 : 1);
        check_fitting<float>("float", method, 1.0 / 255);
    }
    check_measuring();
    check_look_class();
    check_sequences();
}

}  // namespace released
