#include "tiff/samples.h"

#include <bromide/error.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <string>

namespace bromide::io::tiff {
namespace {

/// The scale between stored integers and those in memory.
class IntegerScale {
public:
    explicit IntegerScale(const StoredSamples& samples)
        : is_signed_(samples.kind == SAMPLEFORMAT_INT),
          shift_(16 - samples.bits),
          highest_((int64_t{1} << (samples.bits - (is_signed_ ? 1 : 0))) - 1),
          white_(static_cast<int64_t>(full_scale(samples.type))),
          white_is_zero_(samples.white_is_zero) {}

    int64_t lowest() const { return is_signed_ ? -highest_ - 1 : 0; }
    int64_t highest() const { return highest_; }

    int64_t level_of(int64_t stored) const {
        return is_signed_
                   ? stored * (1 << shift_)
                   : ((white_is_zero_ ? highest_ - stored : stored) * white_ + highest_ / 2) / highest_;
    }

    int64_t stored_value_of(int64_t level) const {
        return is_signed_ ? std::min((level + (1 << shift_) / 2) >> shift_, highest_)
                          : (level * highest_ + white_ / 2) / white_;
    }

private:
    bool is_signed_;
    int shift_;
    int64_t highest_;
    int64_t white_;
    bool white_is_zero_;
};

/// libtiff has put 16-bit samples in the machine's byte order. Any others run on from the highest bit.
template <class T>
void unpack_integers(const StoredSamples& samples, const uint8_t* stored, std::size_t count, T* to) {
    const IntegerScale scale(samples);
    const int bits = samples.bits;
    uint32_t pending = 0;
    for (int pending_bits = 0; count > 0; --count) {
        int64_t value = 0;
        if (bits == 16) {
            uint16_t word = 0;
            std::memcpy(&word, stored, sizeof word);
            stored += sizeof word;
            value = word;
        } else {
            for (; pending_bits < bits; pending_bits += 8) {
                pending = pending << 8 | *stored++;
            }
            pending_bits -= bits;
            value = pending >> pending_bits & ((1U << bits) - 1);
        }
        *to++ = static_cast<T>(scale.level_of(value > scale.highest() ? value - (1 << bits) : value));
    }
}

template <class T>
void pack_integers(const StoredSamples& samples, const T* from, std::size_t count, uint8_t* stored) {
    const IntegerScale scale(samples);
    const int bits = samples.bits;
    uint32_t pending = 0;
    int pending_bits = 0;
    for (; count > 0; --count, ++from) {
        int64_t value = scale.stored_value_of(*from);
        // Rounding must not turn a measured sample into nodata.
        if (samples.nodata == static_cast<double>(value) && *from != scale.level_of(value)) {
            value += *from > scale.level_of(value) && value < scale.highest() ? 1 : -1;
        }
        pending = pending << bits | (static_cast<uint32_t>(value) & ((1U << bits) - 1));
        for (pending_bits += bits; pending_bits >= 8;) {
            pending_bits -= 8;
            *stored++ = static_cast<uint8_t>(pending >> pending_bits);
        }
    }
    if (pending_bits > 0) {
        *stored = static_cast<uint8_t>(pending << (8 - pending_bits));
    }
}

/// The most negative double is a common nodata value, and must not become an infinity.
float narrowed(double value) {
    return static_cast<float>(std::isfinite(value) ? std::clamp<double>(value, -FLT_MAX, FLT_MAX) : value);
}

template <std::size_t Size>
void copy_each(const uint8_t* from, std::size_t from_step, uint8_t* to, std::size_t to_step,
               std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(to + i * to_step * Size, from + i * from_step * Size, Size);
    }
}

}  // namespace

