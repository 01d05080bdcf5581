// Images, views, histograms, curves, sums and rearranging.

#include "checks.h"

using namespace bromide;

namespace released {

namespace {

static_assert(static_cast<int>(SampleType::uint16) == 1 && static_cast<int>(SampleType::float64) == 7);
static_assert(static_cast<int>(ErrorCode::unavailable) == 6 &&
              static_cast<int>(ErrorCode::file_format) == 10);
static_assert(static_cast<int>(Axis::y) == 1 && static_cast<int>(Scan::exclusive) == 1);
static_assert(full_scale(SampleType::uint8) == 255 && full_scale(SampleType::uint16) == 65535 &&
              full_scale(SampleType::float32) == 1);
static_assert(std::is_same_v<ElementOf<const Image<float>&>, float>);
static_assert(std::is_same_v<View<const float>::Element, float>);
static_assert(std::is_same_v<DefaultSum<uint8_t>, uint64_t> && std::is_same_v<DefaultSum<int32_t>, int64_t> &&
              std::is_same_v<DefaultSum<float>, double>);
static_assert(std::is_base_of_v<std::runtime_error, Error>);

using Samples = std::vector<double>;

template <class T>
void check_sums() {
    const T numbers[] = {1, 2, 3, 4, 5, 6};
    const View<const T> image(numbers, 3, 2);
    Image<T> out(3, 2);
    EXPECT(samples(add(image, image)) == Samples{2, 4, 6, 8, 10, 12});
    add(image, image, out);
    add(out, image, out.view());
    EXPECT(samples(out) == Samples{3, 6, 9, 12, 15, 18});
    if constexpr (sizeof(T) >= 4) {
        EXPECT(samples(scan(image)) == Samples{1, 3, 6, 4, 9, 15});
        EXPECT(samples(scan(image, Axis::y, Scan::exclusive)) == Samples{0, 0, 0, 1, 2, 3});
        scan(image, out, Axis::y);
        EXPECT(samples(out) == Samples{1, 2, 3, 5, 7, 9});
        scan(image, Axis::x, Scan::exclusive, out);
        EXPECT(samples(out) == Samples{0, 1, 3, 0, 4, 9});
    }
    if constexpr (sizeof(T) <= 4) {
        Image<DefaultSum<T>> table = summed_area_table(image);
        EXPECT(samples(inclusive_table(table)) == Samples{1, 3, 6, 5, 12, 21});
        EXPECT(samples(exclusive_table(table)) == Samples{0, 0, 0, 0, 1, 3});
        EXPECT(box_sum(table, {1, 0, 2, 2}) == 16 && box_sum(table, Box{0, 1, 1, 1}, 0) == 4);
        EXPECT(summed_area_table_of_squares(image)(3, 2) == 91);
        summed_area_table_of_squares(image, table);
        EXPECT(table(2, 1) == 5);
        summed_area_table(image, table.view());
        EXPECT(table(2, 1) == 3);
    }
    Image<T> turned(2, 3);
    transpose(image, turned);
    EXPECT(samples(turned) == Samples{1, 4, 2, 5, 3, 6} && samples(transpose(turned)) == samples(image));
}

template <class T>
void check_histograms(const std::string& type) {
    const Image<T> source = picture<T>(3, 1), reference = picture<T>(3, 2), with_alpha = picture<T>(4, 1);
    const Image<uint8_t> mask = soft_mask();
    const Histogram counted = histogram(source);
    const std::vector<TransferFunction> curves = match(counted, histogram(reference));
    const Image<T> matched = transfer(source, curves);
    if constexpr (std::is_integral_v<T>) {
        expect_exactly("histogram " + type, samples(counted.counts()));
        expect_exactly("masked histogram " + type, samples(histogram(source, mask).counts()));
        expect_exactly("match " + type, samples(matched));
        expect_exactly("match with alpha " + type, samples(transfer(with_alpha, curves)));
        expect_exactly("match to grey " + type,
                       samples(transfer(source, match(counted, histogram(luma(reference))))));
        expect_exactly("luma " + type, samples(luma(source)));
    } else {
        EXPECT(counted.bins() == 2048 && counted.range(1) == Range{0, 1});
        expect_within("match " + type, samples(matched), 2e-3);
        expect_within("luma " + type, samples(luma(source)), 1e-5);
    }
    expect_exactly("visibility " + type, samples(visibility_mask(with_alpha)));

    Image<T> out(source.width(), source.height(), 3), grey(source.width(), source.height());
    Image<uint8_t> visible(source.width(), source.height());
    luma(source, grey);
    visibility_mask(with_alpha, visible);
    EXPECT(samples(grey) == samples(luma(source)) &&
           samples(visible) == samples(visibility_mask(with_alpha)));
    transfer(source, curves, out);
    EXPECT(samples(out) == samples(matched));
    const BakedCurves<T> baked(curves, 3), one_for_all(curves[0], 3, Device());
    copy(source, out);
    transfer(out, baked, out);
    EXPECT(samples(out) == samples(matched) && samples(transfer(source, baked)) == samples(matched));
    transfer(source, curves[0], out);
    EXPECT(samples(out) == samples(transfer(source, one_for_all)) &&
           samples(out) == samples(transfer(source, curves[0])));
    EXPECT(samples(transfer(source, {curves[0], curves[1], curves[2]})) == samples(matched));
}

void check_histogram_class() {
    const float numbers[] = {0.5F, 1.5F, 1.75F, 9};
    const uint8_t chosen[] = {0, 1, 255, 1};
    const View<const float> image(numbers, 4, 1);
    const View<const uint8_t> mask(chosen, 4, 1);
    const FloatBins bins{2, Range{0, 2}};
    EXPECT(FloatBins().count == 2048 && bins.count == 2 && bins.range->min == 0 && bins.range->max == 2);
    Histogram sum(2, {{0, 2}});
    sum += histogram(image, bins);
    EXPECT(sum.sample_type() == SampleType::float32 && sum.channels() == 1 && sum.bins() == 2);
    EXPECT(sum.count(1) == 2 && sum.count(0, 0) == 1 && sum.total() == 3 && sum.level(1) == 1.5);
    EXPECT((sum + histogram(image, mask, {2, Range{0, 2}})).total(0) == 5);

    Image<uint64_t> counts(2, 1);
    histogram(image, counts.view(), Range{0, 2}, mask);
    EXPECT(samples(counts) == Samples{0, 2});

    Histogram levels(SampleType::uint8, 4);
    levels.counts()(7, 2) = 3;
    EXPECT(levels.first_channels(3).count(7, 2) == 3 && levels.range() == Range{0, 255} &&
           levels.level(7, 2) == 7);

    const TransferFunction curve{{0, 0.25F, 1}, 10, 20, 100, 200};
    EXPECT(curve.values.size() == 3 && curve.source_min == 10 && curve.source_max == 20 &&
           curve.target_min == 100 && curve.target_max == 200);
    EXPECT(curve(15) == 125 && curve(0) == 100 && TransferFunction()(0.5) == 0.5);
}

}  // namespace

void check_images() {
    Image<uint16_t> image(4, 3, 2);
    EXPECT(image.width() == 4 && image.height() == 3 && image.channels() == 2 && image.row_stride() == 8);
    EXPECT(!image.empty() && Image<float>().empty() && View<float>().empty() && image.device() == Device());
    fill(image.region({1, 1, 2, 2}), 7);
    EXPECT(image(1, 1, 1) == 7 && image(0) == 0 && image.row(1)[2] == 7 && image.data()[10] == 7);

    const View<uint16_t> view = image;
    const View<const uint16_t> constant = view, strided(image.data(), 2, 3, 2, 8);
    EXPECT(view.width() == 4 && view.height() == 3 && view.channels() == 2 && view.row_stride() == 8);
    EXPECT(view.device() == Device() && view.view().data() == image.data() && view.row(2) == image.row(2));
    EXPECT(samples(constant.region({0, 0, 2, 3})) == samples(strided) && &view(1, 1, 1) == &image(1, 1, 1));

    Image<uint16_t> unset(4, 3, 2, Device(), uninitialized);
    copy(constant, unset);
    const Image<uint16_t> moved = std::move(unset);
    EXPECT(samples(moved.to(Device())) == samples(Image<uint16_t>(constant, Device())));

    struct Point {
        short x, y, z;
    };
    Image<Point> points(2, 1);
    fill(points, Point{1, 2, 3});
    EXPECT(transpose(points)(0, 1).z == 3);

    EXPECT(std::string(to_string(SampleType::float32)) == "float32" &&
           std::string(to_string(SampleType::int64)) == "int64");
    EXPECT(throws(ErrorCode::invalid_argument, [&] { image(4, 0); }));
    EXPECT(throws(ErrorCode::shape_mismatch, [&] { add(image, strided); }));
    EXPECT(throws(ErrorCode::overlap, [&] { box_blur(image, 1, image); }));
    EXPECT(throws(ErrorCode::too_large, [] { throw Error(ErrorCode::too_large, "a message"); }));
}

void check_primitives() {
    check_sums<uint8_t>();
    check_sums<uint16_t>();
    check_sums<uint32_t>();
    check_sums<int32_t>();
    check_sums<uint64_t>();
    check_sums<int64_t>();
    check_sums<float>();
    check_sums<double>();
    const Image<uint8_t> photo = picture<uint8_t>(3, 1);
    expect_exactly("saturating add", samples(add(photo, photo)));
    expect_exactly("table", samples(summed_area_table<uint32_t>(photo)));
    expect_exactly("table of squares", samples(summed_area_table_of_squares<uint64_t>(photo)));
    check_histograms<uint8_t>("uint8");
    check_histograms<uint16_t>("uint16");
    check_histograms<float>("float");
    check_histogram_class();
}

}  // namespace released
