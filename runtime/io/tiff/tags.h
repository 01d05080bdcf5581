#pragma once

#include <bromide/photo.h>
#include <tiff.h>

#include <map>
#include <optional>

#include "byte_source.h"

// A TIFF's directories, as plain tags. libtiff decodes and encodes the pixels, but it cannot carry tags over:
// it turns fractions into floats, and needs each private tag to be declared. EXIF has the same structure, so
// these also take tags between a TIFF and the EXIF block of any other format.

namespace bromide::io::tiff {

struct Tag;

/// By number, which is also their order in a file.
using Tags = std::map<uint16_t, Tag>;

struct Tag {
    TIFFDataType type = TIFF_UNDEFINED;
    Bytes value{};  ///< Little-endian, whatever the file's order.

    /// For a tag that points to a directory, such as EXIF's: that directory. Its type is then TIFF_IFD.
    std::shared_ptr<const Tags> directory{};

    /// The value at that index of a tag of unsigned integers, or 0.
    uint64_t integer(std::size_t index = 0) const;

    /// Up to the first zero byte.
    std::string text() const;
};

/// For TIFF_RATIONAL, the values are numerators and denominators in turn.
Tag integers_tag(TIFFDataType type, const std::vector<uint64_t>& values);
Tag text_tag(const std::string& text);

/// These give 0, or no text, for a tag that is absent.
uint64_t integer_of(const Tags& tags, uint16_t number);
std::string text_of(const Tags& tags, uint16_t number);

/// What a file's header says about how to read its directories.
struct Dialect {
    bool big_endian = false;
    bool big_tiff = false;  ///< Offsets have 64 bits.
};

class DirectoryReader {
public:
    /// Throws if the header is incomplete.
    explicit DirectoryReader(ByteSource& source);

    const Dialect& dialect() const { return dialect_; }
    uint64_t first() const { return first_; }

    struct Directory {
        Tags tags;
        uint64_t next = 0;             ///< The offset of the next directory, or 0 after the last.
        bool has_damaged_tag = false;  ///< Such tags are left out.
    };

    /// A tag whose value takes over `most_bytes` is left empty. Throws if the directory is not all there.
    Directory read(uint64_t offset, uint64_t most_bytes = UINT64_MAX) const;

private:
    Directory read(uint64_t offset, uint64_t most_bytes, int depth, uint64_t& bytes_left) const;
    Bytes bytes_at(uint64_t offset, uint64_t count) const;

    ByteSource& source_;
    Dialect dialect_;
    uint64_t first_ = 0;
};

/// A header of 8 bytes, or of 16 for BigTIFF.
Bytes header_bytes(const Dialect& dialect, uint64_t first_directory);

/// The directory and then its values, as they must be to lie at the even offset `start` of a file. Unless it
/// is the last, it says that the next directory follows straight after.
Bytes directory_bytes(const Tags& tags, const Dialect& dialect, uint64_t start, bool is_last);

}  // namespace bromide::io::tiff