StoredSamples StoredSamples::in_file(int bits, int kind) {
    kind = kind == SAMPLEFORMAT_VOID ? SAMPLEFORMAT_UINT : kind;
    const bool is_integer = kind == SAMPLEFORMAT_UINT || kind == SAMPLEFORMAT_INT;
    if (is_integer && bits >= 1 && bits <= 16) {
        const SampleType unsigned_type = bits <= 8 ? SampleType::uint8 : SampleType::uint16;
        return {bits, kind, kind == SAMPLEFORMAT_INT ? SampleType::int16 : unsigned_type};
    }
    if (kind == SAMPLEFORMAT_IEEEFP && (bits == 16 || bits == 32 || bits == 64)) {
        return {bits, kind, bits == 16 ? SampleType::float16 : SampleType::float32};
    }
    const char* what = is_integer ? "integers" : kind == SAMPLEFORMAT_IEEEFP ? "floats" : "complex numbers";
    throw Error(ErrorCode::unavailable,
                "its samples are " + std::to_string(bits) + "-bit " + what +
                    ", and Bromide reads integers of up to 16 bits and floats of 16, 32 or 64");
}

StoredSamples StoredSamples::plain(SampleType type) {
    const int integer_kind = type == SampleType::int16 ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
    return {static_cast<int>(8 * sample_bytes(type)),
            detail::facts_of(type).is_float ? SAMPLEFORMAT_IEEEFP : integer_kind, type};
}

std::optional<double> StoredSamples::level_of(double stored) const {
    if (kind == SAMPLEFORMAT_IEEEFP) {
        return narrowed(stored);
    }
    const IntegerScale scale(*this);
    if (stored != std::floor(stored) || stored < scale.lowest() || stored > scale.highest()) {
        return {};
    }
    return scale.level_of(static_cast<int64_t>(stored));
}

double StoredSamples::stored_value_of(double level) const {
    return kind == SAMPLEFORMAT_IEEEFP || is_plain() || !std::isfinite(level)
               ? level
               : IntegerScale(*this).stored_value_of(std::lround(std::clamp(level, -32768.0, 65535.0)));
}

double StoredSamples::level_step() const {
    return kind == SAMPLEFORMAT_INT ? 1 << (16 - bits) : full_scale(type) / ((1 << bits) - 1);
}

void StoredSamples::unpack(const uint8_t* stored, std::size_t count, void* samples) const {
    if (is_plain()) {
        std::memcpy(samples, stored, row_bytes(count));
    } else if (type == SampleType::float32) {
        for (std::size_t i = 0; i < count; ++i) {
            double value = 0;
            std::memcpy(&value, stored + i * sizeof value, sizeof value);
            static_cast<float*>(samples)[i] = narrowed(value);
        }
    } else if (type == SampleType::uint8) {
        unpack_integers(*this, stored, count, static_cast<uint8_t*>(samples));
    } else {
        unpack_integers(*this, stored, count, static_cast<uint16_t*>(samples));
    }
}

void StoredSamples::pack(const void* samples, std::size_t count, uint8_t* stored) const {
    if (is_plain()) {
        std::memcpy(stored, samples, row_bytes(count));
    } else if (type == SampleType::float32) {
        for (std::size_t i = 0; i < count; ++i) {
            const float sample = static_cast<const float*>(samples)[i];
            const double value = nodata && sample == narrowed(*nodata) ? *nodata : sample;
            std::memcpy(stored + i * sizeof value, &value, sizeof value);
        }
    } else if (type == SampleType::uint8) {
        pack_integers(*this, static_cast<const uint8_t*>(samples), count, stored);
    } else if (type == SampleType::uint16) {
        pack_integers(*this, static_cast<const uint16_t*>(samples), count, stored);
    } else {
        pack_integers(*this, static_cast<const int16_t*>(samples), count, stored);
    }
}

void copy_samples(const void* from, std::size_t from_step, void* to, std::size_t to_step, std::size_t count,
                  std::size_t size) {
    const auto copy = size == 1 ? copy_each<1> : size == 2 ? copy_each<2> : copy_each<4>;
    copy(static_cast<const uint8_t*>(from), from_step, static_cast<uint8_t*>(to), to_step, count);
}

}  // namespace bromide::io::tiff
