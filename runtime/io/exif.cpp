#include "exif.h"

#include <algorithm>
#include <array>

#include "text.h"
#include "tiff_structure.h"

namespace bromide::io {
namespace {

using Offset = Tiff::Offset;

void swap_values(Bytes& exif, Offset directory, ExifTag first_tag, ExifTag second_tag) {
    const Tiff tiff(exif);
    const Offset first = tiff.entry(directory, first_tag);
    const Offset second = tiff.entry(directory, second_tag);
    if (first != 0 && second != 0) {
        std::swap_ranges(exif.data() + first + Tiff::format_in_entry, exif.data() + first + Tiff::entry_size,
                         exif.data() + second + Tiff::format_in_entry);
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

bool has_exif_prefix(const Bytes& block) {
    // Some cameras pad with 0xff in place of the second zero.
    return block.size() >= exif_prefix.size() &&
           starts_with(as_text(block), exif_prefix.substr(0, exif_prefix.size() - 1));
}

Bytes without_exif_prefix(const Bytes& block) {
    return {block.begin() + (has_exif_prefix(block) ? exif_prefix.size() : 0), block.end()};
}

Orientation exif_orientation(const Bytes& exif) {
    const Tiff tiff(exif);
    const Offset value = tiff.value(tiff.main_directory(), EXIF_TAG_ORIENTATION);
    return value >= 1 && value <= 8 ? static_cast<Orientation>(value) : Orientation::upright;
}

Bytes exif_with_orientation(Orientation orientation) {
    // A header, and a directory of one entry, which holds one 16-bit number.
    return {
        'I', 'I', 42, 0, 8, 0, 0, 0, 1, 0, 0x12, 0x01, 3, 0, 1, 0, 0, 0, static_cast<uint8_t>(orientation),
        0,   0,   0,  0, 0, 0, 0};
}

void reset_exif_orientation(Bytes& exif) {
    const Tiff tiff(exif);
    const Offset entry = tiff.entry(tiff.main_directory(), EXIF_TAG_ORIENTATION);
    if (entry == 0) {
        return;
    }
    constexpr auto upright = static_cast<ExifShort>(Orientation::upright);
    if (tiff.holds_short(entry)) {
        exif_set_short(&exif[entry + Tiff::value_in_entry], tiff.order(), upright);
    } else {
        exif_set_long(&exif[entry + Tiff::value_in_entry], tiff.order(), upright);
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
           std::equal(dcf_option_file.begin(), dcf_option_file.end(), &exif[index + Tiff::value_in_entry]);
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
