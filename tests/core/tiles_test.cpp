// An editor works tile by tile, and must get the whole picture's bytes.

#include <thread>

#include "core/placed_pixels.h"
#include "reference/looks.h"

using namespace bromide;
using namespace bromide::test;
using reference::largest_difference;

namespace {

constexpr int width = 301, height = 187;

std::vector<Box> tiles_of(int side) {
    std::vector<Box> tiles;
    for (int y = 0; y < height; y += side) {
        for (int x = 0; x < width; x += side) {
            tiles.push_back({x, y, std::min(side, width - x), std::min(side, height - y)});
        }
    }
    return tiles;
}

/// On the test device. Floats reach 20 times white, and a corner is transparent.
PixelBuffer picture_in(const PixelFormat& format) {
    const Image<float> scenery = reference::scenery<float>(width, height, 3, 1);
    const double gain =
        format.encoding == Encoding::linear && detail::facts_of(format.type).is_float ? 3.6 : 1;
    return reference::painted(width, height, format,
                              [&](int x, int y) {
                                  return reference::Pixel{{gain * scenery(x, y, 0), gain * scenery(x, y, 1),
                                                           gain * scenery(x, y, 2)},
                                                          std::clamp((x + y - 30) / 40.0, 0.0, 1.0)};
                              })
        .to(device());
}

const std::vector<PixelFormat> formats{
    {SampleType::uint8},
    {SampleType::uint8, Channels::bgr, AlphaKind::premultiplied},
    {SampleType::uint16, Channels::grey},
    {SampleType::int16},
    {SampleType::float16, Channels::rgb, AlphaKind::none, Encoding::linear},
    {SampleType::float32}};

void check_same(const Colours& a, const Colours& b) {
    CHECK(samples_of(a.levels.counts()) == samples_of(b.levels.counts()));
    CHECK(a.squared_differences == b.squared_differences);
    CHECK(std::equal(
        a.cells.begin(), a.cells.end(), b.cells.begin(), b.cells.end(),
        [](const ColourCell& p, const ColourCell& q) { return p.colour == q.colour && p.count == q.count; }));
    REQUIRE(a.ranks.size() == b.ranks.size());
    for (std::size_t c = 0; c < a.ranks.size(); ++c) {
        CHECK(std::equal(a.ranks[c].begin(), a.ranks[c].end(), b.ranks[c].begin(), b.ranks[c].end(),
                         [](const ValueCount& p, const ValueCount& q) {
                             return p.value == q.value && p.count == q.count;
                         }));
    }
    CHECK((a.thumbnail.colours == b.thumbnail.colours && a.thumbnail.weights == b.thumbnail.weights));
}

}  // namespace

TEST_CASE("a look applied tile by tile gives the whole picture's bytes") {
    const Image<uint8_t> mask = reference::noise<uint8_t>(width, height, 1, 2).to(device());
    const std::vector<TransferFunction> curves{{{0, 0.1F, 0.9F, 1}}, {{0, 0.7F, 1}}, {{0.1F, 0.8F}}};
    const Look bent{curves, {}}, gridded{{}, reference::twisted_grid(9, 1)};
    const Look local{curves, {}, Only::all, 1, {}, {}, reference::uneven_field(7, 5, 1)};
    const std::vector<std::pair<Look, ApplyOptions>> jobs{{bent, {{}, {}, 7}},
                                                          {bent, {{}, {}, {}, true}},
                                                          {gridded, {mask.view(), {}, {}, false, 0.6F}},
                                                          {gridded, {mask.view(), {}, 7, true, 0.6F}},
                                                          {local, {}}};
    for (const PixelFormat& format : formats) {
        const PixelBuffer picture = picture_in(format);
        for (std::size_t job = 0; job < jobs.size(); ++job) {
            CAPTURE(to_string(format), job);
            const PreparedLook look(jobs[job].first);
            ApplyOptions options = jobs[job].second;
            PixelBuffer whole(width, height, format, device()), tiled(width, height, format, device());
            apply_look(picture, look, whole, options);
            for (const Box& box : tiles_of(100)) {
                options.tile = {box, width, height};
                if (options.mask) {
                    options.mask = mask.region(box);
                }
                apply_look(picture.region(source_box(options)), look, tiled.region(box), options);
            }
            CHECK(largest_difference(tiled.to(Device()), whole.to(Device())) == 0);
        }
    }
}

