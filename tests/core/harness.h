#pragma once

#include <bromide/bromide.h>

#include <cstring>
#include <functional>
#include <limits>
#include <ostream>
#include <vector>

#include "reference/difference.h"
#include "reference/noise.h"
#include "support/catch.h"
#include "support/errors.h"
#include "support/images.h"
#include "variants.h"

namespace bromide::test {

/// The device that BROMIDE_TEST_DEVICE names, by default the host. Without it the program ends as skipped.
const Device& device();

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// One channel, on that device.
template <class T>
Image<T> filled(int width, int height, T value) {
    Image<T> image(width, height, 1, device(), uninitialized);
    fill(image, value);
    return image;
}

/// Unused pixels on each side of a region.
struct Margins {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;
};

/// One shape and placement to try an op on.
struct Trial {
    int width;
    int height;
    int channels;
    Margins input;
    Margins output;
    uint64_t seed;

    template <class T>
    Image<T> noise(int salt = 0) const {
        return reference::noise<T>(width, height, channels, seed + salt);
    }
};

std::ostream& operator<<(std::ostream& stream, const Trial& trial);

/// Sizes of 1, around each tile, primes, over 65,535 rows and random ones, as whole images and as regions.
std::vector<Trial> trials(int channels);

/// An image inside a larger one on the test device. The rest is guard bytes.
template <class T>
class Placed {
public:
    Placed(int width, int height, int channels, const Margins& margins)
        : box_{margins.left, margins.top, width, height},
          whole_(
              guarded(margins.left + width + margins.right, margins.top + height + margins.bottom, channels)
                  .to(device())) {}

    Placed(const Image<T>& content, const Margins& margins)
        : Placed(content.width(), content.height(), content.channels(), margins) {
        copy(content, view());
    }

    View<T> view() { return whole_.region(box_); }

    /// The region's pixels, after checking that nothing around it has changed.
    Image<T> result() const {
        Image<T> whole = whole_.to(Device());
        Image<T> inside(whole.region(box_), Device());
        const Image<T> untouched = guarded(whole.width(), whole.height(), whole.channels());
        copy(untouched.region(box_), whole.region(box_));
        const bool guards_intact = std::memcmp(whole.data(), untouched.data(), bytes_of(whole)) == 0;
        CHECK(guards_intact);
        return inside;
    }

private:
    static std::size_t bytes_of(const Image<T>& image) {
        return image.row_stride() * image.height() * sizeof(T);
    }

    /// As floats the guard bytes are NaN, so that reading one into a sum shows.
    static Image<T> guarded(int width, int height, int channels) {
        Image<T> image(width, height, channels);
        std::memset(static_cast<void*>(image.data()), 0xff, bytes_of(image));
        return image;
    }

    Box box_;
    Image<T> whole_;
};

/// Calls `visit` with a value of whichever of `Types` is `type`.
template <class... Types, class Visitor>
void with_type(SampleType type, const Visitor& visit) {
    const bool known = ((detail::sample_type<Types>() == type ? (visit(Types{}), true) : false) || ...);
    REQUIRE(known);
}

template <class Visitor>
void with_photo_type(SampleType type, const Visitor& visit) {
    with_type<uint8_t, uint16_t, float>(type, visit);
}

/// Checks one variant of `op` on one trial. variants_test.cpp calls it for every row of the variant table.
struct VariantCheck {
    using Function = std::function<void(const detail::VariantKey&, const Trial&)>;

    VariantCheck(std::string_view op, Function check, int least_channels = 1);

    Function check;
    int least_channels;
};

/// Null for an op that has no check.
const VariantCheck* find_variant_check(std::string_view op);

}  // namespace bromide::test
