#include "looks/scenes.h"

namespace bromide::test {

namespace {

constexpr double degree = 3.141592653589793 / 180;

double light_of(double value) {
    return reference::recoded(value, Encoding::srgb, Encoding::linear);
}

Rgb lab_of(const Rgb& colour) {
    const auto response = [&](double red, double green, double blue) {
        const double share =
            (red * light_of(colour[0]) + green * light_of(colour[1]) + blue * light_of(colour[2])) /
            (red + green + blue);
        return share > 0.008856 ? std::cbrt(share) : 7.787 * share + 16.0 / 116;
    };
    const double x = response(0.4124, 0.3576, 0.1805), y = response(0.2126, 0.7152, 0.0722),
                 z = response(0.0193, 0.1192, 0.9505);
    return {116 * y - 16, 500 * (x - y), 200 * (y - z)};
}

double ciede2000(const Rgb& first, const Rgb& second) {
    const auto vividness = [](double chroma) {
        return std::sqrt(1 / (1 + std::pow(25 / (chroma + 1e-9), 7)));
    };
    const double stretch =
        1.5 - vividness((std::hypot(first[1], first[2]) + std::hypot(second[1], second[2])) / 2) / 2;
    const double chroma_1 = std::hypot(stretch * first[1], first[2]);
    const double chroma_2 = std::hypot(stretch * second[1], second[2]);
    const double hue_1 = std::atan2(first[2], stretch * first[1]);
    const double turn = std::remainder(std::atan2(second[2], stretch * second[1]) - hue_1, 360 * degree);
    const double chroma = (chroma_1 + chroma_2) / 2,
                 hue = std::fmod(hue_1 + turn / 2 + 720 * degree, 360 * degree);
    const double from_middle = std::pow((first[0] + second[0]) / 2 - 50, 2);
    const double hue_scale = 1 - 0.17 * std::cos(hue - 30 * degree) + 0.24 * std::cos(2 * hue) +
                             0.32 * std::cos(3 * hue + 6 * degree) - 0.2 * std::cos(4 * hue - 63 * degree);
    const double lighter = (second[0] - first[0]) / (1 + 0.015 * from_middle / std::sqrt(20 + from_middle));
    const double stronger = (chroma_2 - chroma_1) / (1 + 0.045 * chroma);
    const double turned =
        2 * std::sqrt(chroma_1 * chroma_2) * std::sin(turn / 2) / (1 + 0.015 * chroma * hue_scale);
    const double blue_twist =
        -2 * vividness(chroma) * std::sin(60 * degree * std::exp(-std::pow((hue / degree - 275) / 25, 2)));
    return std::sqrt(lighter * lighter + stronger * stronger + turned * turned +
                     blue_twist * stronger * turned);
}

}  // namespace

Picture painted(int width, int height, const std::function<Rgb(int, int)>& colour_at) {
    Picture picture(width, height, 3);
    for (int y = 0; y < height; ++y) {
        uint8_t* sample = picture.row(y);
        for (int x = 0; x < width; ++x) {
            for (const double value : reference::clamped(colour_at(x, y))) {
                *sample++ = static_cast<uint8_t>(std::lround(255 * value));
            }
        }
    }
    return picture;
}

Rgb colour_at(const Picture& picture, int x, int y) {
    const Rgb levels = reference::colour_at(picture, x, y);
    return {levels[0] / 255, levels[1] / 255, levels[2] / 255};
}

Picture scene(uint64_t seed, int width, int height) {
    reference::Random random(seed);
    const auto within = [&](double least, double most) {
        return least + (most - least) * random.sample<double>();
    };
    std::array<Rgb, 12> palette{};
    for (Rgb& colour : palette) {
        const double grey = within(0.25, 0.7);
        std::generate(colour.begin(), colour.end(), [&] { return grey * within(0.65, 1.2); });
    }

    // Each pixel belongs to the nearest of some points, of which each square of a grid has one.
    struct Patch {
        double x, y, shade, slope;
        Rgb colour;
    };
    constexpr int side = 20;
    const int columns = width / side + 3;
    std::vector<Patch> patches;
    for (int row = -1; row < height / side + 2; ++row) {
        for (int column = -1; column + 1 < columns; ++column) {
            patches.push_back({side * (column + within(0, 1)), side * (row + within(0, 1)), within(0.6, 1),
                               within(-0.008, 0.008), palette.at(random.between(0, 11))});
        }
    }
    return painted(width, height, [&](int x, int y) {
        const auto distance = [&](const Patch& patch) {
            return std::pow(patch.x - x, 2) + std::pow(patch.y - y, 2);
        };
        const Patch* nearest = patches.data();
        for (int i = 0; i < 9; ++i) {
            const Patch& patch = patches[(y / side + i / 3) * columns + x / side + i % 3];
            nearest = distance(patch) < distance(*nearest) ? &patch : nearest;
        }
        Rgb colour = nearest->colour;
        for (double& value : colour) {
            value = value * (nearest->shade + nearest->slope * (x - nearest->x + y - nearest->y)) +
                    within(-0.006, 0.006);
        }
        return colour;
    });
}

Picture flat(const Rgb& colour, int width, int height) {
    return painted(width, height, [&](int, int) { return colour; });
}

Picture recoloured(const Picture& picture, const std::function<Rgb(Rgb)>& change) {
    return painted(picture.width(), picture.height(),
                   [&](int x, int y) { return change(colour_at(picture, x, y)); });
}

Picture cropped(const Picture& picture, const Box& box) {
    return {picture.region(box), Device()};
}

Picture mirrored(const Picture& picture) {
    return painted(picture.width(), picture.height(),
                   [&](int x, int y) { return colour_at(picture, picture.width() - 1 - x, y); });
}

Picture halved(const Picture& picture) {
    return drawn(picture.width() / 2, picture.height() / 2, 3, [&](int x, int y, int c) {
        return (picture(2 * x, 2 * y, c) + picture(2 * x + 1, 2 * y, c) + picture(2 * x, 2 * y + 1, c) +
                picture(2 * x + 1, 2 * y + 1, c)) /
               4.0;
    });
}

Picture relit(const Picture& picture, const Rgb& gains) {
    const Picture levels = drawn(256, 1, 3, [&](int level, int, int c) {
        const double light = std::min(light_of(level / 255.0) * gains[c], 1.0);
        return 255 * reference::recoded(light, Encoding::linear, Encoding::srgb);
    });
    return drawn(picture.width(), picture.height(), 3,
                 [&](int x, int y, int c) { return levels(picture(x, y, c), 0, c); });
}

bool is_inside(const Box& box, int x, int y) {
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

Picture with_thing(const Picture& picture, const Box& box, const Rgb& colour) {
    return painted(picture.width(), picture.height(), [&](int x, int y) {
        const double shade = 1 - 0.15 * (y - box.y) / box.height;
        return is_inside(box, x, y) ? Rgb{colour[0] * shade, colour[1] * shade, colour[2] * shade}
                                    : colour_at(picture, x, y);
    });
}

double delta_e(const Picture& result, const Picture& answer) {
    double sum = 0;
    int count = 0;
    for (int y = 0; y < answer.height(); y += 2) {
        for (int x = 0; x < answer.width(); x += 2, ++count) {
            sum += ciede2000(lab_of(colour_at(result, x, y)), lab_of(colour_at(answer, x, y)));
        }
    }
    return sum / count;
}

double decibels(const Picture& result, const Picture& answer) {
    const Levels ours = samples_of(result), theirs = samples_of(answer);
    double sum = 1e-9;
    for (std::size_t i = 0; i < ours.size(); ++i) {
        sum += (ours[i] - theirs[i]) * (ours[i] - theirs[i]);
    }
    return 10 * std::log10(255.0 * 255 * static_cast<double>(ours.size()) / sum);
}

Polar::Polar(const Rgb& colour) {
    const Rgb lab = lab_of(colour);
    lightness = lab[0];
    chroma = std::hypot(lab[1], lab[2]);
    hue = std::atan2(lab[2], lab[1]) / degree;
}

}  // namespace bromide::test
