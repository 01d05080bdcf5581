#pragma once

#include <bromide/photo.h>

#include <array>

#include "system/child_process.h"

namespace bromide::io {

/// Finds the frames in a stream of raw video in NUT, FFmpeg's own container. Bare frames would lose their
/// time stamps. NUT has no checksum over a frame's samples, so an encoder can be handed the very same stream
/// with other samples in it, and nothing about time has to be understood here.
class NutReader {
public:
    explicit NutReader(ChildProcess& decoder) : decoder_(decoder) {}

    /// Fills `frame`, which has the size of one. Returns false at the end of the stream, even if that comes
    /// too early, and throws if the stream is not what it should be.
    bool next(Bytes& frame);

    /// The stream's bytes between the frame before and this one.
    const Bytes& wrapping() const { return wrapping_; }

private:
    /// A frame's first byte chooses one of these, which says what else its header holds.
    struct FrameCode {
        uint64_t flags = 0;
        uint64_t size_multiplier = 1;
        uint64_t size_remainder = 0;
        uint64_t reserved_count = 0;
    };

    /// These add to `wrapping_`. Past the end of the stream they give zeros.
    void take(std::size_t count);
    uint64_t take_number();

    void take_packet();
    void take_frame_codes();
    uint64_t take_frame_header(const FrameCode& code);

    ChildProcess& decoder_;
    Bytes wrapping_;
    std::array<FrameCode, 256> codes_{};
    bool has_started_ = false;
    bool has_ended_ = false;
};

}  // namespace bromide::io
