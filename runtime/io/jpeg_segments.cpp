#include "jpeg_segments.h"

#include <string_view>

#include "exif.h"
#include "iptc.h"
#include "text.h"
#include "tiff_structure.h"
#include "xmp.h"

namespace bromide::io {
namespace {

using namespace std::string_view_literals;

constexpr auto photoshop_prefix = "Photoshop 3.0\0"sv;
constexpr auto mpf_prefix = "MPF\0"sv;

Bytes joined(std::string_view prefix, std::string_view block) {
    return as_bytes(std::string(prefix).append(block));
}

/// The segment is a TIFF structure, one of whose tags points to a list with an entry for each picture.
FurtherPictures pictures_listed_in(const Bytes& mpf) {
    constexpr auto list_tag = static_cast<ExifTag>(0xb002);
    constexpr std::size_t entry_size = 16;
    constexpr std::size_t preview_class = 1;
    const Tiff tiff(mpf);
    const Tiff::Offset tag = tiff.entry(tiff.main_directory(), list_tag);
    if (tag == 0) {
        return FurtherPictures::none;
    }
    const Tiff::Offset list = tiff.long_at(tag + Tiff::value_in_entry);
    const Tiff::Offset end = std::min(list + tiff.long_at(tag + Tiff::count_in_entry), mpf.size());
    FurtherPictures found = FurtherPictures::none;
    for (Tiff::Offset entry = list + entry_size; entry + entry_size <= end; entry += entry_size) {
        if ((tiff.long_at(entry) >> 16 & 0xff) != preview_class) {
            return FurtherPictures::some;
        }
        found = FurtherPictures::only_previews;
    }
    return found;
}

}  // namespace

void read_segments(const std::vector<JpegSegment>& segments, Metadata& metadata) {
    Bytes resources;  // They run on from one segment to the next.
    for (const auto& [marker, data] : segments) {
        const std::string_view text = as_text(data);
        if (marker == photoshop_marker && starts_with(text, photoshop_prefix)) {
            resources.insert(resources.end(), data.begin() + photoshop_prefix.size(), data.end());
        } else if (marker == exif_and_xmp_marker && metadata.exif.empty() && has_exif_prefix(data)) {
            metadata.exif = without_exif_prefix(data);
        } else if (marker == exif_and_xmp_marker && metadata.xmp.empty() &&
                   starts_with(text, jpeg_xmp_prefix)) {
            metadata.xmp = text.substr(jpeg_xmp_prefix.size());
        } else if (marker == exif_and_xmp_marker && starts_with(text, "FLIR\0"sv)) {
            note_not_kept("a thermal camera's measurements", metadata);
        } else if (marker == jumbf_marker && text.find("c2pa") != std::string_view::npos) {
            note_not_kept(content_credentials, metadata);
        }
    }
    read_photoshop_resources(resources, metadata);
}

FurtherPictures further_pictures(const std::vector<JpegSegment>& segments) {
    for (const auto& [marker, data] : segments) {
        if (marker == icc_and_mpf_marker && starts_with(as_text(data), mpf_prefix)) {
            return pictures_listed_in({data.begin() + mpf_prefix.size(), data.end()});
        }
    }
    return FurtherPictures::none;
}

std::vector<JpegSegment> segments_of(const Metadata& metadata) {
    std::vector<JpegSegment> segments;
    if (!metadata.exif.empty()) {
        segments.push_back({exif_and_xmp_marker, joined(exif_prefix, as_text(metadata.exif))});
    }
    if (!metadata.xmp.empty()) {
        segments.push_back({exif_and_xmp_marker, joined(jpeg_xmp_prefix, metadata.xmp)});
    }
    if (!metadata.iptc.empty()) {
        segments.push_back(
            {photoshop_marker, joined(photoshop_prefix, as_text(as_photoshop_resource(metadata.iptc)))});
    }
    return segments;
}

}  // namespace bromide::io
