#pragma once

#include <bromide/photo.h>
#include <libexif/exif-tag.h>
#include <libexif/exif-utils.h>

namespace bromide::io {

/// Finds things in a TIFF structure, as EXIF and MPF have. Each directory or entry that it returns lies
/// wholly inside the block.
class Tiff {
public:
    /// A position in the block. Zero, which is inside the header, stands for "absent" as it does in TIFF.
    using Offset = std::size_t;

    static constexpr Offset header_size = 8;
    static constexpr Offset entry_size = 12;
    static constexpr Offset format_in_entry = 2;
    static constexpr Offset count_in_entry = 4;
    static constexpr Offset value_in_entry = 8;

    explicit Tiff(const Bytes& bytes)
        : bytes_(bytes),
          order_(!bytes.empty() && bytes[0] == 'M' ? EXIF_BYTE_ORDER_MOTOROLA : EXIF_BYTE_ORDER_INTEL) {}

    ExifByteOrder order() const { return order_; }

    Offset main_directory() const {
        constexpr int tiff_magic = 42;
        return bytes_.size() >= header_size && short_at(2) == tiff_magic ? directory_at(long_at(4)) : 0;
    }

    Offset directory_at(Offset start) const {
        const bool fits =
            start >= header_size && start + 2 <= bytes_.size() && end_of_entries(start) <= bytes_.size();
        return fits ? start : 0;
    }

    /// Where a directory keeps the offset of the next one.
    Offset link(Offset directory) const {
        return directory != 0 && end_of_entries(directory) + 4 <= bytes_.size() ? end_of_entries(directory)
                                                                                : 0;
    }

    Offset entry(Offset directory, ExifTag tag) const {
        for (Offset at = directory + 2; directory != 0 && at < end_of_entries(directory); at += entry_size) {
            if (short_at(at) == tag) {
                return at;
            }
        }
        return 0;
    }

    bool holds_short(Offset entry) const { return short_at(entry + format_in_entry) == EXIF_FORMAT_SHORT; }

    /// The value of an entry that holds one integer, or 0.
    Offset value(Offset directory, ExifTag tag) const {
        const Offset at = entry(directory, tag);
        if (at == 0) {
            return 0;
        }
        return holds_short(at) ? short_at(at + value_in_entry) : long_at(at + value_in_entry);
    }

    Offset long_at(Offset at) const { return exif_get_long(&bytes_[at], order_); }

private:
    Offset short_at(Offset at) const { return exif_get_short(&bytes_[at], order_); }
    Offset end_of_entries(Offset directory) const { return directory + 2 + entry_size * short_at(directory); }

    const Bytes& bytes_;
    ExifByteOrder order_;
};

}  // namespace bromide::io
