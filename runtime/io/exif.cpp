#include "exif.h"

#include <libexif/exif-tag.h>
#include <libexif/exif-utils.h>

#include <algorithm>

namespace bromide::io {
namespace {

/// A position in the block. Zero, which is inside the header, stands for "absent" as it does in TIFF.
using Offset = std::size_t;

constexpr Offset header_size = 8;
constexpr Offset entry_size = 12;
constexpr Offset format_in_entry = 2;
constexpr Offset value_in_entry = 8;

/// Finds things in a TIFF structure. Each directory or entry that it returns lies wholly inside the block.
class Tiff {
public:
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

void swap_values(Bytes& exif, Offset directory, ExifTag first_tag, ExifTag second_tag) {
    const Tiff tiff(exif);
    const Offset first = tiff.entry(directory, first_tag);
    const Offset second = tiff.entry(directory, second_tag);
    if (first != 0 && second != 0) {
        std::swap_ranges(exif.data() + first + format_in_entry, exif.data() + first + entry_size,
                         exif.data() + second + format_in_entry);
    }
}

/// Offsets and lengths are often wrong, so only bytes from a JPEG's start marker to its end marker go.
void erase_jpeg(Bytes& exif, Offset start, Offset length) {
    constexpr std::array<uint8_t, 2> start_marker{0xff, 0xd8};
    constexpr std::array<uint8_t, 2> end_marker{0xff, 0xd9};
    if (start + start_marker.size() > exif.size() ||
        !std::equal(start_marker.begin(), start_marker.end(), exif.begin() + start)) {
        return;
    }
    const auto first = exif.begin() + start;
    const auto limit = exif.begin() + std::min(start + length, exif.size());
    const auto last = std::find_end(first, limit, end_marker.begin(), end_marker.end());
    if (last == limit) {
        return;
    }
    const auto end = last + end_marker.size();
    if (exif.end() - end <= 1) {  // One byte may pad the block to an even length.
        exif.erase(first, exif.end());
    } else {
        std::fill(first, end, 0);
    }
}

}  // namespace

bool has_exif_prefix(const uint8_t* bytes, std::size_t count) {
    // Some cameras pad with 0xff in place of the second zero.
    return count >= exif_prefix.size() && std::equal(exif_prefix.begin(), exif_prefix.end() - 1, bytes);
}

Orientation exif_orientation(const Bytes& exif) {
    const Tiff tiff(exif);
    const Offset value = tiff.value(tiff.main_directory(), EXIF_TAG_ORIENTATION);
    return value >= 1 && value <= 8 ? static_cast<Orientation>(value) : Orientation::upright;
}

void reset_exif_orientation(Bytes& exif) {
    const Tiff tiff(exif);
    const Offset entry = tiff.entry(tiff.main_directory(), EXIF_TAG_ORIENTATION);
    if (entry == 0) {
        return;
    }
    constexpr auto upright = static_cast<ExifShort>(Orientation::upright);
    if (tiff.holds_short(entry)) {
        exif_set_short(&exif[entry + value_in_entry], tiff.order(), upright);
    } else {
        exif_set_long(&exif[entry + value_in_entry], tiff.order(), upright);
    }
}

bool exif_says_adobe_rgb(const Bytes& exif) {
    constexpr Offset uncalibrated = 0xffff;
    constexpr std::array<uint8_t, 4> dcf_option_file{'R', '0', '3', 0};
    const Tiff tiff(exif);
    const Offset camera = tiff.directory_at(tiff.value(tiff.main_directory(), EXIF_TAG_EXIF_IFD_POINTER));
    const Offset index =
        tiff.entry(tiff.directory_at(tiff.value(camera, EXIF_TAG_INTEROPERABILITY_IFD_POINTER)),
                   EXIF_TAG_INTEROPERABILITY_INDEX);
    return tiff.value(camera, EXIF_TAG_COLOR_SPACE) == uncalibrated && index != 0 &&
           std::equal(dcf_option_file.begin(), dcf_option_file.end(), &exif[index + value_in_entry]);
}

void swap_exif_axes(Bytes& exif) {
    const Tiff tiff(exif);
    const Offset main = tiff.main_directory();
    swap_values(exif, tiff.directory_at(tiff.value(main, EXIF_TAG_EXIF_IFD_POINTER)),
                EXIF_TAG_PIXEL_X_DIMENSION, EXIF_TAG_PIXEL_Y_DIMENSION);
    swap_values(exif, main, EXIF_TAG_IMAGE_WIDTH, EXIF_TAG_IMAGE_LENGTH);
    swap_values(exif, main, EXIF_TAG_X_RESOLUTION, EXIF_TAG_Y_RESOLUTION);
}

void remove_exif_thumbnail(Bytes& exif) {
    const Tiff tiff(exif);
    const Offset link = tiff.link(tiff.main_directory());
    if (link == 0) {
        return;
    }
    const Offset thumbnail = tiff.directory_at(tiff.long_at(link));
    if (thumbnail == 0) {
        return;
    }
    const Offset start = tiff.value(thumbnail, EXIF_TAG_JPEG_INTERCHANGE_FORMAT);
    const Offset length = tiff.value(thumbnail, EXIF_TAG_JPEG_INTERCHANGE_FORMAT_LENGTH);
    exif_set_long(&exif[link], tiff.order(), 0);
    erase_jpeg(exif, start, length);
}

}  // namespace bromide::io
