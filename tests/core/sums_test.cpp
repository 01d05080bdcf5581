#include <bromide/detail/pipeline_constants.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "core/harness.h"
#include "reference/primitives.h"

using namespace bromide;
using namespace bromide::test;
using reference::largest_difference;

namespace {

/// The bound in docs/api.md, relative to the sum of magnitudes. For positive samples that is the sum itself.
template <class Sum>
double error_bound(int longest_line) {
    if constexpr (std::is_floating_point_v<Sum>) {
        return (1024 + longest_line / 256.0) * std::numeric_limits<Sum>::epsilon() / 2 +
               longest_line * std::numeric_limits<double>::epsilon() / 2;
    }
    return 0;
}

template <class Sum, class Expected>
void check_sums(const Image<Sum>& actual, const Image<Expected>& expected) {
    const double bound = error_bound<Sum>(std::max(actual.width(), actual.height()));
    CHECK(largest_difference(actual, expected, bound > 0 ? 1e-30 : 0) <= bound);
}

/// Each mode serves its own row lengths, so a trial's width is moved into the mode's range.
Trial suited_to(std::string_view mode, Trial trial) {
    using namespace detail::scan_rows;
    const int c = trial.channels;
    const auto squeeze = [&](int least, int most) {
        trial.width = least + (trial.width - 1) % (most - least + 1);
    };
    if (mode == "narrow") {
        squeeze(1, narrow_pixels);
    } else if (mode == "tiny") {
        squeeze(narrow_pixels + 1, tiny_samples / c);
    } else if (mode == "small") {
        squeeze(device() == Device() ? 1 : tiny_samples / c + 1, small_samples / c);
    } else if (mode == "medium") {
        squeeze(small_samples / c + 1, medium_samples_on_gpu / c);
    } else if (mode == "y_thin" && trial.height >= 64) {
        squeeze(1, 7 / c);
    } else if (mode == "y_narrow") {
        squeeze(7 / c + 1, 16 / c);
        trial.height += 128;
    } else if (mode == "y" && device().backend() == Backend::cuda) {
        squeeze(17, 4000);
        trial.height += 64;
    } else if (mode == "longest") {
        trial.width += 2880 * 35 / c;
    }
    trial.height = std::min(trial.height, std::max(2, 300'000 / trial.width / (mode[0] == 'y' ? 1 : c)));
    return trial;
}

const VariantCheck scan_check("scan", [](const detail::VariantKey& key, const Trial& any_trial) {
    with_type<uint32_t, uint64_t, float, double>(key.input, [&](auto zero) {
        using T = decltype(zero);
        const Trial trial = suited_to(key.mode, any_trial);
        CAPTURE(trial);
        const Axis axis = key.mode[0] == 'y' ? Axis::y : Axis::x;
        const Scan kind = trial.seed % 2 == 0 ? Scan::inclusive : Scan::exclusive;
        const Image<T> image = trial.noise<T>();
        Placed<T> out(trial.width, trial.height, trial.channels, trial.output);
        scan(Placed<T>(image, trial.input).view(), out.view(), axis, kind);
        check_sums(out.result(), reference::scan(image, axis, kind));
    });
});

template <class T, class Sum>
void check_table(const Trial& trial, bool of_squares) {
    const Image<T> image = trial.noise<T>();
    Placed<T> in(image, trial.input);
    Placed<Sum> out(trial.width + 1, trial.height + 1, trial.channels, trial.output);
    of_squares ? summed_area_table_of_squares(in.view(), out.view())
               : summed_area_table(in.view(), out.view());
    check_sums(out.result(), reference::summed_area_table<Sum>(image, of_squares));
}

/// No public function takes these samples. They are floats in fixed point, for the filters on OpenCL.
void check_table_of_64_bits(const Trial& trial) {
    const Image<uint64_t> image = trial.noise<uint64_t>();
    Placed<uint64_t> in(image, trial.input),
        out(trial.width + 1, trial.height + 1, trial.channels, trial.output);
    detail::table(in.view().raw(), SampleType::uint64, false, out.view().raw(), SampleType::uint64);
    check_sums(out.result(), reference::summed_area_table<uint64_t>(image));
}

const VariantCheck table_check("summed_area_table", [](const detail::VariantKey& key, const Trial& trial) {
    if (key.input == SampleType::uint64) {
        check_table_of_64_bits(trial);
        return;
    }
    with_type<uint8_t, uint16_t, uint32_t, int32_t, float>(key.input, [&](auto zero) {
        using T = decltype(zero);
        using Narrow =
            std::conditional_t<sizeof(T) == 1, uint32_t, std::conditional_t<sizeof(T) == 2, uint64_t, T>>;
        const bool narrow = key.output == SampleType::uint32 || key.output == SampleType::float32;
        (narrow ? check_table<T, Narrow> : check_table<T, DefaultSum<T>>)(trial, key.mode == "squares");
    });
});

using Ints = std::vector<int32_t>;

}  // namespace

TEST_CASE("scans are inclusive or exclusive, along x or y") {
    const Ints values{3, 1, 4, 1, 5};
    CHECK(samples_of(scan(image_of(values, device()))) == Ints{3, 4, 8, 9, 14});
    CHECK(samples_of(scan(image_of(values, device()), Axis::x, Scan::exclusive)) == Ints{0, 3, 4, 8, 9});
    CHECK(samples_of(scan(image_of(values, device(), 5), Axis::y, Scan::exclusive)) == Ints{0, 3, 4, 8, 9});
    CHECK(samples_of(scan(image_of<int32_t>({INT32_MAX, 1, -2}, device()))) ==
          Ints{INT32_MAX, INT32_MIN, INT32_MAX - 1});
    CHECK(samples_of(scan(image_of<int64_t>({-5, 2}, device()))) == std::vector<int64_t>{-5, -3});
}

TEST_CASE("the exclusive scan of ones counts, across every block boundary") {
    for (int length : {383, 384, 385, 2879, 2880, 2881, 5761, 100'003, 2880 * 2880 + 2881, 2880 * 2881 * 2}) {
        Ints expected(length);
        std::iota(expected.begin(), expected.end(), 0);
        const bool counts =
            samples_of(scan(filled<int32_t>(length, 1, 1), Axis::x, Scan::exclusive)) == expected;
        CAPTURE(length);
        CHECK(counts);
    }
}

TEST_CASE("sums refuse to work in place, or into the wrong shape") {
    Image<int32_t> image = image_of<int32_t>({3, 1, 4, 1, 5, 9, 2, 6}, device());
    check_error(ErrorCode::overlap, "scan", [&] { scan(image, image, Axis::x, Scan::exclusive); });
    check_error(ErrorCode::shape_mismatch, "must be 9x2x1",
                [&] { summed_area_table(image, Image<int64_t>(8, 1, 1, device())); });
    check_error(ErrorCode::invalid_argument, "not 5", [] { scan(Image<float>(2, 2, 5, device())); });
    CHECK(scan(Image<float>(0, 3, 1, device())).empty());
    CHECK(samples_of(summed_area_table<int32_t>(Image<uint8_t>(0, 2, 1, device()))) == Ints{0, 0, 0});
}

TEST_CASE("a table has a border of zeros, and holds both the inclusive and the exclusive table") {
    const Image<int32_t> table =
        summed_area_table<int32_t>(image_of<uint8_t>({1, 2, 3, 4, 5, 6, 7, 8, 9}, device(), 3));
    CHECK(samples_of(table) == Ints{0, 0, 0, 0, 0, 1, 3, 6, 0, 5, 12, 21, 0, 12, 27, 45});
    CHECK(samples_of(inclusive_table(table)) == Ints{1, 3, 6, 5, 12, 21, 12, 27, 45});
    CHECK(samples_of(exclusive_table(table)) == Ints{0, 0, 0, 0, 1, 3, 0, 5, 12});
    CHECK(box_sum(table, {1, 1, 2, 2}) == 5 + 6 + 8 + 9);
    CHECK(box_sum(table, {3, 3, 0, 0}) == 0);
    check_error(ErrorCode::invalid_argument, "not inside 3x3x1", [&] { box_sum(table, {1, 1, 3, 1}); });
}

TEST_CASE("the table of ones is (x + 1)(y + 1) at widths around multiples of 16") {
    for (int width : {15, 16, 17, 31, 32, 33, 47, 48, 49, 63, 64, 65}) {
        const Image<uint32_t> table = summed_area_table<uint32_t>(filled<uint8_t>(width, 16, 1));
        const std::vector<uint32_t> sums = samples_of(inclusive_table(table));
        int wrong = 0;
        for (int i = 0; i < width * 16; ++i) {
            wrong += static_cast<int>(sums[i]) == (i % width + 1) * (i / width + 1) ? 0 : 1;
        }
        CHECK(wrong == 0);
    }
}

TEST_CASE("sums are 64 bits wide by default, and box sums survive a 32-bit table's wrapping") {
    CHECK(box_sum(summed_area_table_of_squares(filled<uint8_t>(512, 512, 255)), {0, 0, 512, 512}) ==
          17'045'913'600U);
    CHECK(box_sum(summed_area_table(filled<uint8_t>(4000, 3000, 255)), {0, 0, 4000, 3000}) == 3'060'000'000U);
    CHECK(box_sum(summed_area_table(filled<int32_t>(3, 2, INT32_MIN)), {0, 0, 3, 2}) == 6LL * INT32_MIN);
    CHECK(box_sum(summed_area_table<int32_t>(filled<uint8_t>(6000, 4000, 255)), {5000, 3000, 1000, 1000}) ==
          255'000'000);
}

TEST_CASE("float sums keep their bound on long inputs, and repeat") {
    const Image<float> line = reference::noise<float>(1 << 24, 1, 1, 3),
                       photo = reference::noise<float>(4001, 3001, 1, 4);
    const Image<float> column = reference::noise<float>(5, 1 << 21, 1, 5);
    const Image<float> scanned = scan(line.to(device())).to(Device());
    const Image<float> table = summed_area_table<float>(photo.to(device())).to(Device());
    // Far inside the worst-case bound; a plain float loop is off by more than this.
    constexpr double typical = 5e-6;
    CHECK(largest_difference(scanned, reference::scan(line, Axis::x, Scan::inclusive), 1e-30) < typical);
    CHECK(largest_difference(table, reference::summed_area_table<float>(photo), 1e-30) < typical);
    CHECK(largest_difference(scan(column.to(device()), Axis::y).to(Device()),
                             reference::scan(column, Axis::y, Scan::inclusive), 1e-30) < typical);
    CHECK(largest_difference(scan(line.to(device())).to(Device()), scanned) == 0);
    CHECK(largest_difference(summed_area_table<float>(photo.to(device())).to(Device()), table) == 0);
}

TEST_CASE("sums carry across hundreds of tiles, in both directions") {
    for (const auto& [width, height] : {std::pair{75'001, 140}, {37, 75'001}, {1300, 1300}}) {
        CAPTURE(width, height);
        const Image<uint64_t> wide = reference::noise<uint64_t>(width, height, 1, 1);
        for (const Axis axis : {Axis::x, Axis::y}) {
            check_sums(scan(wide.to(device()), axis).to(Device()),
                       reference::scan(wide, axis, Scan::inclusive));
        }
        const Image<uint8_t> bytes = reference::noise<uint8_t>(width, height, 1, 2);
        check_sums(summed_area_table<uint32_t>(bytes.to(device())).to(Device()),
                   reference::summed_area_table<uint32_t>(bytes));
    }
}

TEST_CASE("warm calls allocate nothing, and scratch is under a quarter of the output") {
    for (int channels : {1, 3, 4}) {
        const Image<uint32_t> image(1920, 1080, channels, device());
        Image<uint32_t> sums(1920, 1080, channels, device()), table(1921, 1081, channels, device());
        Image<uint32_t> turned(1080, 1920, channels, device());
        const std::function<void()> ops[] = {
            [&] { scan(image, sums, Axis::x); }, [&] { scan(image, sums, Axis::y); },
            [&] { summed_area_table(image, table); }, [&] { transpose(image, turned); },
            [&] { add(image, image, sums); }};
        for (const auto& op : ops) {
            device().release_cached_memory();
            const DeviceCounters cold = device().counters();
            op();
            const DeviceCounters warm = device().counters();
            op();
            CHECK(device().counters().allocations == warm.allocations);
            CHECK(warm.bytes_held - cold.bytes_held < sizeof(uint32_t) * 1920 * 1080 * channels / 4);
        }
    }
}
