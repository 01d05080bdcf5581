#include "iptc.h"

#include <libexif/exif-utils.h>

#include <algorithm>

#include "not_kept.h"
#include "text.h"

namespace bromide::io {
namespace {

constexpr std::string_view resource_signature = "8BIM";
constexpr std::size_t name_in_resource = 6;
constexpr int iptc_number = 0x0404;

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

/// Calls `visit` with the number and the data of each resource.
template <class Visit>
void for_each_resource(const Bytes& resources, const Visit& visit) {
    // Each has a signature, a number, a counted name and counted data.
    for (std::size_t at = 0; at + name_in_resource < resources.size();) {
        const std::size_t name = at + name_in_resource;
        const std::size_t data = name + made_even(1 + resources[name]) + 4;
        if (data > resources.size()) {
            break;
        }
        const std::size_t size = std::min<std::size_t>(
            exif_get_long(&resources[data - 4], EXIF_BYTE_ORDER_MOTOROLA), resources.size() - data);
        if (starts_with(as_text(resources).substr(at), resource_signature)) {
            visit(exif_get_short(&resources[at + resource_signature.size()], EXIF_BYTE_ORDER_MOTOROLA),
                  as_text(resources).substr(data, size));
        }
        at = data + made_even(size);
    }
}

}  // namespace

void read_photoshop_resources(const Bytes& resources, Metadata& metadata) {
    constexpr int first_path_number = 2000;
    constexpr int last_path_number = 2997;
    for_each_resource(resources, [&](int number, std::string_view data) {
        if (number == iptc_number && metadata.iptc.empty() && says_something(as_bytes(data))) {
            metadata.iptc = as_bytes(data);
        } else if (number >= first_path_number && number <= last_path_number) {
            note_not_kept("Photoshop's paths", metadata);
        }
    });
}

Bytes as_photoshop_resource(const Bytes& iptc) {
    constexpr std::size_t header_size = name_in_resource + 6;  // With an empty name, and the size.
    Bytes resource(header_size + made_even(iptc.size()));
    std::copy(resource_signature.begin(), resource_signature.end(), resource.begin());
    exif_set_short(&resource[resource_signature.size()], EXIF_BYTE_ORDER_MOTOROLA, iptc_number);
    exif_set_long(&resource[header_size - 4], EXIF_BYTE_ORDER_MOTOROLA, iptc.size());
    std::copy(iptc.begin(), iptc.end(), resource.begin() + header_size);
    return resource;
}

}  // namespace bromide::io
