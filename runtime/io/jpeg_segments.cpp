#include "jpeg_segments.h"

#include <libexif/exif-utils.h>

#include <algorithm>
#include <string_view>

#include "exif.h"

namespace bromide::io {
namespace {

using namespace std::string_view_literals;

constexpr auto xmp_prefix = "http://ns.adobe.com/xap/1.0/\0"sv;
constexpr auto photoshop_prefix = "Photoshop 3.0\0"sv;
constexpr auto iptc_resource = "8BIM\x04\x04"sv;

bool has_at(const Bytes& bytes, std::size_t at, std::string_view text) {
    return at + text.size() <= bytes.size() &&
           std::equal(text.begin(), text.end(), reinterpret_cast<const char*>(bytes.data()) + at);
}

std::size_t made_even(std::size_t size) {
    return size + size % 2;
}

/// Photoshop writes a record even for a photo with no caption, which gives only its version and encoding.
bool says_something(const Bytes& iptc) {
    constexpr std::size_t header_size = 5;  // A marker, a record's number, a field's number, and a length.
    for (std::size_t at = 0; at + header_size <= iptc.size();
         at += header_size + exif_get_short(&iptc[at + 3], EXIF_BYTE_ORDER_MOTOROLA)) {
        if (iptc[at + 1] == 2 && iptc[at + 2] != 0) {
            return true;
        }
    }
    return false;
}

/// Each resource has a signature, a number, a counted name and counted data. The others, such as a thumbnail,
/// describe the old pixels.
Bytes iptc_among(const Bytes& resources) {
    for (std::size_t at = 0; at + iptc_resource.size() < resources.size();) {
        const std::size_t name = at + iptc_resource.size();
        const std::size_t data = name + made_even(1 + resources[name]) + 4;
        if (data > resources.size()) {
            break;
        }
        const std::size_t size = std::min<std::size_t>(
            exif_get_long(&resources[data - 4], EXIF_BYTE_ORDER_MOTOROLA), resources.size() - data);
        if (has_at(resources, at, iptc_resource)) {
            const Bytes iptc(resources.data() + data, resources.data() + data + size);
            return says_something(iptc) ? iptc : Bytes();
        }
        at = data + made_even(size);
    }
    return {};
}

template <class... Parts>
Bytes joined(const Parts&... parts) {
    Bytes bytes;
    (std::copy(parts.begin(), parts.end(), std::back_inserter(bytes)), ...);
    return bytes;
}

}  // namespace

void read_segments(const std::vector<JpegSegment>& segments, Metadata& metadata) {
    Bytes resources;  // They run on from one segment to the next.
    for (const auto& [marker, data] : segments) {
        if (marker == photoshop_marker && has_at(data, 0, photoshop_prefix)) {
            resources.insert(resources.end(), data.begin() + photoshop_prefix.size(), data.end());
        } else if (marker == exif_and_xmp_marker && metadata.exif.empty() &&
                   has_exif_prefix(data.data(), data.size())) {
            metadata.exif.assign(data.begin() + exif_prefix.size(), data.end());
        } else if (marker == exif_and_xmp_marker && metadata.xmp.empty() && has_at(data, 0, xmp_prefix)) {
            metadata.xmp.assign(data.begin() + xmp_prefix.size(), data.end());
        }
    }
    metadata.iptc = iptc_among(resources);
}

std::vector<JpegSegment> segments_of(const Metadata& metadata) {
    std::vector<JpegSegment> segments;
    if (!metadata.exif.empty()) {
        segments.push_back({exif_and_xmp_marker, joined(exif_prefix, metadata.exif)});
    }
    if (!metadata.xmp.empty()) {
        segments.push_back({exif_and_xmp_marker, joined(xmp_prefix, metadata.xmp)});
    }
    if (const std::size_t size = metadata.iptc.size(); size != 0) {
        Bytes no_name_and_size(6);
        exif_set_long(&no_name_and_size[2], EXIF_BYTE_ORDER_MOTOROLA, size);
        segments.push_back({photoshop_marker, joined(photoshop_prefix, iptc_resource, no_name_and_size,
                                                     metadata.iptc, Bytes(size % 2))});
    }
    return segments;
}

}  // namespace bromide::io
