#pragma once

#include <bromide/io.h>

#include <array>
#include <string_view>

#include "byte_sink.h"
#include "byte_source.h"
#include "outgoing_photo.h"
#include "stacks.h"

namespace bromide::io {

/// Gives host pixels, from a source that is still at its first byte. Here and in a Writer, errors and
/// warnings leave out the file's name.
using Reader = Photo(ByteSource& source, const LoadOptions& options);

/// Fits the photo to what the format can hold, with a warning for each loss, and writes it. ConvertedRows
/// gives it the pixels in whatever format it needs.
using Writer = void(ByteSink& sink, OutgoingPhoto& photo);

/// A row of the table of formats, which is in codecs.cpp.
struct Codec {
    using List = std::array<std::string_view, 6>;  ///< The unused places are empty.

    FileFormat format;
    const char* name;
    List extensions;           ///< In lower case, with the usual one first.
    List signatures;           ///< How a file may begin. A question mark stands for any byte.
    Reader* read;              ///< Null if this build lacks the format.
    Writer* write;             ///< Null for a format that is only read, too.
    const char* library = "";  ///< What a build needs to have an optional format.

    /// For a format with pages, which is written through `start_stack` and has no Writer.
    StackOpener* open_stack = nullptr;
    StackStarter* start_stack = nullptr;

    constexpr bool is_written() const { return write != nullptr || start_stack != nullptr; }
};

/// The codec for the source's first bytes, which stay unread. Throws if there is none.
const Codec& codec_to_read(ByteSource& source);

/// These throw unless the format can be written.
const Codec& codec_to_write(FileFormat format);
const Codec& codec_to_write(const std::filesystem::path& path);

/// Leaves out what the options say to ignore.
void apply_load_options(const LoadOptions& options, Metadata& metadata);

/// A reader calls this before it takes memory for the pixels.
void check_pixel_limit(uint64_t width, uint64_t height, const LoadOptions& options);

/// And this, with the fewest further bytes that could hold the pixels, so that a header alone takes no
/// memory.
void require_pixel_data(ByteSource& source, uint64_t least_bytes, uint64_t width, uint64_t height);

}  // namespace bromide::io
