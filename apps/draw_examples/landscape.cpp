#include "draw_examples/landscape.h"

#include <algorithm>
#include <cmath>

namespace bromide::app {
namespace {

constexpr float aspect = 1.5F;
constexpr int ridges = 5;

Colour mix(const Colour& a, const Colour& b, float share) {
    const float t = std::clamp(share, 0.0F, 1.0F);
    return {a.red + (b.red - a.red) * t, a.green + (b.green - a.green) * t, a.blue + (b.blue - a.blue) * t};
}

float smooth_step(float from, float to, float value) {
    const float t = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
    return t * t * (3 - 2 * t);
}

/// A fixed value in 0..1 for each cell of a grid.
float hash(float column, float row, uint32_t seed) {
    uint32_t bits = static_cast<uint32_t>(static_cast<int>(column)) * 374761393U +
                    static_cast<uint32_t>(static_cast<int>(row)) * 668265263U + seed * 2246822519U;
    bits = (bits ^ bits >> 13) * 1274126177U;
    return static_cast<float>((bits ^ bits >> 16) & 0xffff) / 0xffff;
}

float noise(float x, float y, uint32_t seed) {
    const float column = std::floor(x);
    const float row = std::floor(y);
    const auto along = [&](float at_row) {
        const float left = hash(column, at_row, seed);
        return left + (hash(column + 1, at_row, seed) - left) * smooth_step(0, 1, x - column);
    };
    return along(row) + (along(row + 1) - along(row)) * smooth_step(0, 1, y - row);
}

float fractal_noise(float x, float y, uint32_t seed, int octaves) {
    float sum = 0;
    for (int octave = 0; octave < octaves; ++octave) {
        const float scale = std::exp2(static_cast<float>(octave));
        sum += noise(x * scale, y * scale, seed + 101 * octave) / (2 * scale);
    }
    return sum;
}

float distance_to_sun(const Landscape& scene, float x, float y) {
    return std::hypot((x - scene.sun_x) * aspect, y - scene.sun_y);
}

Colour sky(const Landscape& scene, float x, float y) {
    const float descent = y / (0.75F * scene.shore_y);
    Colour colour = mix(mix(scene.zenith, scene.mid_sky, 1.6F * descent), scene.horizon,
                        smooth_step(0.35F, 1.05F, descent));
    const float cover = smooth_step(0.5F, 0.75F, fractal_noise(3 * x, 13 * y, scene.seed, 4));
    colour = mix(colour, scene.cloud, 0.7F * cover);
    const float beyond_disc = distance_to_sun(scene, x, y) - scene.sun_radius;
    return mix(colour, scene.sun, beyond_disc < 0 ? 1 : 0.7F * std::exp(-11 * beyond_disc));
}

/// The height of a row of firs above the ground.
float firs(float x, uint32_t seed) {
    constexpr float trees_across = 70;
    const float nearest = std::floor(x * trees_across);
    float height = 0;
    for (const float tree : {nearest - 1, nearest, nearest + 1}) {
        const float trunk = (tree + hash(tree, 0, seed)) / trees_across;
        height = std::max(height, 0.02F + 0.04F * hash(tree, 1, seed) - 5.5F * std::abs(x - trunk));
    }
    return height;
}

Colour above_water(const Landscape& scene, float x, float y) {
    for (int ridge = ridges - 1; ridge >= 0; --ridge) {
        const float nearness = static_cast<float>(ridge) / (ridges - 1);
        const float valley = smooth_step(0, 0.55F, std::abs(x - scene.sun_x));
        const float relief = fractal_noise(4.5F * x, 0, scene.seed + 7 * ridge, 6);
        float height = (0.36F - 0.26F * nearness) * relief * (0.65F + 0.6F * valley) + 0.1F * (1 - nearness);
        if (ridge == ridges - 1) {
            height = (height + firs(x, scene.seed)) * smooth_step(0.2F, 0.6F, valley);
        }
        const float depth = y - (scene.shore_y - height);
        if (depth > 0) {
            const Colour rock = mix(scene.far_ridge, scene.near_ridge, nearness);
            const float mist = (1 - 0.85F * nearness) * smooth_step(0, 0.22F, depth);
            const float glare = (1 - nearness) * std::exp(-7 * distance_to_sun(scene, x, y));
            return mix(rock, scene.horizon, 0.55F * mist + 0.6F * glare);
        }
    }
    return sky(scene, x, y);
}

Colour colour_at(const Landscape& scene, float x, float y) {
    const float offshore = y - scene.shore_y;
    if (offshore < 0) {
        return above_water(scene, x, y);
    }
    const float ripple = noise(5 * x, 14 / (offshore + 0.16F), scene.seed) - 0.5F;
    const Colour mirrored = above_water(scene, x + 0.09F * offshore * ripple,
                                        scene.shore_y - offshore * (1.15F + 0.12F * ripple));
    return mix(mirrored, mix(scene.zenith, scene.near_ridge, 0.6F), 0.16F + 1.1F * offshore);
}

/// The mean of a grid of samples in one pixel, which smooths the edges.
Colour pixel_colour(const Landscape& scene, int x, int y, int width, int height) {
    constexpr int side = 4;
    Colour mean{};
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const Colour sample =
                colour_at(scene, (x + (column + 0.5F) / side) / width, (y + (row + 0.5F) / side) / height);
            mean = mix(mean, sample, 1.0F / (row * side + column + 1));
        }
    }
    return mean;
}

}  // namespace

Image<uint8_t> draw(const Landscape& scene, int width, int height) {
    Image<uint8_t> picture(width, height, 3);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const Colour colour = pixel_colour(scene, x, y, width, height);
            picture(x, y, 0) = static_cast<uint8_t>(std::lround(colour.red));
            picture(x, y, 1) = static_cast<uint8_t>(std::lround(colour.green));
            picture(x, y, 2) = static_cast<uint8_t>(std::lround(colour.blue));
        }
    }
    return picture;
}

}  // namespace bromide::app
