// Looks bytes up in tables of 256 entries with AVX-512 VBMI, 64 at a time. Only pipelines that are compiled
// for such processors call it, as a stage of their own.

#include <HalideRuntime.h>
#include <immintrin.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#define BROMIDE_WITH_VBMI [[gnu::target("avx512f,avx512bw,avx512vbmi")]]

namespace {

constexpr int lanes = 64;

uint8_t* row_of(const halide_buffer_t& buffer, int y) {
    return buffer.host + static_cast<std::ptrdiff_t>(y - buffer.dim[1].min) * buffer.dim[1].stride;
}

/// The lanes of a vector that hold `channel`, if lane 0 holds channel 0.
constexpr uint64_t lanes_of(int channel, int channels) {
    uint64_t mask = 0;
    for (int lane = channel; lane < lanes; lane += channels) {
        mask |= uint64_t{1} << lane;
    }
    return mask;
}

/// All the tables, in registers.
template <int Channels>
class Tables {
public:
    BROMIDE_WITH_VBMI explicit Tables(const halide_buffer_t& table) {
        for (int c = 0; c < Channels; ++c) {
            channel_lanes_[c] = lanes_of(c, Channels);
            for (std::ptrdiff_t quarter = 0; quarter < 4; ++quarter) {
                quarters_[c][quarter] = _mm512_loadu_si512(row_of(table, c) + quarter * lanes);
            }
        }
    }

    /// Lane 0 holds channel `first`. A permute looks 7 bits up in half a table, and changes only the lanes
    /// in its mask, so each lane is replaced exactly once.
    BROMIDE_WITH_VBMI __m512i look_up(__m512i bytes, int first) const {
        const __mmask64 upper = _mm512_movepi8_mask(bytes);
#pragma GCC unroll 4
        for (int c = 0; c < Channels; ++c) {
            const __mmask64 own = channel_lanes_[(c + Channels - first) % Channels];
            bytes = _mm512_mask2_permutex2var_epi8(quarters_[c][0], bytes, _kandn_mask64(upper, own),
                                                   quarters_[c][1]);
            bytes = _mm512_mask2_permutex2var_epi8(quarters_[c][2], bytes, _kand_mask64(upper, own),
                                                   quarters_[c][3]);
        }
        return bytes;
    }

private:
    __m512i quarters_[Channels][4];
    __mmask64 channel_lanes_[Channels];
};

template <int Channels>
BROMIDE_WITH_VBMI void look_up_rows(const halide_buffer_t& input, const halide_buffer_t& table,
                                    const halide_buffer_t& output) {
    const Tables<Channels> tables(table);
    const int width = output.dim[0].extent, top = output.dim[1].min;
    // Halide gives the last task a full count of rows too, even where the image ends sooner.
    const int bottom = std::min(top + output.dim[1].extent, input.dim[1].min + input.dim[1].extent);
    for (int y = top; y < bottom; ++y) {
        const uint8_t* from = row_of(input, y);
        uint8_t* to = row_of(output, y);
        int x = 0;
        for (; x + lanes * Channels <= width; x += lanes * Channels) {
#pragma GCC unroll 4
            for (int at = 0; at < lanes * Channels; at += lanes) {
                _mm512_storeu_si512(to + x + at,
                                    tables.look_up(_mm512_loadu_si512(from + x + at), at % Channels));
            }
        }
        for (; x < width; x += lanes) {
            const __mmask64 inside = ~uint64_t{0} >> std::max(x + lanes - width, 0);
            _mm512_mask_storeu_epi8(to + x, inside,
                                    tables.look_up(_mm512_maskz_loadu_epi8(inside, from + x), x % Channels));
        }
    }
}

}  // namespace

/// `output` is some whole rows, and may be the memory of `input`. `table` has a row for each channel.
extern "C" int bromide_lookup_bytes(halide_buffer_t* input, halide_buffer_t* table, int channels,
                                    halide_buffer_t* output) {
    // Halide first asks which parts of the inputs are needed. It proposes all of each, which is right.
    if (!output->is_bounds_query()) {
        constexpr decltype(&look_up_rows<1>) for_channels[] = {look_up_rows<1>, look_up_rows<2>,
                                                               look_up_rows<3>, look_up_rows<4>};
        for_channels[channels - 1](*input, *table, *output);
    }
    return 0;
}
