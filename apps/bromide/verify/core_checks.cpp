#include "reference/exact_match.h"
#include "reference/match.h"
#include "reference/photo_ops.h"
#include "reference/primitives.h"
#include "verify/checks.h"

namespace bromide::verify {

namespace {

/// What rounding allows a float sum of up to `largest`; integers are exact.
template <class T>
double rounding(double largest) {
    return std::is_floating_point_v<T> ? 32 * std::numeric_limits<T>::epsilon() * largest : 0;
}

constexpr double sample_pixels = Sample<float>::box.width * Sample<float>::box.height;

template <class T>
void add_photo_checks(std::vector<Check>& checks) {
    constexpr auto white = static_cast<float>(full_scale(detail::sample_type<T>()));
    checks.push_back(make_check<T>(
        "histogram", 0,
        [](auto image) {
            const Histogram counted = histogram(image, companion_of<uint8_t>(image, 1), {2048, Range{0, 1}});
            return Image<uint64_t>(counted.counts(), Device());
        },
        [](const auto& image) {
            const Image<uint8_t> mask = companion_of<uint8_t>(image, 1);
            return reference::histogram(image, &mask, 2048, std::vector<Range>(image.channels(), {0, 1}));
        }));

    const TransferFunction curve{{0, 0.7F, 0.2F, 1}, 0.1F * white, 0.9F * white, 0, white};
    checks.push_back(make_check<T>(
        "transfer", rounding<T>(1), [=](auto image) { return transfer(image, curve); },
        [=](const auto& image) { return reference::transfer(image, std::vector(image.channels(), curve)); }));
    // The loops may put a float that is on the edge of a bin into the next one.
    const double one_sample = std::is_floating_point_v<T> ? 2e-4 : 0;
    const Box stack{0, 0, Sample<T>::box.width, Sample<T>::box.height / 3 * 3};
    checks.push_back(make_check<T>(
        "match_histograms", one_sample,
        [=](auto image) {
            return match_histograms(image.region(stack), companion_of<T>(image, image.channels()), {3});
        },
        [=](const auto& image) {
            return reference::match_histograms(Image<T>(image.region(stack), Device()),
                                               companion_of<T>(image, image.channels()), {3});
        }));
    checks.push_back(make_check<T>(
        "match_exactly", 0,
        [](auto image) {
            auto out = detail::image_like(image);
            match_exactly(image, companion_of<T>(image, image.channels()), out);
            return out;
        },
        [](const auto& image) {
            return reference::match_exactly<T>(image, companion_of<T>(image, image.channels()));
        }));
    checks.push_back(make_check<T>(
        "luma", rounding<T>(1), [](auto image) { return luma(companion_of<T>(image, 3)); },
        [](const auto& image) { return reference::luma(companion_of<T>(image, 3)); }));
    checks.push_back(make_check<T>(
        "visibility_mask", 0, [](auto image) { return visibility_mask(image); },
        reference::visibility_mask<T>));
}

template <class T>
void add_elementwise_checks(std::vector<Check>& checks) {
    checks.push_back(make_check<T>(
        "add", 0, [](auto image) { return add(image, companion_of<T>(image, image.channels())); },
        [](const auto& image) { return reference::add(image, companion_of<T>(image, image.channels())); }));
    checks.push_back(make_check<T>(
        "transpose", 0, [](auto image) { return transpose(image); }, reference::transpose<T>));
}

template <class T>
void add_scan_checks(std::vector<Check>& checks) {
    for (const Axis axis : {Axis::x, Axis::y}) {
        checks.push_back(make_check<T>(
            axis == Axis::x ? "scan x" : "scan y", rounding<T>(Sample<T>::box.width),
            [=](auto image) { return scan(image, axis); },
            [=](const auto& image) { return reference::scan(image, axis, Scan::inclusive); }));
    }
}

template <class T, class Sum>
Check table_check(bool of_squares = false) {
    Check check = make_check<T>(
        of_squares ? "table of squares" : "table", rounding<Sum>(sample_pixels),
        [=](auto image) {
            return of_squares ? summed_area_table_of_squares<Sum>(image) : summed_area_table<Sum>(image);
        },
        [=](const auto& image) { return reference::summed_area_table<Sum>(image, of_squares); });
    check.name += std::string(" to ") + to_string(detail::sample_type<Sum>());
    return check;
}

Check fill_and_copy_check() {
    constexpr Box inner{7, 5, 201, 100};
    return make_check<uint8_t>(
        "fill and copy", 0,
        [=](auto image) {
            Image<uint8_t> canvas(image.width(), image.height(), image.channels(), image.device());
            fill(canvas, 9);
            copy(image.region(inner), canvas.region(inner));
            return canvas;
        },
        [=](Image<uint8_t> image) {
            for (int y = 0; y < image.height(); ++y) {
                for (int x = 0; x < image.width(); ++x) {
                    if (x < inner.x || x >= inner.x + inner.width || y < inner.y ||
                        y >= inner.y + inner.height) {
                        std::fill_n(&image(x, y), image.channels(), 9);
                    }
                }
            }
            return image;
        });
}

}  // namespace

void add_core_checks(std::vector<Check>& checks) {
    checks.push_back(fill_and_copy_check());
    add_photo_checks<uint8_t>(checks);
    add_photo_checks<uint16_t>(checks);
    add_photo_checks<float>(checks);
    add_elementwise_checks<uint8_t>(checks);
    add_elementwise_checks<uint16_t>(checks);
    add_elementwise_checks<float>(checks);
    add_elementwise_checks<uint64_t>(checks);
    add_scan_checks<uint32_t>(checks);
    add_scan_checks<uint64_t>(checks);
    add_scan_checks<float>(checks);
    add_scan_checks<double>(checks);
    checks.insert(checks.end(), {table_check<uint8_t, uint32_t>(), table_check<uint8_t, uint64_t>(),
                                 table_check<uint16_t, uint64_t>(), table_check<int32_t, int64_t>(),
                                 table_check<float, float>(), table_check<float, double>(),
                                 table_check<uint8_t, uint64_t>(true)});
}

}  // namespace bromide::verify
