// The pipelines behind `measure` and `apply_look`, on the test device.

#include <map>
#include <numeric>

#include "core/harness.h"
#include "reference/looks.h"

using namespace bromide;
using namespace bromide::test;
using reference::largest_difference;
using reference::white;

namespace {

/// Noise in which every fifth pixel is all `value`, alpha included.
template <class T>
Image<T> with_holes(const Trial& trial, T value) {
    Image<T> image = trial.noise<T>();
    for (int pixel = 0; pixel < trial.width * trial.height; pixel += 5) {
        std::fill_n(&image(pixel % trial.width, pixel / trial.width), trial.channels, value);
    }
    return image;
}

Image<uint8_t> mask_for(const Trial& trial) {
    // A third each of none, all and the shares between.
    return transfer(reference::noise<uint8_t>(trial.width, trial.height, 1, trial.seed + 9),
                    TransferFunction{{0, 0, 1, 1}, 0, 255, 0, 255});
}

ColourGrid grid_for(const Trial& trial) {
    ColourGrid grid = reference::twisted_grid(2 + static_cast<int>(trial.seed % 9), trial.seed);
    if (trial.seed % 2 == 0) {
        grid.domain_min = {0.1F, -0.2F, 0};
        grid.domain_max = {0.8F, 1, 1.5F};
    }
    return grid;
}

/// For the slow checks of pipelines that share `map_colours`'s schedule.
bool in_a_third(const Trial& trial) {
    return (trial.seed >> 20) % 3 == 0;
}

const std::vector<TransferFunction> curves{{{0.1F, 0.7F, 0.9F}}, {{0, 0.2F, 0.3F, 1}}, {{1, 0}, 0.2F, 0.9F}};

/// Into another image and in place. Halves may round either way, but seldom.
template <class T>
void check_applied(const Trial& trial, const Image<T>& image, const Look& look, const Margins& output,
                   const Image<uint8_t>* mask = nullptr, std::optional<float> nodata = {}) {
    const Image<T> expected =
        reference::apply_look(image, look, {mask ? std::optional(mask->view()) : std::nullopt, nodata, {}});
    Placed<uint8_t> placed_mask(mask ? mask->to(Device()) : Image<uint8_t>(1, 1), trial.output);
    const ApplyOptions options{mask ? std::optional(placed_mask.view()) : std::nullopt, nodata, {}};
    const BakedLook<T> baked(look, trial.channels, device());

    Placed<T> in(image, trial.input), out(trial.width, trial.height, trial.channels, output);
    apply_look(in.view(), baked, out.view(), options);
    apply_look(in.view(), baked, in.view(), options);
    for (const Image<T>& result : {out.result(), in.result()}) {
        CHECK(largest_difference(result, expected) <= (std::is_integral_v<T> ? 1 : 1e-4));
        const std::vector<T> got = samples_of(result), wanted = samples_of(expected);
        const double equal =
            std::inner_product(got.begin(), got.end(), wanted.begin(), 0.0, std::plus(), std::equal_to());
        CHECK((!std::is_integral_v<T> || equal + 3 >= 0.95 * got.size()));
    }
}

const VariantCheck map_colours_check(
    "map_colours",
    [](const detail::VariantKey& key, const Trial& trial) {
        with_photo_type(key.input, [&](auto zero) {
            check_applied(trial, trial.noise<decltype(zero)>(), {{}, grid_for(trial)}, trial.output);
        });
    },
    3);

const VariantCheck map_colour_words_check(
    "map_colour_words",
    [](const detail::VariantKey&, const Trial& trial) {
        // An RGB region may start inside a word.
        const Margins margins{trial.output.left * (trial.width >= 7 ? 1 : 4), trial.output.top,
                              trial.output.right, trial.output.bottom};
        check_applied(trial, trial.noise<uint8_t>(),
                      {{}, reference::twisted_grid(2 + static_cast<int>(trial.seed % 19), trial.seed)},
                      margins);
    },
    3);

const VariantCheck look_change_check("look_change", [](const detail::VariantKey& key, const Trial& trial) {
    if (!in_a_third(trial)) {
        return;
    }
    with_photo_type(key.input, [&](auto zero) {
        // Baking 65536 levels of a grey look for each trial would take most of the time.
        const bool slow_to_bake = key.input != SampleType::uint8 && trial.channels < 3;
        const Look look{slow_to_bake ? std::vector(3, curves[0]) : curves,
                        key.mode == "grid" && !slow_to_bake ? grid_for(trial) : ColourGrid(),
                        slow_to_bake ? Only::all : static_cast<Only>(trial.seed % 3), 0.73F};
        const Image<uint8_t> mask = mask_for(trial);
        check_applied(trial, trial.noise<decltype(zero)>(), look, trial.output, &mask);
    });
});

const VariantCheck add_change_check("add_change", [](const detail::VariantKey& key, const Trial& trial) {
    if (!in_a_third(trial)) {
        return;
    }
    with_photo_type(key.input, [&](auto zero) {
        const Image<uint8_t> mask = mask_for(trial);
        check_applied(trial, with_holes(trial, zero), {std::vector(3, curves[0]), {}}, trial.output,
                      trial.seed % 2 == 0 ? &mask : nullptr, 0.0F);
    });
});

const VariantCheck measured_pixels_check("measured_pixels", [](const detail::VariantKey& key,
                                                               const Trial& trial) {
    with_photo_type(key.input, [&](auto zero) {
        using T = decltype(zero);
        Image<T> image = with_holes(trial, static_cast<T>(trial.seed % 2));
        if (std::is_floating_point_v<T>) {
            image(trial.width - 1, 0, 0) = std::numeric_limits<T>::quiet_NaN();
        }
        const Image<uint8_t> mask = mask_for(trial);
        const bool masked = trial.seed % 3 != 0;
        Image<uint8_t> expected(trial.width, trial.height);
        for (int pixel = 0; pixel < trial.width * trial.height; ++pixel) {
            const int x = pixel % trial.width, y = pixel / trial.width;
            const reference::Triple colour = reference::colour_at(image, x, y);
            const bool visible = trial.channels % 2 == 1 || image(x, y, trial.channels - 1) > 0;
            const bool is_data = colour != reference::Triple{1, 1, 1} && !std::isnan(colour[0]);
            expected(x, y) = visible && is_data && (!masked || mask(x, y) != 0) ? 255 : 0;
        }
        Placed<T> in(image, trial.input);
        Placed<uint8_t> placed_mask(mask, trial.output);
        const MeasureOptions options{masked ? std::optional(placed_mask.view()) : std::nullopt, 1.0F};
        CHECK(largest_difference(measured_pixels(in.view(), options).to(Device()), expected) == 0);
    });
});

/// Measures a trial's noise under a mask, and hands `check` the result and the colours counted, from 0 to 1.
template <class Check>
void check_measured(const detail::VariantKey& key, const Trial& trial, Method method, const Check& check) {
    with_type<uint8_t, uint16_t>(key.input, [&](auto zero) {
        using T = decltype(zero);
        // Half of the trials use so few levels that each has a slab of its own.
        const bool few_levels = trial.seed % 2 == 0;
        Image<T> image = trial.noise<T>();
        std::for_each_n(image.data(), image.row_stride() * image.height(),
                        [&](T& sample) { sample = few_levels ? 100 + sample % 30 : sample | 1; });
        Image<uint8_t> mask = mask_for(trial);
        mask(0, 0) = 1;
        std::vector<reference::Triple> colours;
        for (int pixel = 0; pixel < trial.width * trial.height; ++pixel) {
            if (mask(pixel % trial.width, pixel / trial.width) != 0) {
                const auto [r, g, b] = reference::colour_at(image, pixel % trial.width, pixel / trial.width);
                colours.push_back({r / white<T>, g / white<T>, b / white<T>});
            }
        }
        Placed<T> in(image, trial.input);
        Placed<uint8_t> placed_mask(mask, trial.output);
        const Colours measured = measure(in.view(), method, {placed_mask.view(), {}});
        REQUIRE(measured.count() == colours.size());
        check(measured, colours, few_levels);
    });
}

const VariantCheck channel_differences_check(
    "channel_differences",
    [](const detail::VariantKey& key, const Trial& trial) {
        check_measured(key, trial, Method::linear, [](const Colours& measured, const auto& colours, bool) {
            for (int c = 0; c < 3; ++c) {
                double sum = 0;
                for (const reference::Triple& colour : colours) {
                    sum += std::pow(colour[c] - colour[(c + 1) % 3], 2);
                }
                CHECK(std::abs(measured.squared_differences[c] - sum) <= 1e-8 * sum + 1e-15);
            }
        });
    },
    3);

const VariantCheck colour_cells_check(
    "colour_cells",
    [](const detail::VariantKey& key, const Trial& trial) {
        check_measured(key, trial, Method::distribution,
                       [](const Colours& measured, const auto& colours, bool exact) {
                           // Of a function that no symmetry of the cube keeps. A cell is within half a slab
                           // of its pixels.
                           const auto probe = [](const auto& colour) {
                               return colour[0] * (colour[1] + 1.0) - colour[2] * colour[0] * 0.5;
                           };
                           double difference = 0, count = 0;
                           std::map<Colour, float> cells;
                           for (const ColourCell& cell : measured.cells) {
                               difference += probe(cell.colour) * cell.count;
                               count += cell.count;
                               cells[cell.colour] = cell.count;
                           }
                           for (const reference::Triple& colour : colours) {
                               difference -= probe(colour);
                               cells[{static_cast<float>(colour[0]), static_cast<float>(colour[1]),
                                      static_cast<float>(colour[2])}] -= 1;
                           }
                           CHECK(count == colours.size());
                           CHECK(std::abs(difference) / count <= 0.05 / std::sqrt(count));
                           CHECK((!exact || std::all_of(cells.begin(), cells.end(),
                                                        [](const auto& cell) { return cell.second == 0; })));
                       });
    },
    3);

}  // namespace

TEST_CASE("dither and keep_detail agree with the host") {
    Image<uint8_t> image = reference::scenery<uint8_t>(301, 97, 3, 1);
    fill(image.region({40, 20, 90, 30}), 0);
    const Look look{curves, {}};
    for (const ApplyOptions& options :
         {ApplyOptions{{}, {}, 7, false}, {{}, {}, 7, true}, {{}, 0, 7, true}}) {
        CHECK(largest_difference(apply_look(image.to(device()), look, options).to(Device()),
                                 apply_look(image, look, options)) <= 1);
    }
}

TEST_CASE("a float that is not finite passes through a grid") {
    const Image<float> image =
        image_of<float>({std::nanf(""), infinity, 0.5F, -1e38F, 1e38F, 0}, device(), 1, 3);
    for (const float strength : {1.0F, 0.5F}) {
        const std::vector<float> result =
            samples_of(apply_look(image, Look{{}, ColourGrid::identity(5), Only::all, strength}));
        CHECK(std::isnan(result[0]));
        CHECK(result[1] == infinity);
        CHECK(std::abs(result[2] - 0.5F) < 1e-6);
        CHECK(std::isfinite(result[3] + result[4]));
    }
}
