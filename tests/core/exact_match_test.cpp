#include "reference/exact_match.h"

#include "core/harness.h"

using namespace bromide;
using namespace bromide::test;

namespace {

/// Values from all over the type's range, with ties.
template <class T>
Image<T> with_ties(const Trial& trial) {
    Image<T> image = trial.noise<T>();
    std::for_each_n(image.data(), image.row_stride() * image.height(),
                    [](T& value) { value = static_cast<T>(value % 997 * 0x9e3779b97f4a7c15); });
    return image;
}

bool are_equal(const ValueCounts& a, const ValueCounts& b) {
    return a.cleared_bits == b.cleared_bits && a.patterns == b.patterns && a.counts == b.counts;
}

/// Plain loops over maps are slow, so these checks take only some of the trials.
bool is_chosen(const Trial& trial) {
    return (trial.seed >> 20) % 5 == 0 && trial.width * trial.height < 100000;
}

const VariantCheck split_values_check("split_values", [](const detail::VariantKey& key, const Trial& trial) {
    if (!is_chosen(trial)) {
        return;
    }
    with_type<uint32_t, uint64_t>(key.input, [&](auto zero) {
        using T = decltype(zero);
        const Image<T> image = with_ties<T>(trial);
        const Image<uint8_t> mask = transfer(reference::noise<uint8_t>(trial.width, trial.height, 1, 3),
                                             TransferFunction{{0, 1}, 99, 99, 0, 255});
        Placed<T> in(image, trial.input);
        Placed<uint8_t> chosen(mask, trial.output);
        const std::vector<ValueCounts> actual = count_values(in.view(), chosen.view());
        const std::vector<ValueCounts> on_host = count_values(image, mask);
        CHECK(std::equal(actual.begin(), actual.end(), on_host.begin(), on_host.end(), are_equal));
    });
});

template <class T, class Result>
void check_match(const Trial& trial) {
    const Image<T> image = with_ties<T>(trial);
    const Image<uint16_t> wanted = reference::noise<uint16_t>(23, 17, trial.channels, 2);
    Placed<T> in(image, trial.input);
    Placed<Result> out(trial.width, trial.height, trial.channels, trial.output);
    match_exactly(in.view(), wanted, out.view());
    CHECK(reference::largest_difference(out.result(), reference::match_exactly<Result>(image, wanted)) == 0);
}

const VariantCheck replace_values_check("replace_values", [](const detail::VariantKey& key,
                                                             const Trial& trial) {
    if (is_chosen(trial)) {
        with_type<uint8_t, uint16_t, uint32_t, uint64_t>(key.input, [&](auto zero) {
            key.output == SampleType::uint32 ? check_match<decltype(zero), float>(trial)
                                             : check_match<decltype(zero), double>(trial);
        });
    }
});

}  // namespace

TEST_CASE("an exact match agrees with plain loops, for small and large images", "[exact]") {
    const int side = GENERATE(9, 520);
    const Trial trial{side, side, 1, {3, 1, 2, 0}, {1, 0, 0, 1}, 7};
    check_match<uint8_t, double>(trial);
    check_match<uint16_t, uint16_t>(trial);
    check_match<uint32_t, int32_t>(trial);
}

TEST_CASE("too many values lose their lowest bits, however the image is cut", "[exact]") {
    const Image<float> image = reference::noise<float>(700, 400, 1, 1), there = image.to(device());
    const ValueCounts whole = count_values(image).at(0);
    CHECK(whole.cleared_bits > 0);
    CHECK(whole.patterns.size() <= ValueCounts::most_values);
    CHECK(are_equal(count_values(there).at(0), whole));

    ValueCounts parts;
    for (const Box& box : {Box{0, 0, 700, 10}, Box{0, 10, 300, 390}, Box{300, 10, 400, 390}}) {
        parts += count_values(there.region(box)).at(0);
    }
    CHECK(are_equal(parts, whole));
}

TEST_CASE("a value that was not counted takes a neighbour's result", "[exact]") {
    const auto result_for = [](auto sample, int side) {
        using T = decltype(sample);
        Image<T> image = filled(side, side, sample);
        replace_values(image, {{NumberType::of<T>(), 0, {10, 20}, {1, 1}}}, {{T{1}, T{2}}}, image);
        return image.to(Device())(0, 0);
    };
    CHECK(result_for(uint8_t{5}, 64) == 1);
    CHECK(result_for(uint8_t{25}, 64) == 2);
    CHECK(result_for(uint32_t{5}, 2) == 1);
    CHECK(result_for(uint32_t{25}, 2) == 2);
}

TEST_CASE("the steps of an exact match refuse what does not fit together", "[exact]") {
    Image<float> image = filled<float>(4, 4, 1);
    const std::vector<ValueCounts> values = count_values(image);
    CHECK_THROWS_WITH(matched_values(values[0], {}), Catch::Contains("reference is empty"));
    CHECK_THROWS_WITH(matched_values({{}, 0, {2, 1}, {1, 1}}, values[0]), Catch::Contains("must rise"));
    CHECK_THROWS_WITH(replace_values(image, values, {{1.0F, 2.0F}}, image), Catch::Contains("one result"));
    Image<uint8_t> bytes = filled<uint8_t>(4, 4, 1);
    CHECK_THROWS_WITH(match_exactly(image, image, bytes), Catch::Contains("cannot have results of 8"));
    CHECK_THROWS_WITH(count_values(bytes)[0] += values[0], Catch::Contains("two types"));
}
