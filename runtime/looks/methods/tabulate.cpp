#include "looks/methods/fits.h"
#include "looks/methods/slope_limit.h"

namespace bromide::detail {

namespace {

/// The source values at which a map is sampled: evenly from black to white, and in growing steps beyond.
std::vector<float> sample_points(const SmallPicture& source, int steps_to_white, int most_steps_beyond) {
    std::vector<float> points;
    const auto add_beyond = [&](float start, float distance, float sign) {
        // The steps start at the size of those inside, and grow by one ratio.
        const double first = static_cast<double>(source.white) / steps_to_white;
        const double span = std::log1p(distance / (4 * first));
        const int count = std::clamp(static_cast<int>(std::ceil(span * 4)), 1, most_steps_beyond);
        for (int i = 1; distance > 0 && i <= count; ++i) {
            points.push_back(start + sign * static_cast<float>(4 * first * std::expm1(span * i / count)));
        }
    };
    add_beyond(0, std::min(-source.range.min, 1e30F), -1);
    std::reverse(points.begin(), points.end());
    for (int i = 0; i <= steps_to_white; ++i) {
        points.push_back(source.white * static_cast<float>(i) / static_cast<float>(steps_to_white));
    }
    // A picture that fills a part of its type may be followed by one that fills more.
    const float top = std::max(source.range.max, 1.0F);
    add_beyond(source.white,
               top > source.white ? std::clamp(top - source.white, 0.01F * source.white, 1e30F) : 0, 1);
    return points;
}

/// The map between real values. Far beyond white it goes on in proportion, where its powers would overflow.
Triple real_result(const ColourMap& map, Triple colour, const SmallPicture& source,
                   const SmallPicture& reference) {
    colour /= source.white;
    const float excess = std::max(std::max(largest_of(colour), -smallest_of(colour)) / 256, 1.0F);
    return map(colour / excess) * (excess * reference.white);
}

Look look_with_range(const SmallPicture& source, const SmallPicture& reference,
                     const std::vector<Triple>& results) {
    Look look;
    // Ordinary pictures are clipped at black and white, as their files would be.
    const bool goes_below = std::min(source.range.min, reference.range.min) < 0;
    const bool goes_above = std::max(source.range.max, reference.range.max) > 1;
    for (const Triple& result : results) {
        look.range = {goes_below ? std::min(look.range.min, smallest_of(result)) : 0,
                      goes_above ? std::max(look.range.max, largest_of(result)) : 1};
    }
    return look;
}

Triple mean_result(const Look& look, const SmallPicture& source) {
    const std::vector<std::size_t> indices = sampled(source.weights, 2000);
    Triple sum{};
    for (const std::size_t i : indices) {
        sum += triple_of(look(as_colour(source.colours[i] * source.white)));
    }
    return sum / static_cast<float>(indices.size());
}

}  // namespace

Look tabulate(const ColourMap& map, const SmallPicture& source, const SmallPicture& reference,
              const FitOptions& options) {
    constexpr int steps_to_white = 32;
    const std::vector<float> points = sample_points(source, steps_to_white, 8);
    const int size = static_cast<int>(points.size());
    std::vector<Triple> results;
    results.reserve(points.size() * size * size);
    for (const float blue : points) {
        for (const float green : points) {
            for (const float red : points) {
                results.push_back(real_result(map, Triple{red, green, blue, 0}, source, reference));
            }
        }
    }

    Look look = look_with_range(source, reference, results);
    look.grid.size = size;
    look.grid.nodes.reserve(results.size());
    for (const Triple& result : results) {
        // Results just beyond the range let a colour reach white between two nodes.
        look.grid.nodes.push_back(
            as_colour(clamped_to(result, look.range.min - 0.25F, look.range.max + 0.25F)));
    }
    if (size != steps_to_white + 1) {
        PointCurve to_node{points, {}};
        for (int i = 0; i < size; ++i) {
            to_node.outputs.push_back(static_cast<float>(i) / static_cast<float>(size - 1));
        }
        look.input_curves.assign(3, to_node);
    } else {
        look.grid.domain_max.fill(source.white);
    }
    if (options.max_slope) {
        const Triple before = mean_result(look, source);
        limit_slope(look.grid, points, *options.max_slope);
        const Triple lost = before - mean_result(look, source);
        for (Colour& node : look.grid.nodes) {
            node = as_colour(triple_of(node) + lost);
        }
    }
    return look;
}

Look tabulate_curves(const ColourMap& map, const SmallPicture& source, const SmallPicture& reference,
                     const FitOptions& options) {
    constexpr int steps_to_white = 255;
    const std::vector<float> points = sample_points(source, steps_to_white, 64);
    std::vector<Triple> results;
    results.reserve(points.size());
    for (const float point : points) {
        results.push_back(real_result(map, all_three(point), source, reference));
    }
    if (options.max_slope) {
        // Halfway between the curves that are held back going up and going down.
        std::vector<Triple> rising = results, falling = results;
        const std::size_t last = points.size() - 1;
        for (std::size_t i = 1; i <= last; ++i) {
            const std::size_t j = last - i;
            const float most_up = *options.max_slope * (points[i] - points[i - 1]);
            const float most_down = *options.max_slope * (points[j + 1] - points[j]);
            rising[i] = rising[i - 1] + clamped_to(rising[i] - rising[i - 1], -most_up, most_up);
            falling[j] = falling[j + 1] + clamped_to(falling[j] - falling[j + 1], -most_down, most_down);
        }
        for (std::size_t i = 0; i <= last; ++i) {
            results[i] = (rising[i] + falling[i]) / 2;
        }
    }

    Look look = look_with_range(source, reference, results);
    for (int c = 0; c < 3; ++c) {
        std::vector<float> values;
        values.reserve(results.size());
        for (const Triple& result : results) {
            values.push_back(std::clamp(result[c], look.range.min, look.range.max));
        }
        if (points.size() == steps_to_white + 1 && source.white == 1) {
            look.curves.push_back({std::move(values)});
        } else {
            look.input_curves.push_back({points, std::move(values)});
        }
    }
    return look;
}

}  // namespace bromide::detail
