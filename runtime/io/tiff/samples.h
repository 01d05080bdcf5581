#pragma once

#include <bromide/sample_type.h>
#include <tiff.h>

#include <optional>

namespace bromide::io::tiff {

/// How a TIFF stores a sample, and the way between that and a sample of Bromide's. Integers of an odd depth
/// are stretched to the full range of the next larger type, so that white stays white.
struct StoredSamples {
    int bits = 8;
    int kind = SAMPLEFORMAT_UINT;
    SampleType type = SampleType::uint8;  ///< In memory.
    bool white_is_zero = false;           ///< Only for reading unsigned samples.
    std::optional<double> nodata{};       ///< As it is stored.

    /// Throws for samples that no type of Bromide's can hold.
    static StoredSamples in_file(int bits, int kind);

    /// For a type that is stored as it is.
    static StoredSamples plain(SampleType type);

    /// Whether the stored bytes are the samples.
    bool is_plain() const { return bits == static_cast<int>(8 * sample_bytes(type)) && !white_is_zero; }

    /// A row of that many samples ends on a whole byte.
    uint64_t row_bytes(uint64_t samples) const { return (samples * bits + 7) / 8; }

    /// The value in memory of a stored one. It gives none for a value that no sample can have.
    std::optional<double> level_of(double stored) const;
    double stored_value_of(double level) const;

    /// For integers: how many levels in memory one stored level spans.
    double level_step() const;

    void unpack(const uint8_t* stored, std::size_t count, void* samples) const;
    void pack(const void* samples, std::size_t count, uint8_t* stored) const;
};

/// Copies `count` samples of `size` bytes each. The steps are in samples.
void copy_samples(const void* from, std::size_t from_step, void* to, std::size_t to_step, std::size_t count,
                  std::size_t size);

}  // namespace bromide::io::tiff
