#include "tiff/tags.h"

#include <bromide/error.h>

#include <algorithm>
#include <array>

#include "text.h"

namespace bromide::io::tiff {
namespace {

/// The bytes of one value, or 0 for a type that TIFF does not have.
std::size_t value_bytes(int type) {
    constexpr std::array<uint8_t, 19> sizes{0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    return type < static_cast<int>(sizes.size()) ? sizes[type] : 0;
}

/// The same for one number, of which a fraction has two.
std::size_t number_bytes(int type) {
    return type == TIFF_RATIONAL || type == TIFF_SRATIONAL ? 4 : value_bytes(type);
}

void reverse_each_number(Bytes& value, int type) {
    const std::size_t size = number_bytes(type);
    for (std::size_t at = 0; size > 1 && at + size <= value.size(); at += size) {
        std::reverse(value.data() + at, value.data() + at + size);
    }
}

uint64_t number_at(const uint8_t* bytes, std::size_t size, bool big_endian) {
    uint64_t number = 0;
    for (std::size_t i = 0; i < size; ++i) {
        number = number << 8 | bytes[big_endian ? i : size - 1 - i];
    }
    return number;
}

void append_number(Bytes& bytes, uint64_t number, std::size_t size, bool big_endian) {
    for (std::size_t i = 0; i < size; ++i) {
        bytes.push_back(static_cast<uint8_t>(number >> 8 * (big_endian ? size - 1 - i : i)));
    }
}

/// The bytes of a directory's parts.
struct Sizes {
    explicit Sizes(const Dialect& dialect)
        : count(dialect.big_tiff ? 8 : 2), offset(dialect.big_tiff ? 8 : 4) {}

    std::size_t count;
    std::size_t offset;
    std::size_t entry = 4 + 2 * offset;  ///< A number, a type, a count, and the value or its offset.
};

bool points_to_exif(int number) {
    constexpr int interoperability = 40965;
    return number == TIFFTAG_EXIFIFD || number == TIFFTAG_GPSIFD || number == interoperability;
}

}  // namespace

uint64_t Tag::integer(std::size_t index) const {
    const std::size_t size = number_bytes(type);
    return (index + 1) * size <= value.size() ? number_at(value.data() + index * size, size, false) : 0;
}

std::string Tag::text() const {
    return {value.begin(), std::find(value.begin(), value.end(), 0)};
}

Tag integers_tag(TIFFDataType type, const std::vector<uint64_t>& values) {
    Tag tag{type};
    for (const uint64_t value : values) {
        append_number(tag.value, value, number_bytes(type), false);
    }
    return tag;
}

Tag text_tag(const std::string& text) {
    return {TIFF_ASCII, as_bytes(text + '\0')};
}

uint64_t integer_of(const Tags& tags, uint16_t number) {
    return tags.count(number) != 0 ? tags.at(number).integer() : 0;
}

std::string text_of(const Tags& tags, uint16_t number) {
    return tags.count(number) != 0 ? tags.at(number).text() : "";
}

DirectoryReader::DirectoryReader(ByteSource& source) : source_(source) {
    const Bytes start = bytes_at(0, 4);
    dialect_.big_endian = start[0] == 'M';
    dialect_.big_tiff = number_at(&start[2], 2, dialect_.big_endian) == TIFF_VERSION_BIG;
    const std::size_t size = Sizes(dialect_).offset;
    first_ = number_at(bytes_at(size, size).data(), size, dialect_.big_endian);
}

Bytes DirectoryReader::bytes_at(uint64_t offset, uint64_t count) const {
    Bytes bytes(source_.holds(offset, count) ? count : 0);
    if (bytes.size() < count || source_.read_at(offset, bytes.data(), count) < count) {
        source_.refuse_as_incomplete();
    }
    return bytes;
}

DirectoryReader::Directory DirectoryReader::read(uint64_t offset, uint64_t most_bytes) const {
    // Values do not overlap in a sound file, so together they cannot be larger than it is.
    uint64_t bytes_left = source_.size();
    return read(offset, most_bytes, 0, bytes_left);
}

DirectoryReader::Directory DirectoryReader::read(uint64_t offset, uint64_t most_bytes, int depth,
                                                 uint64_t& bytes_left) const {
    const Sizes sizes(dialect_);
    const bool big_endian = dialect_.big_endian;
    const uint64_t count = number_at(bytes_at(offset, sizes.count).data(), sizes.count, big_endian);
    if (count > UINT16_MAX) {
        throw Error(ErrorCode::file_format, "the TIFF is damaged: a directory has too many tags");
    }
    const Bytes entries = bytes_at(offset + sizes.count, count * sizes.entry);
    Directory directory;
    if (const uint64_t link = offset + sizes.count + entries.size(); source_.holds(link, sizes.offset)) {
        directory.next = number_at(bytes_at(link, sizes.offset).data(), sizes.offset, big_endian);
    }
    for (std::size_t at = 0; at < entries.size(); at += sizes.entry) {
        const uint8_t* entry = &entries[at];
        const auto number = static_cast<uint16_t>(number_at(entry, 2, big_endian));
        const auto type = static_cast<int>(number_at(entry + 2, 2, big_endian));
        const uint64_t values = number_at(entry + 4, sizes.offset, big_endian);
        const uint8_t* place = entry + 4 + sizes.offset;
        const uint64_t size = std::min(values, source_.size()) * value_bytes(type);
        const uint64_t elsewhere = number_at(place, sizes.offset, big_endian);
        if (size == 0 || directory.tags.count(number) != 0) {
            continue;
        }
        if (size > most_bytes) {
            directory.tags[number] = {};
            continue;
        }
        if (size > sizes.offset && (size > bytes_left || !source_.holds(elsewhere, size))) {
            directory.has_damaged_tag = true;
            continue;
        }
        bytes_left -= size > sizes.offset ? size : 0;
        // IPTC records are bytes, though programs often call them 32-bit numbers.
        Tag tag{number == TIFFTAG_RICHTIFFIPTC ? TIFF_UNDEFINED : static_cast<TIFFDataType>(type),
                size > sizes.offset ? bytes_at(elsewhere, size) : Bytes(place, place + size)};
        if (big_endian) {
            reverse_each_number(tag.value, tag.type);
        }
        if (points_to_exif(number)) {
            constexpr int deepest = 2;
            if (depth == deepest || most_bytes != UINT64_MAX || tag.integer() == 0) {
                continue;
            }
            try {
                Directory inside = read(tag.integer(), most_bytes, depth + 1, bytes_left);
                directory.has_damaged_tag |= inside.has_damaged_tag;
                tag = {TIFF_IFD, {}, std::make_shared<const Tags>(std::move(inside.tags))};
            } catch (const Error&) {
                source_.check();
                directory.has_damaged_tag = true;
                continue;
            }
        }
        directory.tags[number] = std::move(tag);
    }
    return directory;
}

Bytes header_bytes(const Dialect& dialect, uint64_t first_directory) {
    Bytes bytes(2, dialect.big_endian ? 'M' : 'I');
    const std::size_t offset_size = Sizes(dialect).offset;
    append_number(bytes, dialect.big_tiff ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC, 2, dialect.big_endian);
    if (dialect.big_tiff) {
        append_number(bytes, offset_size, 2, dialect.big_endian);
        bytes.resize(offset_size);
    }
    append_number(bytes, first_directory, offset_size, dialect.big_endian);
    return bytes;
}

Bytes directory_bytes(const Tags& tags, const Dialect& dialect, uint64_t start, bool is_last) {
    const Sizes sizes(dialect);
    const bool big_endian = dialect.big_endian;
    const uint64_t values_start = start + sizes.count + tags.size() * sizes.entry + sizes.offset;
    Bytes entries, values;
    append_number(entries, tags.size(), sizes.count, big_endian);
    for (const auto& [number, given] : tags) {
        const uint64_t end = values_start + values.size();
        Tag tag = given.directory ? integers_tag(dialect.big_tiff ? TIFF_IFD8 : TIFF_LONG, {end}) : given;
        append_number(entries, number, 2, big_endian);
        append_number(entries, tag.type, 2, big_endian);
        append_number(entries, tag.value.size() / value_bytes(tag.type), sizes.offset, big_endian);
        if (big_endian) {
            reverse_each_number(tag.value, tag.type);
        }
        Bytes outside = given.directory ? directory_bytes(*given.directory, dialect, end, true) : Bytes();
        if (tag.value.size() > sizes.offset) {
            outside = std::move(tag.value);
            append_number(entries, end, sizes.offset, big_endian);
        } else {
            tag.value.resize(sizes.offset);
            entries.insert(entries.end(), tag.value.begin(), tag.value.end());
        }
        values.insert(values.end(), outside.begin(), outside.end());
        values.resize(values.size() + values.size() % 2);
    }
    append_number(entries, is_last ? 0 : values_start + values.size(), sizes.offset, big_endian);
    entries.insert(entries.end(), values.begin(), values.end());
    return entries;
}

}  // namespace bromide::io::tiff
