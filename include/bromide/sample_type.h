#pragma once

#include <cstdint>
#include <type_traits>

namespace bromide {

enum class SampleType { uint8, uint16, uint32, uint64, int32, int64, float32, float64 };

const char* to_string(SampleType type);

/// The value of white: 255, 65535, and 1 for floats.
constexpr double full_scale(SampleType type) {
    return type == SampleType::uint8 ? 255.0 : type == SampleType::uint16 ? 65535.0 : 1.0;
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

}  // namespace detail
}  // namespace bromide
