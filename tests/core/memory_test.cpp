#include <algorithm>
#include <array>
#include <thread>

#include "core/harness.h"

using namespace bromide;
using namespace bromide::test;
using reference::largest_difference;

namespace {

const VariantCheck fill_check("fill", [](const detail::VariantKey& key, const Trial& trial) {
    with_type<uint8_t, uint32_t>(key.input, [&](auto zero) {
        using T = decltype(zero);
        const auto value = static_cast<T>(0x01020304);
        Placed<T> target(trial.width, trial.height, trial.channels, trial.output);
        fill(target.view(), value);
        const std::vector<T> samples = samples_of(target.result());
        CHECK(std::count(samples.begin(), samples.end(), value) == std::ptrdiff_t(samples.size()));
    });
});

struct Particle {
    float mass;
    int32_t id;

    bool operator==(const Particle& other) const { return mass == other.mass && id == other.id; }
};

/// Fills with `blank`, copies `make`'s values into `box`, and checks every element.
template <class T, class Make>
void check_copy_into(int width, int height, int channels, const Box& box, const T& blank, const Make& make) {
    Image<T> source(width, height, channels);
    for (int i = 0; i < width * height * channels; ++i) {
        source.data()[i] = make(i);
    }
    for (const Device& from : {Device(), device()}) {
        Image<T> target(width, height, channels, device());
        fill(target, blank);
        const Image<T> placed = source.to(from);
        copy(placed.region(box), target.region(box));

        const std::vector<T> samples = samples_of(target);
        int wrong = 0;
        for (int i = 0; i < width * height * channels; ++i) {
            const int x = i / channels % width, y = i / channels / width;
            const bool inside = x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
            wrong += samples[i] == (inside ? make(i) : blank) ? 0 : 1;
        }
        CHECK(wrong == 0);
    }
}

std::vector<Device> all_devices() {
    std::vector<Device> devices;
    for (const BackendSurvey& survey : survey_backends()) {
        for (const DeviceInfo& info : survey.devices) {
            devices.push_back(Device::open(info.id()));
        }
    }
    return devices;
}

}  // namespace

TEST_CASE("a new image is zeros, even in a reused block") {
    for (int width : {5, 1500}) {
        fill(Image<uint16_t>(width, 800, 1, device()), 7);
        const std::vector<uint16_t> samples = samples_of(Image<uint16_t>(width, 800, 1, device()));
        CHECK(std::count(samples.begin(), samples.end(), 0) == width * 800);
    }
}

TEST_CASE("a copy into a region changes nothing else") {
    Image<int32_t> canvas(4, 3, 1, device());
    fill(canvas, -1);
    copy(image_of<int32_t>({10, 11, 12, 13}, Device(), 2), canvas.region({1, 1, 2, 2}));
    CHECK(samples_of(canvas) == std::vector<int32_t>{-1, -1, -1, -1, -1, 10, 11, -1, -1, 12, 13, -1});
    CHECK(samples_of(canvas.region({1, 1, 3, 2}).region({1, 1, 2, 1})) == std::vector<int32_t>{13, -1});

    const auto number = [](int i) { return static_cast<float>(i); };
    const auto particle = [](int i) { return Particle{0.5F * static_cast<float>(i), i}; };
    check_copy_into(333, 1, 2, {127, 0, 305 - 127, 1}, -1.0F, number);
    check_copy_into(427, 987, 2, {0, 576, 199, 987 - 576}, -1.0F, number);
    check_copy_into(333, 1, 1, {127, 0, 305 - 127, 1}, Particle{-1, -1}, particle);
    check_copy_into(427, 987, 1, {0, 576, 199, 987 - 576}, Particle{-1, -1}, particle);
}

TEMPLATE_TEST_CASE_SIG("structs of any size fill and copy", "", ((int Size), Size), 2, 3, 7, 12, 100) {
    using Bytes = std::array<uint8_t, Size>;
    const auto make = [](int seed) {
        Bytes bytes{};
        std::generate(bytes.begin(), bytes.end(),
                      [random = reference::Random(seed)]() mutable { return random.next(); });
        return bytes;
    };
    for (const Box& box : {Box{3, 1, 301, 4}, Box{5, 0, 1, 6}}) {
        check_copy_into(307, 6, 1, box, make(-1), make);

        Placed<Bytes> target(box.width, box.height, 2, {box.x, box.y, 2, 1});
        fill(target.view(), make(-2));
        const std::vector<Bytes> elements = samples_of(target.result());
        CHECK(std::count(elements.begin(), elements.end(), make(-2)) == std::ptrdiff_t(elements.size()));
    }
}

