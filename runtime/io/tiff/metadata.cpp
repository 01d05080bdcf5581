#include "tiff/metadata.h"

#include <bromide/error.h>

#include <array>
#include <charconv>
#include <cmath>

#include "colour_space.h"
#include "iptc.h"
#include "not_kept.h"
#include "text.h"

namespace bromide::io::tiff {
namespace {

constexpr uint16_t gdal_metadata_tag = 42112;

/// These say how the old pixels were stored, or what range they had.
bool describes_storage(int number) {
    constexpr std::array<std::pair<int, int>, 15> ranges{{
        {TIFFTAG_SUBFILETYPE, TIFFTAG_FILLORDER},
        {TIFFTAG_STRIPOFFSETS, TIFFTAG_STRIPOFFSETS},
        {TIFFTAG_SAMPLESPERPIXEL, TIFFTAG_MAXSAMPLEVALUE},
        {TIFFTAG_PLANARCONFIG, TIFFTAG_PLANARCONFIG},
        {TIFFTAG_FREEOFFSETS, TIFFTAG_GROUP4OPTIONS},
        {TIFFTAG_COLORRESPONSEUNIT, TIFFTAG_TRANSFERFUNCTION},
        {TIFFTAG_PREDICTOR, TIFFTAG_PREDICTOR},
        {TIFFTAG_COLORMAP, TIFFTAG_DOTRANGE},
        {TIFFTAG_EXTRASAMPLES, TIFFTAG_SMAXSAMPLEVALUE},
        {TIFFTAG_INDEXED, TIFFTAG_JPEGTABLES},
        {TIFFTAG_JPEGPROC, TIFFTAG_REFERENCEBLACKWHITE},
        {TIFFTAG_MATTEING, TIFFTAG_TILEDEPTH},
        {TIFFTAG_STONITS, TIFFTAG_STONITS},
        {gdal_nodata_tag, gdal_nodata_tag},
        {TIFFTAG_LERC_PARAMETERS, TIFFTAG_LERC_PARAMETERS},
    }};
    return std::any_of(ranges.begin(), ranges.end(),
                       [&](const auto& range) { return number >= range.first && number <= range.second; });
}

/// Whether other formats keep this tag in their EXIF block.
bool belongs_to_exif(int number, const Tag& tag) {
    constexpr int rating = 18246, first_of_windows = 40091, last_of_windows = 40095;
    switch (number) {
        case TIFFTAG_IMAGEDESCRIPTION:
            // Microscopes put whole documents here, which would overfill a JPEG's EXIF.
            return tag.value.size() <= 4096;
        case TIFFTAG_MAKE:
        case TIFFTAG_MODEL:
        case TIFFTAG_ORIENTATION:
        case TIFFTAG_SOFTWARE:
        case TIFFTAG_DATETIME:
        case TIFFTAG_ARTIST:
        case TIFFTAG_COPYRIGHT:
        case TIFFTAG_EXIFIFD:
        case TIFFTAG_GPSIFD:
        case rating:
            return true;
        default:
            return number >= first_of_windows && number <= last_of_windows;
    }
}

/// Null for a tag that can be kept. These hold the old pixels, or offsets that would be wrong in a new file.
const char* words_if_not_kept(int number, const Tag& tag) {
    constexpr int photoshop_layers = 37724, zeiss_lsm = 34412, c2pa = 52545;
    switch (number) {
        case TIFFTAG_SUBIFD:
            return "smaller copies in sub-directories";
        case photoshop_layers:
            return "Photoshop's layers";
        case zeiss_lsm:
            return "Zeiss's LSM settings";
        case c2pa:
            return content_credentials;
        default:
            return (tag.type == TIFF_IFD || tag.type == TIFF_IFD8) && !tag.directory ? "a private directory"
                                                                                     : nullptr;
    }
}

Bytes take_value(Tags& tags, uint16_t number) {
    auto node = tags.extract(number);
    return node ? std::move(node.mapped().value) : Bytes();
}

std::optional<PixelDensity> density_in(const Tags& tags) {
    const uint64_t unit = integer_of(tags, TIFFTAG_RESOLUTIONUNIT);
    const auto resolution = [&](uint16_t number) {
        const uint64_t divisor = tags.count(number) != 0 ? tags.at(number).integer(1) : 0;
        return divisor == 0 ? 0
                            : (unit == RESUNIT_CENTIMETER ? 2.54 : 1) * integer_of(tags, number) / divisor;
    };
    const PixelDensity density{resolution(TIFFTAG_XRESOLUTION), resolution(TIFFTAG_YRESOLUTION),
                               unit != RESUNIT_NONE};
    return density.x > 0 && density.y > 0 ? std::optional(density) : std::nullopt;
}

/// Tags that already say the same are left, since they have the exact fractions and their own unit.
void set_density(Tags& tags, const PixelDensity& density) {
    const std::optional<PixelDensity> known = density_in(tags);
    if (known && known->x == density.x && known->y == density.y && known->per_inch == density.per_inch) {
        return;
    }
    const auto fraction = [](double value) {
        const uint64_t divisor = value < 400'000 && value != std::floor(value) ? 10'000 : 1;
        return integers_tag(
            TIFF_RATIONAL,
            {static_cast<uint64_t>(std::llround(std::fmin(value * divisor, UINT32_MAX))), divisor});
    };
    tags[TIFFTAG_XRESOLUTION] = fraction(density.x);
    tags[TIFFTAG_YRESOLUTION] = fraction(density.y);
    tags[TIFFTAG_RESOLUTIONUNIT] =
        integers_tag(TIFF_SHORT, {density.per_inch ? uint64_t{RESUNIT_INCH} : RESUNIT_NONE});
}

/// GDAL stores each band's mean and range, by which map viewers stretch it.
std::string without_statistics(std::string xml) {
    constexpr std::string_view opening = "<Item name=\"STATISTICS_", closing = "</Item>";
    for (std::size_t at = xml.find(opening); at != std::string::npos; at = xml.find(opening, at)) {
        const std::size_t end = xml.find(closing, at);
        if (end == std::string::npos) {
            break;
        }
        xml.erase(at, end + closing.size() - at);
    }
    return xml;
}

/// ImageJ shows the samples between these two as black to white, and finds them anew if they are absent.
std::string without_display_range(std::string description) {
    for (const char* key : {"\nmin=", "\nmax="}) {
        if (const std::size_t at = description.find(key); at != std::string::npos) {
            description.erase(at, description.find('\n', at + 1) - at);
        }
    }
    return description;
}

Tags tags_in_exif(const Bytes& exif, Warnings& warnings) {
    if (exif.empty()) {
        return {};
    }
    try {
        MemorySource source(exif.data(), exif.size());
        const DirectoryReader reader(source);
        return reader.read(reader.first()).tags;
    } catch (const Error&) {
        warnings.emplace_back("the EXIF is damaged, so it was dropped");
        return {};
    }
}

}  // namespace

Tags read_metadata(Tags tags, bool big_endian, Metadata& metadata) {
    metadata.icc_profile = take_value(tags, TIFFTAG_ICCPROFILE);
    metadata.xmp = as_text(take_value(tags, TIFFTAG_XMLPACKET));
    metadata.iptc = take_value(tags, TIFFTAG_RICHTIFFIPTC);
    read_photoshop_resources(take_value(tags, TIFFTAG_PHOTOSHOP), metadata);
    metadata.density = density_in(tags);
    if (tags.count(gdal_metadata_tag) != 0) {
        tags[gdal_metadata_tag] = text_tag(without_statistics(text_of(tags, gdal_metadata_tag)));
    }

    if (const std::string text = text_of(tags, TIFFTAG_IMAGEDESCRIPTION); starts_with(text, "ImageJ=")) {
        tags[TIFFTAG_IMAGEDESCRIPTION] = text_tag(without_display_range(text));
    }

    Tags exif, others;
    for (auto& [number, tag] : tags) {
        if (const char* words = words_if_not_kept(number, tag)) {
            note_not_kept(words, metadata);
        } else if (!describes_storage(number)) {
            (belongs_to_exif(number, tag) ? exif : others)[number] = std::move(tag);
        }
    }
    if (!exif.empty()) {
        const Dialect dialect{big_endian, false};
        constexpr int header_size = 8;
        metadata.exif = header_bytes(dialect, header_size);
        const Bytes directory = directory_bytes(exif, dialect, header_size, true);
        metadata.exif.insert(metadata.exif.end(), directory.begin(), directory.end());
    }
    return others;
}

Tags tags_for(const Metadata& metadata, bool is_grey, Warnings& warnings) {
    Tags tags = metadata.tiff ? metadata.tiff->tags : Tags();
    for (auto& [number, tag] : tags_in_exif(metadata.exif, warnings)) {
        if (!describes_storage(number) && words_if_not_kept(number, tag) == nullptr) {
            tags[number] = std::move(tag);
        }
    }
    if (metadata.density) {
        set_density(tags, *metadata.density);
    }
    if (relies_on_cicp(metadata)) {
        warnings.emplace_back("TIFF cannot hold the cICP colour space, so the colours will look wrong");
    }
    const auto set_bytes = [&](uint16_t number, TIFFDataType type, Bytes bytes) {
        if (!bytes.empty()) {
            tags[number] = {type, std::move(bytes)};
        }
    };
    set_bytes(TIFFTAG_ICCPROFILE, TIFF_UNDEFINED, effective_icc_profile(metadata, is_grey));
    set_bytes(TIFFTAG_XMLPACKET, TIFF_BYTE, as_bytes(metadata.xmp));
    set_bytes(TIFFTAG_RICHTIFFIPTC, TIFF_UNDEFINED, metadata.iptc);
    if (!metadata.comments.empty() || !metadata.png_text_chunks.empty()) {
        warnings.emplace_back("TIFF cannot hold comments or PNG's texts, so they were dropped");
    }
    return tags;
}

std::optional<double> nodata_in(const Tags& tags) {
    const std::string text = text_of(tags, gdal_nodata_tag);
    const std::size_t start = std::min(text.find_first_not_of(" +"), text.size());
    double value = 0;
    const bool is_number =
        std::from_chars(text.data() + start, text.data() + text.size(), value).ec == std::errc();
    return is_number ? std::optional(value) : std::nullopt;
}

Tag nodata_tag(double stored) {
    std::array<char, 32> digits{};
    // The shortest form of a whole number may have an exponent, which readers of integers would refuse.
    std::to_chars(digits.data(), &digits.back(), stored, std::chars_format::general, 17);
    return text_tag(digits.data());
}

}  // namespace bromide::io::tiff