TEST_CASE("a tile without its margin is refused") {
    const PixelBuffer picture = picture_in({});
    PixelBuffer out(50, 50, {}, device());
    ApplyOptions options{{}, {}, {}, true, 1, Tile{{100, 100, 50, 50}, width, height}};
    check_error(ErrorCode::shape_mismatch, "source_box", [&] {
        apply_look(picture.region({100, 100, 50, 50}), Look(), out, options);
    });
    options.tile = {{280, 100, 50, 50}, width, height};
    check_error(ErrorCode::invalid_argument, "options.tile", [&] { source_box(options); });
}

TEST_CASE("a picture measured tile by tile has the whole picture's colours") {
    const Image<uint8_t> mask = reference::noise<uint8_t>(width, height, 1, 2).to(device());
    for (const PixelFormat& format : formats) {
        const PixelBuffer picture = picture_in(format);
        for (const Method method : {Method::histogram, Method::linear, Method::distribution, Method::light}) {
            CAPTURE(to_string(format), method);
            const bool is_masked = method == Method::linear || method == Method::light;
            const auto mask_of = [&](const Box& box) {
                return is_masked ? std::optional(mask.region(box)) : std::nullopt;
            };
            const std::vector<Box> tiles = tiles_of(64);
            ColourAccumulator accumulator(width, height, method);
            const auto add_every_other = [&](std::size_t first) {
                for (std::size_t i = first; i < tiles.size(); i += 2) {
                    accumulator.add(picture.region(tiles[i]), tiles[i].x, tiles[i].y, mask_of(tiles[i]));
                }
            };
            do {
                std::thread other(add_every_other, 1);
                add_every_other(0);
                other.join();
            } while (accumulator.next_pass());
            check_same(accumulator.colours(), measure(picture, method, {mask_of({0, 0, width, height}), {}}));
        }
    }
}

TEST_CASE("an accumulator refuses tiles that do not belong together") {
    const PixelBuffer picture = picture_in({}), deep = picture_in({SampleType::uint16});
    ColourAccumulator accumulator(width, height, Method::linear);
    accumulator.add(picture, 0, 0);
    check_error(ErrorCode::shape_mismatch, "uint16", [&] { accumulator.add(deep, 0, 0); });
    check_error(ErrorCode::invalid_argument, "next_pass", [&] { accumulator.colours(); });
    REQUIRE(accumulator.next_pass());
    check_error(ErrorCode::invalid_argument, "the same tiles", [&] { accumulator.next_pass(); });
}

TEST_CASE("long work reports its progress and can be cancelled") {
    PixelBuffer picture(3000, 2000, {}, device());
    const Look look{std::vector(3, TransferFunction{{1, 0}}), {}};
    const auto apply = [&](const Progress& progress) {
        apply_look(picture, look, picture, {{}, {}, {}, false, 1, {}, progress});
    };
    const auto count = [&](const Progress& progress) {
        measure(picture, Method::linear, {{}, {}, false, false, progress});
    };
    for (const auto& work : std::vector<std::function<void(const Progress&)>>{apply, count}) {
        std::vector<double> shares;
        work([&](double share) {
            shares.push_back(share);
            return true;
        });
        REQUIRE(shares.size() > 1);
        CHECK(std::is_sorted(shares.begin(), shares.end()));
        CHECK(shares.back() == 1);

        int calls = 0;
        check_error(ErrorCode::cancelled, "cancelled", [&] { work([&](double) { return ++calls < 1; }); });
        CHECK(calls == 1);
    }
}

TEST_CASE("accumulators that share a picture give the look of the whole", "[tiles]") {
    const Method method = GENERATE(Method::histogram, Method::distribution, Method::natural);
    const PixelBuffer picture = picture_in(GENERATE(from_range(formats)));
    std::vector<PassCounts> passes;
    ColourAccumulator total(width, height, method);
    do {
        PassCounts sum;
        for (const Box& box : tiles_of(160)) {
            ColourAccumulator own(width, height, method);
            for (const PassCounts& earlier : passes) {
                own.add(earlier);
                own.next_pass();
            }
            own.add(picture.region(box), box.x, box.y);
            sum += own.pass_counts();
        }
        total.add(passes.emplace_back(sum));
    } while (total.next_pass());

    const Colours wanted = measure(reference::scenery<uint8_t>(64, 64, 3, 2), method);
    CHECK((sample_grid(fit(total.colours(), wanted), 5).nodes ==
           sample_grid(fit(measure(picture, method), wanted), 5).nodes));
    passes[0].counts.pop_back();
    CHECK_THROWS_AS(ColourAccumulator(width, height, method).add(passes[0]), Error);
}
