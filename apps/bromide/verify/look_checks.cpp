#include "reference/looks.h"
#include "verify/checks.h"

namespace bromide::verify {

namespace {

/// A row for what each of two methods measures: the mean squared differences of channels, and the mean
/// colour.
template <class T>
Image<double> measured_means(View<const T> image) {
    const Colours linear = measure(image, Method::linear);
    const std::vector<ColourCell> cells = measure(image, Method::distribution).cells;
    const auto count = static_cast<double>(linear.count());
    Image<double> means(3, 2);
    for (int c = 0; c < 3; ++c) {
        means(c, 0) = linear.squared_differences[c] / count;
        for (const ColourCell& cell : cells) {
            means(c, 1) += cell.colour[c] * (cell.count / count);
        }
    }
    return means;
}

/// Neither is measured for grey.
template <class T>
Image<double> plain_means(const Image<T>& image) {
    constexpr double white = reference::white<T>;
    std::vector<reference::Triple> visible;
    for (int y = 0; y < image.height() && image.channels() >= 3; ++y) {
        for (int x = 0; x < image.width(); ++x) {
            if (image.channels() == 3 || image(x, y, 3) > 0) {
                visible.push_back(reference::colour_at(image, x, y));
            }
        }
    }
    const auto count = static_cast<double>(visible.size());
    Image<double> means(3, 2);
    for (const reference::Triple& colour : visible) {
        for (int c = 0; c < 3; ++c) {
            means(c, 0) += std::pow((colour[c] - colour[(c + 1) % 3]) / white, 2) / count;
            means(c, 1) += colour[c] / white / count;
        }
    }
    return means;
}

/// The picture as linear floats, with its colours in the other order.
template <class T, class Convert>
Image<float> in_linear_light(View<const T> image, const Convert& convert_pixels) {
    PixelFormat format = PixelFormat::usual(SampleType::float32, image.channels());
    format.encoding = Encoding::linear;
    format.channels = image.channels() >= 3 ? Channels::bgr : Channels::grey;
    Image<float> result(image.width(), image.height(), image.channels(), image.device());
    convert(convert_pixels(ConstPixelView(image), format), PixelView(result.view(), format));
    return result;
}

template <class T>
void add_checks(std::vector<Check>& checks) {
    checks.push_back(make_check<T>(
        "convert", 1e-4,
        [](View<const T> image) {
            return in_linear_light(
                image, [](ConstPixelView from, const PixelFormat& to) { return convert(from, to); });
        },
        [](const Image<T>& image) { return in_linear_light(image.view(), reference::converted); }));
    checks.push_back(make_check<T>("measure", 1e-6, measured_means<T>, plain_means<T>));
    const double allowed = std::is_integral_v<T> ? 1 : 1e-4;
    const Look grid{{}, reference::twisted_grid(17, 1)};
    const Look partial{std::vector<TransferFunction>(3, {{0, 0.7F, 1}}), grid.grid, Only::tone, 0.5F};
    for (const auto& [name, look] : {std::pair("lut", grid), std::pair("look", partial)}) {
        checks.push_back(make_check<T>(
            name, allowed, [look = look](auto image) { return apply_look(image, look); },
            [look = look](const auto& image) { return reference::apply_look(image, look); }));
    }
}

}  // namespace

void add_look_checks(std::vector<Check>& checks) {
    add_checks<uint8_t>(checks);
    add_checks<uint16_t>(checks);
    add_checks<float>(checks);
}

}  // namespace bromide::verify
