#include "heif/heif_boxes.h"

#include <algorithm>
#include <limits>
#include <optional>

#include "not_kept.h"

namespace bromide::io {
namespace {

constexpr std::size_t longest_header = 16;
constexpr std::size_t version_and_flags = 4;

/// The size of a box that runs to the end of the file. Sums with it cannot overflow.
constexpr std::size_t endless = std::numeric_limits<std::size_t>::max() / 2;

/// Removes that many bytes from the front, or as many as there are.
std::string_view take(std::string_view& bytes, std::size_t count) {
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(taken.size());
    return taken;
}

uint64_t big_endian(std::string_view bytes) {
    uint64_t number = 0;
    for (const char byte : bytes) {
        number = number << 8 | static_cast<uint8_t>(byte);
    }
    return number;
}

struct BoxHeader {
    std::string type;
    std::size_t size;  ///< Of the whole box.
    std::size_t own_size;
};

/// Nothing unless the bytes begin as a box does.
std::optional<BoxHeader> header_of(std::string_view bytes) {
    const std::size_t at_hand = bytes.size();
    const uint64_t short_size = big_endian(take(bytes, 4));
    const std::string type(take(bytes, 4));
    const uint64_t size = short_size == 0   ? endless
                          : short_size == 1 ? big_endian(bytes.substr(0, 8))
                                            : short_size;
    const std::size_t own_size = short_size == 1 ? longest_header : 8;
    const bool has_name = std::all_of(type.begin(), type.end(), [](char c) { return c >= ' ' && c <= '~'; });
    if (at_hand < own_size || !has_name || size < own_size || size > endless) {
        return {};
    }
    return BoxHeader{type, size, own_size};
}

/// Calls visit(contents) for each box of that type in a row of boxes.
template <class Visit>
void for_each_box(std::string_view boxes, std::string_view type, const Visit& visit) {
    while (const std::optional<BoxHeader> header = header_of(boxes)) {
        const std::string_view box = take(boxes, header->size);
        if (header->type == type) {
            visit(box.substr(header->own_size));
        }
    }
}

/// A "dimg" reference holds the number of a derived item, a count, and then the numbers of its parts.
void add_parts(std::string_view references, std::set<uint32_t>& parts) {
    const bool is_version_0 = big_endian(take(references, version_and_flags)) >> 24 == 0;
    const std::size_t number_size = is_version_0 ? 2 : 4;
    for_each_box(references, "dimg", [&](std::string_view numbers) {
        take(numbers, number_size + 2);
        while (!numbers.empty()) {
            parts.insert(static_cast<uint32_t>(big_endian(take(numbers, number_size))));
        }
    });
}

}  // namespace

HeifBoxes read_heif_boxes(ByteSource& source) {
    HeifBoxes boxes;
    bool has_data = false;
    std::size_t end = 0;
    while (const std::optional<BoxHeader> header = header_of(source.peek(end + longest_header).substr(end))) {
        const std::string& type = header->type;
        const std::size_t present = source.peek(end + header->size).size() - end;
        if (present < header->size && header->size != endless) {
            if (has_data && type != "mdat" && type != "meta") {
                break;  // The picture is whole, and these bytes only look like a box.
            }
            source.refuse_as_incomplete();
        }
        end += present;
        has_data = has_data || type == "mdat";
        boxes.has_still_picture = boxes.has_still_picture || type == "meta";
        boxes.has_sequence = boxes.has_sequence || type == "moov";
        boxes.has_video = boxes.has_video || type == "mpvd";
    }
    const std::string_view file = source.peek(end + most_trailer_bytes);
    source.check();
    boxes.bytes = file.substr(0, end);
    boxes.trailer = file.substr(end);
    if (!boxes.has_still_picture && !boxes.has_sequence && boxes.trailer.size() < longest_header) {
        source.refuse_as_incomplete();
    }

    for_each_box(boxes.bytes, "ftyp", [&](std::string_view brands) {
        boxes.has_gain_map = boxes.has_gain_map || brands.find("tmap") != std::string_view::npos;
        boxes.is_avif = boxes.is_avif || brands.find("avif") != std::string_view::npos;
    });
    for_each_box(boxes.bytes, "meta", [&](std::string_view contents) {
        take(contents, version_and_flags);
        for_each_box(contents, "iref",
                     [&](std::string_view references) { add_parts(references, boxes.parts); });
    });
    return boxes;
}

}  // namespace bromide::io
