#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace bromide {

enum class SampleType { uint8, uint16, uint32, uint64, int32, int64, float32, float64, int16, float16 };

/// The bits of an IEEE half-precision float. `convert` turns a picture of them into floats, and back.
struct Half {
    uint16_t bits;
};

namespace detail {

struct SampleFacts {
    const char* name;
    std::size_t bytes;
    double white;
    bool is_float;
    bool in_pixels;  ///< Whether a PixelFormat may have it. The other types are for sums.
};

/// A row for each SampleType, in its order.
inline constexpr SampleFacts sample_table[] = {
    {"uint8", 1, 255, false, true}, {"uint16", 2, 65535, false, true}, {"uint32", 4, 1, false, false},
    {"uint64", 8, 1, false, false}, {"int32", 4, 1, false, false},     {"int64", 8, 1, false, false},
    {"float32", 4, 1, true, true},  {"float64", 8, 1, true, false},    {"int16", 2, 32767, false, true},
    {"float16", 2, 1, true, true},
};

constexpr const SampleFacts& facts_of(SampleType type) {
    return sample_table[static_cast<int>(type)];
}

}  // namespace detail

const char* to_string(SampleType type);

/// The value of white: 255, 65535, 32767 for int16, and 1 for floats.
constexpr double full_scale(SampleType type) {
    return detail::facts_of(type).white;
}

constexpr std::size_t sample_bytes(SampleType type) {
    return detail::facts_of(type).bytes;
}

namespace detail {

template <class T, class... Choices>
inline constexpr bool is_one_of = (std::is_same_v<T, Choices> || ...);

template <class T>
constexpr SampleType sample_type() {
    static_assert(is_one_of<T, uint8_t, uint16_t, uint32_t, uint64_t, int32_t, int64_t, float, double>,
                  "Bromide does no arithmetic on this element type");
    if (std::is_floating_point_v<T>) {
        return sizeof(T) == 4 ? SampleType::float32 : SampleType::float64;
    }
    if (std::is_signed_v<T>) {
        return sizeof(T) == 4 ? SampleType::int32 : SampleType::int64;
    }
    if (sizeof(T) >= 4) {
        return sizeof(T) == 4 ? SampleType::uint32 : SampleType::uint64;
    }
    return sizeof(T) == 1 ? SampleType::uint8 : SampleType::uint16;
}

template <class T>
constexpr SampleType photo_sample_type() {
    static_assert(is_one_of<T, uint8_t, uint16_t, float>, "this op takes uint8_t, uint16_t or float samples");
    return sample_type<T>();
}

template <class T>
constexpr SampleType pixel_sample_type() {
    static_assert(is_one_of<T, uint8_t, uint16_t, int16_t, Half, float>,
                  "pixels have uint8_t, uint16_t, int16_t, Half or float samples");
    if constexpr (is_one_of<T, int16_t, Half>) {
        return std::is_same_v<T, Half> ? SampleType::float16 : SampleType::int16;
    } else {
        return sample_type<T>();
    }
}

}  // namespace detail
}  // namespace bromide
