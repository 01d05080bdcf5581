#include "clips/rotation.h"

#include <bromide/error.h>

#include <array>

#include "byte_source.h"

namespace bromide::io {

const char* upright_filter(Orientation orientation) {
    constexpr std::array filters{"null",      "hflip",           "hflip,vflip",          "vflip",
                                 "transpose", "transpose=clock", "transpose=clock_flip", "transpose=cclock"};
    return filters[static_cast<int>(orientation) - 1];
}

void copy_display_matrix(const ClipFacts& clip, AtomicFile& file) {
    std::string start(FileSource(file.name_for_child()).peek(512));
    const std::size_t header = start.find("tkhd");
    if (header == std::string::npos || header + 100 > start.size()) {
        throw Error(ErrorCode::file_format,
                    "FFmpeg did not write the track's header where its rotation is set");
    }
    // The box's name is followed by its version. In version 1, three times before the matrix take 64 bits.
    std::size_t at = header + (start[header + 4] == 1 ? 56 : 44);
    for (const int32_t number : clip.display_matrix()) {
        for (int shift = 24; shift >= 0; shift -= 8) {
            start[at++] = static_cast<char>(static_cast<uint32_t>(number) >> shift);
        }
    }
    file.rewrite_start(start.data(), at);
}

}  // namespace bromide::io
