// Runs the definitions of converting pixels, and of measuring and applying looks.

#include "blend/definition.h"
#include "change/definition.h"
#include "convert/definition.h"
#include "detail/definition.h"
#include "fill/definition.h"
#include "halide/definitions.h"
#include "histogram/definition.h"
#include "look/definition.h"
#include "measure/definition.h"
#include "ranks/definition.h"
#include "transfer/definition.h"
#include "values/definition.h"

namespace bromide::test {

namespace {

constexpr float strength = 0.7F;

/// Checks that a look moves `image` towards `mapped`, by a strength and a mask.
void check_applied(const Image<float>& image, const Look& look, const Halide::Func& mapped) {
    const Image<uint8_t> mask = noise_mask(9);
    ApplyOptions options;
    options.mask = mask;
    options.strength = strength;
    check_defined(apply_look(image, look, options),
                  definition::blend(func_of(image), mapped, func_of(mask), strength), 1e-5);
}

Look look_of_curve(const std::vector<float>& values) {
    Look look;
    look.curves.assign(3, TransferFunction{values});
    return look;
}

std::vector<Colour> colours_of(const Image<float>& image) {
    std::vector<Colour> colours;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            colours.push_back({image(x, y, 0), image(x, y, 1), image(x, y, 2)});
        }
    }
    return colours;
}

void check_convert() {
    const PixelFormat deep{SampleType::uint16, Channels::rgb, AlphaKind::premultiplied, Encoding::linear};
    const PixelFormat bytes{SampleType::uint8, Channels::rgb, AlphaKind::straight, Encoding::srgb};
    const PixelFormat grey{SampleType::float32, Channels::grey, AlphaKind::premultiplied, Encoding::linear};
    const Image<uint16_t> first = noise<uint16_t>(4, 1);
    Image<uint8_t> second(width, height, 4);
    Image<float> third(width, height, 2);

    convert({first.view(), deep}, {second.view(), bytes});
    check_defined(second, definition::convert(func_of(first), deep, bytes), half_a_level);
    convert({second.view(), bytes}, {third.view(), grey});
    check_defined(third, definition::convert(func_of(second), bytes, grey), 1e-5);
}

void check_look() {
    constexpr int size = 4;
    const Image<float> image = noise<float>(3, 1);
    Image<float> nodes = reference::noise<float>(size * size * size, 1, 3, 2);
    Look look;
    look.grid = {size, colours_of(nodes)};
    check_applied(
        image, look,
        definition::look_up(func_of(image), Halide::Buffer<float>(nodes.data(), 3, size, size, size), size));
}

void check_blend() {
    const Image<float> image = noise<float>(3, 1);
    const std::vector<float> values{0.1F, 0.7F, 0.2F, 0.9F};
    check_applied(image, look_of_curve(values),
                  definition::transfer(func_of(image), buffer_of(values), 0, 1, 0, 1));

    const PointCurve points{{0.125F, 0.25F, 0.625F, 0.75F}, values};
    Look of_points;
    of_points.input_curves.assign(3, points);
    check_applied(
        image, of_points,
        definition::point_curve(func_of(image), buffer_of(points.inputs), buffer_of(points.outputs)));

    const Image<float> gains = reference::noise<float>(4, 3, 3, 2),
                       offsets = reference::noise<float>(4, 3, 3, 3);
    Look of_field;
    of_field.field = {4, 3, colours_of(gains), colours_of(offsets)};
    check_applied(image, of_field,
                  definition::colour_field(func_of(image), func_of(gains), func_of(offsets), 4.0F / width,
                                           3.0F / height));
}

void check_change() {
    const Image<float> image = noise<float>(3, 1);
    const std::vector<float> values{0, 0.7F, 0.8F, 1};
    const Halide::Func source = func_of(image),
                       mapped = definition::transfer(source, buffer_of(values), 0, 1, 0, 1);
    Look look = look_of_curve(values);
    look.only = Only::tone;
    check_applied(image, look, definition::with_luma_of(source, mapped));
    look.only = Only::colour;
    check_applied(image, look, definition::with_luma_of(mapped, source));
}

void check_detail() {
    const Image<float> image = noise<float>(1, 1);
    const std::vector<float> values{0, 0.7F, 0.8F, 1};
    const Halide::Func source = func_of(image),
                       mapped = definition::transfer(source, buffer_of(values), 0, 1, 0, 1);
    ApplyOptions options;
    options.keep_detail = true;
    check_defined(apply_look(image, look_of_curve(values), options),
                  definition::keep_detail(source, mapped, 12, 0.03F * 0.03F, width, height), 1e-4);
}

void check_measure() {
    Image<uint8_t> image = noise<uint8_t>(4, 1);
    fill(image.region({0, 0, 4, 4}), 7);
    for (int x = 0; x < width; ++x) {
        image(x, 5, 3) = 0;
    }
    const Image<uint8_t> mask = noise_mask(2), opaque = noise<uint8_t>(3, 3);
    MeasureOptions options;
    options.mask = mask;
    options.nodata = 7;
    check_defined(measured_pixels(image, options),
                  definition::measured_pixels(func_of(image), func_of(mask), 7));

    const std::array<double, 3> sums = measure(opaque, Method::linear).squared_differences;
    check_defined(Image<double>(View<const double>(sums.data(), 3, 1), Device()),
                  definition::squared_differences(func_of(opaque), 255, width, height), 1e-4);
}

void check_ranks() {
    Image<float> image =
        transfer(noise<float>(1, 1), TransferFunction{{0, 0.001F, 0.01F, 1}, 0, 1, -5, 1000});
    fill(image.region({0, 0, 4, 4}), 0.3F);
    std::vector<float> starts;
    std::vector<uint64_t> counts;
    const Colours colours = measure(image);
    for (const ValueCount& cell : colours.ranks.at(0)) {
        if (cell.count > 0) {
            starts.push_back(cell.value);
            counts.push_back(cell.count);
        }
    }
    REQUIRE(counts.size() > 100);
    const Halide::Func cells = definition::float_cells(func_of(image), buffer_of(starts));
    check_defined(
        Image<uint64_t>(View<const uint64_t>(counts.data(), static_cast<int>(counts.size()), 1), Device()),
        definition::histogram(cells, definition::fill(255), width, height));
}

void check_values() {
    Image<uint32_t> image = noise<uint32_t>(1, 1);
    std::for_each_n(image.data(), width * height, [](uint32_t& value) { value = value % 50 * 1001; });
    const std::vector<ValueCounts> values = count_values(image);
    const std::vector<uint64_t>& counts = values[0].counts;
    const Halide::Buffer<float> found = buffer_of(values[0].patterns);
    check_defined(
        Image<uint64_t>(View<const uint64_t>(counts.data(), static_cast<int>(counts.size()), 1), Device()),
        definition::count_values(func_of(image), found, width, height));

    Image<uint64_t> replaced(width, height);
    replace_values(image, values, {counts}, replaced);
    check_defined(replaced, definition::replace_values(func_of(image), found, buffer_of(counts)));
}

}  // namespace

DefinitionChecks look_definition_checks() {
    return {{"blend", check_blend},   {"change", check_change}, {"convert", check_convert},
            {"detail", check_detail}, {"look", check_look},     {"measure", check_measure},
            {"ranks", check_ranks},   {"values", check_values}};
}

}  // namespace bromide::test
