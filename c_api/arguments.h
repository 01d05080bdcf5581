#pragma once

#include <bromide/bromide_c.h>

#include <algorithm>
#include <cstring>

#include "checks.h"

// The checks that C's types cannot make. Each throws an Error that starts with the argument's name.

namespace bromide::c_api {

using detail::fail;

template <class T>
T& required(T* pointer, std::string_view name) {
    if (pointer == nullptr) {
        fail(ErrorCode::invalid_argument, name, "it is NULL");
    }
    return *pointer;
}

/// The place for a new handle, which holds NULL until the work has succeeded. Take it before other checks.
template <class Handle>
Handle*& cleared(Handle** place, std::string_view name) {
    return required(place, name) = nullptr;
}

/// The row of a table for one of the header's constants, which run upwards from `first`.
template <class Row, std::size_t count>
const Row& named_by(int constant, const Row (&table)[count], std::string_view name, std::string_view field,
                    int first = 0) {
    if (constant < first || constant - first >= static_cast<int>(count)) {
        fail(ErrorCode::invalid_argument, name, field, " is ", constant, ", which names nothing");
    }
    return table[constant - first];
}

/// How many bytes of a caller's struct this library knows.
template <class Struct>
std::size_t known_size(const Struct* given, std::string_view name) {
    // A size beyond this was never set, and reading that far would not be safe.
    constexpr std::size_t most_size = 4096;
    const std::size_t size = required(given, name).struct_size;
    if (size < sizeof size || size > most_size || size % alignof(Struct) != 0) {
        fail(ErrorCode::invalid_argument, name, "struct_size is ", size,
             "; get the struct from its function in bromide_c.h");
    }
    return std::min(size, sizeof(Struct));
}

/// A caller's struct as this library has it. The fields that it lacks keep the values in `result`.
template <class Struct>
Struct read_struct(const Struct* given, Struct result, std::string_view name) {
    const std::size_t known = known_size(given, name);
    const auto* bytes = reinterpret_cast<const unsigned char*>(given);
    if (std::any_of(bytes + known, bytes + given->struct_size,
                    [](unsigned char byte) { return byte != 0; })) {
        fail(ErrorCode::unavailable, name,
             "it sets a field that is newer than this library, whose API level is ", BROMIDE_API_LEVEL);
    }
    std::memcpy(&result, given, known);
    result.struct_size = sizeof result;
    return result;
}

template <class Struct>
Struct read_options(const Struct* given, const Struct& defaults) {
    return given == nullptr ? defaults : read_struct(given, defaults, "options");
}

/// Sets the fields that both sides know.
template <class Struct>
void write_struct(Struct value, Struct* to, std::string_view name) {
    const std::size_t known = known_size(to, name);
    value.struct_size = to->struct_size;
    std::memcpy(to, &value, known);
}

// A struct that can grow must not end in padding. A field that was added there would be taken from whatever
// bytes an older program had left in it.
static_assert(sizeof(bromide_device_info) ==
              offsetof(bromide_device_info, name) + sizeof(bromide_device_info::name));
static_assert(sizeof(bromide_pixels) == offsetof(bromide_pixels, bands) + sizeof(size_t));
static_assert(sizeof(bromide_grade_options) == offsetof(bromide_grade_options, nodata) + sizeof(float));
static_assert(sizeof(bromide_tiled_picture) == offsetof(bromide_tiled_picture, tile_height) + sizeof(int));
static_assert(sizeof(bromide_tensor_options) == offsetof(bromide_tensor_options, along) + sizeof(double));
static_assert(sizeof(bromide_smooth_options) ==
              offsetof(bromide_smooth_options, remove_checkerboard) + sizeof(int));

}  // namespace bromide::c_api
