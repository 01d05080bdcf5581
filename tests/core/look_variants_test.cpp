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

template <class T>
Image<T> with_none_black(const Trial& trial) {
    Image<T> image = trial.noise<T>();
    std::replace(image.data(), image.data() + image.row_stride() * image.height(), T{0}, T{1});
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
                   const Image<uint8_t>* mask = nullptr, std::optional<float> nodata = {},
                   float strength = 1) {
    const Image<T> expected = reference::apply_look(
        image, look, {mask ? std::optional(mask->view()) : std::nullopt, nodata, {}, false, strength});
    Placed<uint8_t> placed_mask(mask ? mask->to(Device()) : Image<uint8_t>(1, 1), trial.output);
    const ApplyOptions options{
        mask ? std::optional(placed_mask.view()) : std::nullopt, nodata, {}, false, strength};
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

/// With the mask and the strength that a mode stands for. A mode that takes both at run time gets each by
/// turns.
template <class T>
void check_mode(std::string_view mode, const Trial& trial, const Look& look, const Margins& output) {
    const bool is_masked = mode == "masked" || (mode == "blended" && trial.seed % 3 != 0);
    const bool is_weaker = is_masked ? trial.seed % 5 != 0 : mode != "plain";
    const Image<uint8_t> mask = mask_for(trial);
    check_applied(trial, trial.noise<T>(), look, output, is_masked ? &mask : nullptr, {},
                  is_weaker ? 0.6F : 1);
}

/// One over 0..1, which a GPU packs for 8-bit pixels.
Look packable_look(const Trial& trial) {
    return {{}, reference::twisted_grid(2 + static_cast<int>(trial.seed % 19), trial.seed)};
}

/// Grey pixels take one curve as it is only if all three are equal.
template <class Curve>
std::vector<Curve> suited_to(const Trial& trial, const std::vector<Curve>& each) {
    return trial.channels < 3 ? std::vector(3, each[0]) : each;
}

const VariantCheck map_colours_check(
    "map_colours",
    [](const detail::VariantKey& key, const Trial& trial) {
        if (key.mode == "plain" || in_a_third(trial)) {
            with_photo_type(key.input, [&](auto zero) {
                check_mode<decltype(zero)>(key.mode, trial, {{}, grid_for(trial)}, trial.output);
            });
        }
    },
    3);

const VariantCheck map_colour_words_check(
    "map_colour_words",
    [](const detail::VariantKey& key, const Trial& trial) {
        // An RGB region may start inside a word.
        const Margins margins{trial.output.left * (trial.width >= 7 ? 1 : 4), trial.output.top,
                              trial.output.right, trial.output.bottom};
        check_mode<uint8_t>(key.mode, trial, packable_look(trial), margins);
    },
    3);

// It serves the columns beside the whole words, and pictures too tall for map_colour_words.
const VariantCheck map_packed_colours_check(
    "map_packed_colours",
    [](const detail::VariantKey&, const Trial& trial) {
        if (trial.height > 65535 || in_a_third(trial)) {
            check_mode<uint8_t>("blended", trial, packable_look(trial), trial.output);
        }
    },
    3);

/// Baking 65536 levels takes longer than a small trial does.
bool is_worth_baking(SampleType type, const Trial& trial) {
    return type == SampleType::uint8 || in_a_third(trial);
}

const VariantCheck blend_levels_check("blend_levels", [](const detail::VariantKey& key, const Trial& trial) {
    if (is_worth_baking(key.input, trial)) {
        with_type<uint8_t, uint16_t>(key.input, [&](auto zero) {
            check_mode<decltype(zero)>(key.mode, trial, {suited_to(trial, curves), {}}, trial.output);
        });
    }
});

// Its table has one size, whatever the picture's.
const VariantCheck weaken_levels_check("weaken_levels", [](const detail::VariantKey& key,
                                                           const Trial& trial) {
    if (trial.width == 251) {
        with_type<uint8_t, uint16_t>(key.output, [&](auto zero) {
            check_mode<decltype(zero)>("weakened", trial, {suited_to(trial, curves), {}}, trial.output);
        });
    }
});

/// For the steps on floats, whose mode "plain" takes a strength too.
void check_float_step(const detail::VariantKey& key, const Trial& trial, const Look& look) {
    if (in_a_third(trial)) {
        const bool is_weaker = key.mode == "plain" && trial.seed % 2 == 0;
        check_mode<float>(is_weaker ? "weakened" : key.mode, trial, look, trial.output);
    }
}

const VariantCheck blend_curves_check("blend_curves", [](const detail::VariantKey& key, const Trial& trial) {
    check_float_step(key, trial, {suited_to(trial, curves), {}});
});

const VariantCheck blend_points_check("blend_points", [](const detail::VariantKey& key, const Trial& trial) {
    Look look;
    look.input_curves = suited_to<PointCurve>(trial, {{{0.1F, 0.25F, 0.25F, 0.9F}, {0.2F, 0.3F, 0.6F, 0.8F}},
                                                      {{-1, 1e-4F, 3}, {0, 0.1F, 9}},
                                                      {{0.5F}, {0.7F}}});
    check_float_step(key, trial, look);
});

const VariantCheck blend_field_check(
    "blend_field",
    [](const detail::VariantKey& key, const Trial& trial) {
        Look look;
        look.field = reference::uneven_field(1 + static_cast<int>(trial.seed % 7),
                                             1 + static_cast<int>(trial.seed % 5), trial.seed);
        check_float_step(key, trial, look);
    },
    3);

const VariantCheck map_colours_by_place_check(
    "map_colours_by_place",
    [](const detail::VariantKey&, const Trial& trial) {
        Look look{{}, trial.seed % 3 == 0 ? ColourGrid() : grid_for(trial)};
        look.field = reference::uneven_field(1 + static_cast<int>(trial.seed % 7),
                                             1 + static_cast<int>(trial.seed % 5), trial.seed);
        check_mode<uint8_t>(in_a_third(trial) ? "blended" : "plain", trial, look, trial.output);
    },
    3);

const VariantCheck float_cells_check("float_cells", [](const detail::VariantKey&, const Trial& trial) {
    if ((trial.seed >> 20) % 9 != 0) {
        return;
    }
    // A few hundred values of both signs and many sizes, each of which gets a cell of its own.
    Image<float> image = trial.noise<float>();
    std::vector<std::map<float, uint64_t>> expected(trial.channels < 3 ? 1 : 3);
    reference::for_each_place(trial.width, trial.height, [&](int x, int y) {
        for (int c = 0; c < trial.channels; ++c) {
            const int number = static_cast<int>(image(x, y, c) * 300);
            const bool is_colour = c < static_cast<int>(expected.size());
            image(x, y, c) = is_colour ? std::ldexp(number % 3 == 0 ? -1.5F : 1.25F, number / 3 + 1) : 1;
            if (is_colour) {
                ++expected[c][image(x, y, c)];
            }
        }
    });
    Placed<float> in(image, trial.input);
    std::vector<std::map<float, uint64_t>> counted;
    for (const std::vector<ValueCount>& channel : measure(in.view()).ranks) {
        std::map<float, uint64_t>& counts = counted.emplace_back();
        for (const auto& [value, count] : channel) {
            counts[value] += count;
        }
    }
    CHECK(counted == expected);
});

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
        // No pixel has this nodata value, but it rules out the pipelines that take one pass.
        check_applied(trial, with_none_black<decltype(zero)>(trial), look, trial.output, &mask, 0.0F);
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
