#pragma once

#include <bromide/exact_match.h>

#include <string_view>

namespace bromide::detail {

/// Keeps all but the lowest `cleared_bits` of a pattern.
constexpr uint64_t kept_bits(int cleared_bits) {
    return ~uint64_t{0} << cleared_bits;
}

/// Clears more bits, until at most `ValueCounts::most_values` are left.
void limit_values(ValueCounts& values);

/// Callers may fill in a ValueCounts themselves, or bring one from another process.
void require_valid(std::string_view op, const ValueCounts& values);

// The ways to count a piece of an image: see `for_each_piece`. A null mask chooses every pixel.

std::vector<ValueCounts> count_in_hash_tables(const RawView& image, NumberType type, const RawView* mask);

/// For samples of 32 or 64 bits.
std::vector<ValueCounts> count_on_gpu(const RawView& image, NumberType type, const RawView* mask);

/// For samples of 8 or 16 bits, a table with an entry for every level is faster than a hash table, unless the
/// image is small beside the table. A GPU has no hash tables.
inline bool suits_level_table(const RawView& image) {
    return image.element_size <= 2 &&
           (image.device.backend() != Backend::host ||
            static_cast<int64_t>(image.width) * image.height >= int64_t{4} << 8 * image.element_size);
}

}  // namespace bromide::detail
