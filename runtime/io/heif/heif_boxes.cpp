#include "heif/heif_boxes.h"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <optional>

#include "not_kept.h"
#include "text.h"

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

struct NamedBox {
    std::string type;
    std::string_view contents;
};

/// Calls visit(box) for each box in a row of them.
template <class Visit>
void for_each_box(std::string_view boxes, const Visit& visit) {
    while (const std::optional<BoxHeader> header = header_of(boxes)) {
        visit(NamedBox{header->type, take(boxes, header->size).substr(header->own_size)});
    }
}

/// The contents of the last box of that type, or nothing.
std::string_view box_in(std::string_view boxes, std::string_view type) {
    std::string_view found;
    for_each_box(boxes, [&](const NamedBox& box) { found = box.type == type ? box.contents : found; });
    return found;
}

/// Takes the version and flags from a box's contents. The version gives the size of the items' numbers.
std::size_t take_item_size(std::string_view& contents) {
    return big_endian(take(contents, version_and_flags)) >> 24 == 0 ? 2 : 4;
}

uint32_t take_number(std::string_view& bytes, std::size_t size) {
    return static_cast<uint32_t>(big_endian(take(bytes, size)));
}

/// A "dimg" reference holds the number of a derived item, a count, and then the numbers of its parts.
std::set<uint32_t> parts_in(std::string_view references) {
    std::set<uint32_t> parts;
    const std::size_t item_size = take_item_size(references);
    for_each_box(references, [&](NamedBox box) {
        take(box.contents, item_size + 2);
        while (box.type == "dimg" && !box.contents.empty()) {
            parts.insert(take_number(box.contents, item_size));
        }
    });
    return parts;
}

double take_fraction(std::string_view& bytes) {
    const auto numerator = static_cast<int32_t>(take_number(bytes, 4));
    const uint32_t denominator = take_number(bytes, 4);
    return denominator != 0 ? static_cast<double>(numerator) / denominator : 0;
}

std::optional<HeifTransform> transform_of(NamedBox box) {
    using O = Orientation;
    std::string_view& bytes = box.contents;
    if (box.type == "clap") {
        return HeifCrop{take_fraction(bytes), take_fraction(bytes), take_fraction(bytes),
                        take_fraction(bytes)};
    }
    if (box.type == "irot") {
        constexpr std::array turns{O::upright, O::rotate_anticlockwise, O::rotate_180, O::rotate_clockwise};
        return turns[take_number(bytes, 1) % 4];
    }
    if (box.type == "imir") {
        return take_number(bytes, 1) % 2 == 0 ? O::mirror_top_bottom : O::mirror_left_right;
    }
    return {};
}

/// By their places among all properties, which count from 1.
using Transforms = std::map<uint32_t, HeifTransform>;

Transforms transforms_in(std::string_view properties) {
    constexpr uint32_t most_places = 0x7fff;
    Transforms transforms;
    uint32_t place = 0;
    for_each_box(properties, [&](const NamedBox& box) {
        const std::optional<HeifTransform> transform = transform_of(box);
        if (++place <= most_places && transform) {
            transforms.emplace(place, *transform);
        }
    });
    return transforms;
}

/// An "ipma" box lists the places of each item's properties, where 0 means none. This takes the transforms
/// off those lists in `for_libheif`, which is a copy of `file`, and notes the primary picture's. They serve
/// for its alpha too. The parts of a picture keep their own.
void take_over_transforms(std::string_view file, std::string_view lists, const Transforms& transforms,
                          uint32_t primary, HeifBoxes& boxes) {
    const std::size_t place_size = 1 + big_endian(lists.substr(0, version_and_flags)) % 2;
    const uint32_t place_bits = place_size == 1 ? 0x7f : 0x7fff;  // The top bit marks an essential property.
    const std::size_t item_size = take_item_size(lists);
    for (uint32_t items = take_number(lists, 4); items > 0 && !lists.empty(); --items) {
        const uint32_t item = take_number(lists, item_size);
        const std::size_t count = take_number(lists, 1);
        const std::string_view places = take(lists, count * place_size);
        if (item != primary && boxes.parts.count(item) != 0) {
            continue;
        }
        std::string kept;
        for (std::string_view rest = places; !rest.empty();) {
            const std::string_view place = take(rest, place_size);
            const auto found = transforms.find(big_endian(place) & place_bits);
            if (found == transforms.end()) {
                kept += place;
            } else if (item == primary) {
                boxes.transforms.push_back(found->second);
            }
        }
        kept.resize(places.size());  // The zeros go last, because libheif looks no further.
        std::copy(kept.begin(), kept.end(), boxes.for_libheif.begin() + (places.data() - file.data()));
    }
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
    const std::string_view bytes = source.peek(end + most_trailer_bytes);
    source.check();
    const std::string_view file = bytes.substr(0, end);
    boxes.trailer = bytes.substr(end);
    if (!boxes.has_still_picture && !boxes.has_sequence && boxes.trailer.size() < longest_header) {
        source.refuse_as_incomplete();
    }

    const std::string_view brands = box_in(file, "ftyp");
    boxes.is_avif = brands.find("avif") != std::string_view::npos;
    boxes.has_gain_map = brands.find("tmap") != std::string_view::npos;
    std::string_view meta = box_in(file, "meta");
    take(meta, version_and_flags);
    boxes.parts = parts_in(box_in(meta, "iref"));
    boxes.for_libheif = as_bytes(file);
    std::string_view primary_box = box_in(meta, "pitm");
    const std::size_t item_size = take_item_size(primary_box);
    const uint32_t primary = take_number(primary_box, item_size);
    const std::string_view properties = box_in(meta, "iprp");
    const Transforms transforms = transforms_in(box_in(properties, "ipco"));
    for_each_box(properties, [&](const NamedBox& box) {
        if (box.type == "ipma") {
            take_over_transforms(file, box.contents, transforms, primary, boxes);
        }
    });
    return boxes;
}

}  // namespace bromide::io