TEST_CASE("regions copy between any two devices, in one transfer each way") {
    const Image<uint8_t> original = reference::noise<uint8_t>(301, 70001, 1, 1);
    const Box box{7, 3, 250, 69000};
    const Image<uint8_t> expected(original.region(box), Device());
    for (const Device& other : all_devices()) {
        CAPTURE(other.info().id());
        const Image<uint8_t> source = original.to(other);
        Placed<uint8_t> target(box.width, box.height, 1, {3, 2, 1, 1});
        const DeviceCounters from_before = other.counters(), to_before = device().counters();
        copy(source.region(box), target.view());
        const auto crosses = [&](const Device& end) {
            return other != device() && end != Device() ? 1U : 0U;
        };
        CHECK(other.counters().downloads - from_before.downloads == crosses(other));
        CHECK(device().counters().uploads - to_before.uploads == crosses(device()));
        CHECK(largest_difference(target.result(), expected) == 0);
    }
}

TEST_CASE("overlap is refused, and neighbours are not") {
    Image<uint8_t> image = image_of<uint8_t>({1, 2, 3, 4, 5, 6, 7, 8}, device(), 2);
    check_error(ErrorCode::overlap, "overlaps", [&] {
        copy(image.region({0, 0, 3, 2}), image.region({1, 0, 3, 2}));
    });
    copy(image, image);
    copy(image.region({0, 0, 2, 2}), image.region({2, 0, 2, 2}));
    CHECK(samples_of(image) == std::vector<uint8_t>{1, 2, 1, 2, 5, 6, 5, 6});
}

TEST_CASE("empty images pass through") {
    Image<uint8_t> none(0, 5, 3, device());
    fill(none, 1);
    CHECK(none.to(Device()).height() == 5);
    CHECK(transfer(none, TransferFunction()).empty());
    CHECK(histogram(none).total(2) == 0);
    CHECK(histogram(Image<float>(4, 0, 1, device())).total() == 0);
}

TEST_CASE("running out of memory is an Error, and the device still works") {
    check_error(ErrorCode::out_of_memory, "no room", [] { Image<double>(1 << 24, 1 << 24, 1, device()); });
    CHECK(samples_of(image_of<uint8_t>({1, 2}, device())) == std::vector<uint8_t>{1, 2});
}

TEST_CASE("element access works on the host alone") {
    Image<float> image(2, 2, 1, device());
    if (device() == Device()) {
        CHECK(image(1, 1) == 0);
    } else {
        check_error(ErrorCode::not_on_host, device().info().id(), [&] { image(1, 1); });
        check_error(ErrorCode::device_mismatch, "is on host",
                    [&] { transfer(image, TransferFunction(), Image<float>(2, 2)); });
    }
}

TEST_CASE("freed blocks are reused, and can be handed back") {
    device().release_cached_memory();
    const std::size_t held = device().counters().bytes_held;
    histogram(Image<uint8_t>(640, 480, 3, device()));
    const uint64_t allocations = device().counters().allocations;
    histogram(Image<uint8_t>(640, 480, 3, device()));
    CHECK(device().counters().allocations == allocations);
    device().release_cached_memory();
    CHECK(device().counters().bytes_held == held);
}

TEST_CASE("threads may share a device") {
    std::array<uint64_t, 4> totals{};
    std::vector<std::thread> threads;
    threads.reserve(totals.size());
    for (int i = 0; i < 4; ++i) {
        threads.emplace_back([i, &totals] {
            for (int round = 0; round < 10; ++round) {
                Image<uint8_t> image(400, 300, 1, device());
                fill(image, i);
                totals[i] += histogram(image).count(i);
            }
        });
    }
    std::for_each(threads.begin(), threads.end(), std::mem_fn(&std::thread::join));
    CHECK(std::count(totals.begin(), totals.end(), 400 * 300 * 10) == 4);
}
