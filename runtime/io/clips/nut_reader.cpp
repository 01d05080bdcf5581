#include "clips/nut_reader.h"

#include <bromide/error.h>

namespace bromide::io {
namespace {

/// All that is not a frame is a packet, whose eight bytes of start code begin with this letter.
constexpr uint8_t packet_letter = 'N';

void require(bool holds) {
    if (!holds) {
        throw Error(ErrorCode::file_format, "FFmpeg gave other frames than it had announced");
    }
}

}  // namespace

void NutReader::take(std::size_t count) {
    wrapping_.resize(wrapping_.size() + count);
    has_ended_ = has_ended_ || decoder_.read(wrapping_.data() + wrapping_.size() - count, count) < count;
}

/// Each byte has seven bits of it, and the highest bit says that another follows.
uint64_t NutReader::take_number() {
    uint64_t number = 0;
    do {
        take(1);
        number = number << 7 | (wrapping_.back() & 0x7f);
    } while ((wrapping_.back() & 0x80) != 0);
    return number;
}

void NutReader::take_packet() {
    constexpr uint64_t largest_without_checksum = 4096, largest = 16 << 20;
    take(7);
    const bool is_main_header = wrapping_[wrapping_.size() - 7] == 'M';
    const uint64_t size = take_number();
    require(size <= largest);
    take(size > largest_without_checksum ? 4 : 0);
    const std::size_t end = wrapping_.size() + size;
    if (is_main_header) {
        take_frame_codes();
    }
    if (!has_ended_) {
        require(wrapping_.size() <= end);
        take(end - wrapping_.size());
    }
}

void NutReader::take_frame_codes() {
    if (const uint64_t version = take_number(); version > 3) {
        take_number();
    }
    take_number();  // The count of streams.
    take_number();  // The greatest distance between start codes.
    for (uint64_t numbers = 2 * take_number(); numbers > 0 && !has_ended_; --numbers) {
        take_number();  // Of the time bases.
    }
    // The codes come in runs. A run gives its first few fields, and of those only the multiplier carries
    // over.
    FrameCode code;
    for (std::size_t next = 0; next < codes_.size() && !has_ended_;) {
        code.flags = take_number();
        const uint64_t field_count = take_number();
        std::vector<uint64_t> fields;
        while (fields.size() < field_count && !has_ended_) {
            fields.push_back(take_number());
        }
        const auto field = [&](std::size_t index, uint64_t otherwise) {
            return index < fields.size() ? fields[index] : otherwise;
        };
        code.size_multiplier = field(1, code.size_multiplier);
        code.size_remainder = field(3, 0);
        code.reserved_count = field(4, 0);
        for (uint64_t left = field(5, code.size_multiplier - code.size_remainder);
             left > 0 && next < codes_.size(); --left) {
            next += next == packet_letter ? 1 : 0;
            codes_[next++] = code;
            ++code.size_remainder;
        }
    }
}

/// Returns the frame's size.
uint64_t NutReader::take_frame_header(const FrameCode& code) {
    constexpr uint64_t has_time = 8, has_stream = 16, has_size = 32, has_checksum = 64, has_reserved = 128,
                       has_header_index = 1024, has_match_time = 2048, has_own_flags = 4096;
    const uint64_t flags = code.flags ^ ((code.flags & has_own_flags) != 0 ? take_number() : 0);
    const auto number_if = [&](uint64_t flag, uint64_t otherwise = 0) {
        return (flags & flag) != 0 ? take_number() : otherwise;
    };
    number_if(has_stream);
    number_if(has_time);
    const uint64_t size = code.size_remainder + code.size_multiplier * number_if(has_size);
    number_if(has_match_time);
    number_if(has_header_index);
    for (uint64_t left = number_if(has_reserved, code.reserved_count); left > 0 && !has_ended_; --left) {
        take_number();
    }
    take((flags & has_checksum) != 0 ? 4 : 0);
    return size;
}

bool NutReader::next(Bytes& frame) {
    wrapping_.clear();
    if (!has_started_) {
        take(sizeof "nut/multimedia container");
        has_started_ = true;
    }
    for (take(1); wrapping_.back() == packet_letter && !has_ended_; take(1)) {
        take_packet();
    }
    const uint64_t size = take_frame_header(codes_[wrapping_.back()]);
    if (!has_ended_) {
        require(size == frame.size());
        has_ended_ = decoder_.read(frame.data(), size) < size;
    }
    return !has_ended_;
}

}  // namespace bromide::io
