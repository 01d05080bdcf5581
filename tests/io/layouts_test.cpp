// Pixels of any layout and depth give the file that plain ones do.

#include <numeric>

#include "child_process.h"
#include "resaving.h"
#include "support/errors.h"

using namespace bromide;
using namespace bromide::test;

namespace {

Bytes file_of(ConstPixelView pixels, FileFormat format = FileFormat::png, const Metadata& metadata = {}) {
    Bytes file;
    encode_photo(pixels, metadata, format, file, "a");
    return file;
}

template <class T>
std::vector<T> saved_samples(ConstPixelView pixels) {
    return samples_of(std::get<Image<T>>(decoded(file_of(pixels)).pixels));
}

template <class T>
Image<T> every_level() {
    Image<T> levels(256, sizeof(T) == 1 ? 1 : 256);
    std::iota(levels.data(), levels.data() + levels.width() * levels.height(), T{0});
    return levels;
}

template <class From, class To, class Formula>
void check_loads_as(const Formula& formula) {
    const ScratchFolder folder;
    const Image<From> levels = every_level<From>();
    save(levels, folder.file("a.png"));
    std::vector<To> expected;
    for (const From level : samples_of(levels)) {
        expected.push_back(static_cast<To>(formula(level)));
    }
    CHECK((samples_of(load<To>(folder.file("a.png"))) == expected));
}

/// The five floats nearest to each point where the level changes.
Image<float> floats_between_levels(int white) {
    Image<float> floats(5, white);
    for (int level = 0; level < white; ++level) {
        auto value = std::nextafter(std::nextafter(static_cast<float>((level + 0.5) / white), 0.0F), 0.0F);
        for (int x = 0; x < 5; ++x, value = std::nextafter(value, 1.0F)) {
            floats(x, level) = value;
        }
    }
    return floats;
}

}  // namespace

TEST_CASE("every level loads as the nearest value of another type") {
    check_loads_as<uint8_t, uint16_t>([](int level) { return level * 257; });
    check_loads_as<uint16_t, uint8_t>([](int level) { return (level + 128) / 257; });
    check_loads_as<uint8_t, float>([](float level) { return level / 255; });
    check_loads_as<uint16_t, float>([](float level) { return level / 65535; });
}

TEST_CASE("a float is saved as the nearest level, however close the next one is") {
    const Image<float> floats = floats_between_levels(65535);
    std::vector<uint16_t> expected;
    for (const double value : samples_of(floats)) {
        expected.push_back(static_cast<uint16_t>(std::lround(value * 65535)));
    }
    CHECK((saved_samples<uint16_t>(floats) == expected));

    // At quality 100, JPEG keeps a flat block exactly.
    const std::vector<float> values = samples_of(floats_between_levels(255));
    Image<float> blocks(8, 8 * static_cast<int>(values.size()));
    std::generate_n(blocks.data(), 64 * values.size(), [&, i = 0]() mutable { return values[i++ / 64]; });
    Bytes jpeg;
    encode_photo(blocks, {}, FileFormat::jpeg, jpeg, "a", {100});
    const std::vector<uint8_t> levels = samples_of(std::get<0>(decoded(jpeg).pixels));
    for (std::size_t i = 0; i < values.size(); ++i) {
        CAPTURE(i);
        CHECK(levels[64 * i] == std::lround(values[i] * 255.0));
    }
}

TEST_CASE("the order of channels and the strides change no byte of a file") {
    const FileFormat format = GENERATE(from_range(writable_formats()));
    Metadata metadata;
    metadata.exif = exif_block({GENERATE(1, 7)});
    // This is wider than one piece of conversion, and several strips and bands high.
    constexpr int width = 1037, height = 139;
    const Image<uint8_t> plain = noise_image<uint8_t>(width, height, 4);
    const Bytes expected = file_of(plain, format, metadata);

    const PixelFormat abgr{SampleType::uint8, Channels::bgr, AlphaKind::straight, Encoding::srgb, true};
    const PixelFormat rgba = PixelFormat::usual(SampleType::uint8, 4);
    constexpr std::ptrdiff_t row = 4 * width + 5;
    for (const auto& [layout, strides, first] :
         {std::tuple{abgr, Strides::interleaved(abgr, row), std::ptrdiff_t{0}},
          {rgba, Strides::interleaved(rgba, -row), row * (height - 1)},
          {rgba, Strides::planar(rgba, width, width * height), 0},
          {abgr, Strides{4, -4 * height, 1}, 4 * height * (width - 1)}}) {
        Bytes memory(row * height);
        for (int i = 0; i < 4 * width * height; ++i) {
            const int slot = layout == abgr ? 3 - i % 4 : i % 4;
            memory[first + i / 4 / width * strides.row + i / 4 % width * strides.pixel +
                   slot * strides.channel] = plain.data()[i];
        }
        CAPTURE(strides.row, strides.pixel, strides.channel);
        CHECK((file_of({&memory[first], width, height, layout, strides}, format, metadata) == expected));
    }
}

TEST_CASE("a file gets straight alpha, no padding, and sRGB's encoding") {
    const Bytes bytes{10, 20, 30, 51};
    const auto pixel = [](const auto& samples, const PixelFormat& format) {
        return ConstPixelView(samples.data(), 1, 1, format);
    };
    CHECK(saved_samples<uint8_t>(pixel(bytes, {SampleType::uint8, Channels::bgr,
                                               AlphaKind::premultiplied})) == Bytes{150, 100, 50, 51});
    const ConstPixelView padded = pixel(bytes, {SampleType::uint8, Channels::bgr, AlphaKind::padding});
    CHECK(saved_samples<uint8_t>(padded) == Bytes{30, 20, 10});
    const ScratchFolder folder;
    CHECK(save(padded, folder.file("a.jpg")).empty());

    using Words = std::vector<uint16_t>;
    const Words halves{0x3400, 0x4400, 0xbc00};  // 0.25, 4 and -1.
    CHECK(saved_samples<uint16_t>(pixel(halves, {SampleType::float16})) == Words{16384, 65535, 0});
    const PixelFormat light{SampleType::float16, Channels::grey, AlphaKind::none, Encoding::linear};
    CHECK(saved_samples<uint16_t>(pixel(halves, light)) == Words{35199});
    const std::vector<int16_t> signed_levels{-5, 0, 32767};
    CHECK(saved_samples<uint16_t>(pixel(signed_levels, {SampleType::int16})) == Words{0, 0, 65535});

    PixelFormat bands{SampleType::uint8, Channels::bands};
    bands.bands = 3;
    CHECK(saved_samples<uint8_t>(pixel(bytes, bands)) == Bytes{10, 20, 30});
    bands.bands = 4;
    check_error(ErrorCode::invalid_argument, "4 channels of colour",
                [&] { save(PixelBuffer(2, 2, bands), folder.file("a.png")); });
}

TEST_CASE("with one thread allowed, converting for a file starts no other") {
    const ScratchFolder folder;
    const Image<float> pixels(1500, 300, 4);
    const auto threads_after_the_work = [&] {
        set_host_threads(16);
        for (const FileFormat format : writable_formats()) {
            save(pixels, folder.file("a" + format_extensions(format).at(0)), {95, 1});
        }
        load<uint8_t>(folder.file("a.png"), {1'000'000, 1});
        return std::to_string(std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}));
    };
    CHECK(in_child_process(threads_after_the_work) == "1");
}
