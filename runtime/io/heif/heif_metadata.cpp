#include "heif/heif_metadata.h"

#include <array>
#include <cstdlib>

#include "colour_space.h"
#include "exif.h"
#include "not_kept.h"
#include "orientation.h"
#include "text.h"
#include "tiff_structure.h"
#include "xmp.h"

namespace bromide::io {
namespace {

/// No camera comes near so many blocks of metadata, or auxiliary pictures.
using ItemList = std::array<heif_item_id, 64>;

constexpr uint8_t srgb_primaries = heif_color_primaries_ITU_R_BT_709_5;
constexpr uint8_t srgb_curve = heif_transfer_characteristic_IEC_61966_2_1;

/// Encoders put video's curve on stills by habit, and viewers show those with sRGB's.
uint8_t curve_as_shown(uint8_t transfer) {
    switch (transfer) {
        case 0:
        case heif_transfer_characteristic_unspecified:
        case heif_transfer_characteristic_ITU_R_BT_709_5:
        case heif_transfer_characteristic_ITU_R_BT_601_6:
        case heif_transfer_characteristic_ITU_R_BT_2020_2_10bit:
        case heif_transfer_characteristic_ITU_R_BT_2020_2_12bit:
            return srgb_curve;
        default:
            return transfer;
    }
}

void apply_colour_codes(const ColourCodes& codes, Photo& photo) {
    Metadata& metadata = photo.metadata;
    const bool names_primaries = codes.primaries != 0 && codes.primaries != heif_color_primaries_unspecified;
    const uint8_t primaries = names_primaries ? codes.primaries : srgb_primaries;
    const uint8_t curve = curve_as_shown(codes.transfer);
    const bool is_pq = curve == heif_transfer_characteristic_ITU_R_BT_2100_0_PQ;
    if (is_pq || curve == heif_transfer_characteristic_ITU_R_BT_2100_0_HLG) {
        photo.warnings.push_back(std::string("the picture is HDR (") + (is_pq ? "PQ" : "HLG") +
                                 "), and its samples are taken as stored");
    } else if (!metadata.icc_profile.empty() || (primaries == srgb_primaries && curve == srgb_curve)) {
        return;  // Beside a profile, the codes are there for the matrix and the range.
    }
    metadata.png_colour_chunks.push_back({"cICP", {primaries, curve, 0, 1}});
    if (metadata.icc_profile.empty()) {
        metadata.icc_profile = effective_icc_profile(metadata, photo.is_grey());  // Many viewers ignore cICP.
    }
}

/// The matrices for which libheif gives wrong colours, and no error.
bool is_converted_wrongly(const ColourCodes& codes, const Photo& photo) {
    switch (codes.matrix) {
        case heif_matrix_coefficients_YCgCo:
            return !codes.full_range || std::holds_alternative<Image<uint16_t>>(photo.pixels);
        case heif_matrix_coefficients_ITU_R_BT_2020_2_constant_luminance:
        case heif_matrix_coefficients_SMPTE_ST_2085:
        case heif_matrix_coefficients_chromaticity_derived_constant_luminance:
        case heif_matrix_coefficients_ICtCp:
            return true;
        default:
            return false;
    }
}

/// The block opens with four bytes that count those between them and the TIFF header.
Bytes exif_in(const Bytes& block) {
    constexpr std::size_t count_size = 4;
    if (block.size() < count_size) {
        return {};
    }
    const std::size_t start = count_size + exif_get_long(block.data(), EXIF_BYTE_ORDER_MOTOROLA);
    // Some writers leave out the count, and some do not count the prefix.
    Bytes exif = without_exif_prefix({block.begin() + (start < block.size() ? start : 0), block.end()});
    return Tiff(exif).main_directory() != 0 ? exif : Bytes();
}

void read_blocks(const HeifHandle& picture, Photo& photo) {
    Metadata& metadata = photo.metadata;
    ItemList items{};
    const int count = heif().heif_image_handle_get_list_of_metadata_block_IDs(picture.get(), nullptr,
                                                                              items.data(), items.size());
    for (int i = 0; i < count; ++i) {
        const auto contents = [&] {
            Bytes block(heif().heif_image_handle_get_metadata_size(picture.get(), items[i]));
            if (!block.empty()) {
                check_heif(heif().heif_image_handle_get_metadata(picture.get(), items[i], block.data()));
            }
            return block;
        };
        const std::string_view type = heif().heif_image_handle_get_metadata_type(picture.get(), items[i]);
        const std::string_view content_type =
            heif().heif_image_handle_get_metadata_content_type(picture.get(), items[i]);
        if (type == "Exif" && metadata.exif.empty()) {
            metadata.exif = exif_in(contents());
            if (metadata.exif.empty()) {
                photo.warnings.emplace_back("the EXIF is damaged, and was ignored");
            }
        } else if (content_type == "application/rdf+xml" && metadata.xmp.empty()) {
            metadata.xmp = as_text(contents());
        } else if (type == "iptc" && metadata.iptc.empty()) {
            metadata.iptc = contents();
        }
    }
}

/// Corrects the entries that the block has already.
void set_exif_size(Bytes& exif, int width, int height) {
    const Tiff tiff(exif);
    const Tiff::Offset main = tiff.main_directory();
    const Tiff::Offset camera = tiff.directory_at(tiff.value(main, EXIF_TAG_EXIF_IFD_POINTER));
    for (const auto& [entry, value] : {std::pair{tiff.entry(camera, EXIF_TAG_PIXEL_X_DIMENSION), width},
                                       {tiff.entry(camera, EXIF_TAG_PIXEL_Y_DIMENSION), height},
                                       {tiff.entry(main, EXIF_TAG_IMAGE_WIDTH), width},
                                       {tiff.entry(main, EXIF_TAG_IMAGE_LENGTH), height}}) {
        if (entry != 0 && tiff.holds_short(entry)) {
            exif_set_short(&exif[entry + Tiff::value_in_entry], tiff.order(), static_cast<ExifShort>(value));
        } else if (entry != 0) {
            exif_set_long(&exif[entry + Tiff::value_in_entry], tiff.order(), value);
        }
    }
}

/// Only the boxes say how to turn the picture. An orientation in the EXIF or XMP repeats them, so a viewer
/// that obeyed it in another format would turn the picture twice.
void describe_as_upright(const HeifHandle& picture, Photo& photo) {
    Metadata& metadata = photo.metadata;
    const bool is_reshaped = heif().heif_image_handle_get_ispe_width(picture.get()) != photo.width() ||
                             heif().heif_image_handle_get_ispe_height(picture.get()) != photo.height();
    if (is_reshaped || metadata.orientation() != Orientation::upright ||
        metadata.xmp.find("tiff:Orientation") != std::string::npos) {
        metadata.xmp.resize(std::min(metadata.xmp.find('\0'), metadata.xmp.size()));
        mark_upright(metadata);
    }
    set_exif_size(metadata.exif, photo.width(), photo.height());
}

/// The address that names an auxiliary picture's purpose, or nothing if libheif cannot tell it.
std::string auxiliary_type(const HeifHandle& picture, heif_item_id item) {
    heif_image_handle* found = nullptr;
    heif().heif_image_handle_get_auxiliary_image_handle(picture.get(), item, &found);
    const HeifHandle auxiliary(found, heif().heif_image_handle_release);
    const char* type = nullptr;
    if (auxiliary) {
        heif().heif_image_handle_get_auxiliary_type(auxiliary.get(), &type);
    }
    // The function that frees this has changed its name between versions, and only ever calls `free`.
    const HeifOwner<void> owner(const_cast<char*>(type), std::free);
    return type != nullptr ? type : "";
}

void note_auxiliary_pictures(const HeifHandle& picture, Metadata& metadata) {
    if (heif().heif_image_handle_has_depth_image(picture.get()) != 0) {
        note_not_kept("a depth map", metadata);
    }
    ItemList items{};
    const int count = heif().heif_image_handle_get_list_of_auxiliary_image_IDs(
        picture.get(), LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA | LIBHEIF_AUX_IMAGE_FILTER_OMIT_DEPTH,
        items.data(), items.size());
    for (int i = 0; i < count; ++i) {
        const std::string type = auxiliary_type(picture, items[i]);
        const auto says = [&](const char* word) { return type.find(word) != std::string::npos; };
        // libheif 1.15 leaves alpha here if its size is not the picture's.
        note_not_kept(says("gainmap")                    ? "a gain map"
                      : says("alpha") || says("auxid:1") ? "an alpha picture of another size"
                                                         : "an auxiliary picture, such as a portrait's mask",
                      metadata);
    }
}

}  // namespace

std::optional<ColourCodes> colour_codes_of(const HeifHandle& picture, const HeifImage& decoded) {
    heif_color_profile_nclx* found = nullptr;
    if (heif().heif_image_handle_get_nclx_color_profile(picture.get(), &found).code != heif_error_Ok &&
        heif().heif_image_get_nclx_color_profile(decoded.get(), &found).code != heif_error_Ok) {
        return {};
    }
    const HeifOwner<heif_color_profile_nclx> nclx(found, heif().heif_nclx_color_profile_free);
    return ColourCodes{static_cast<uint8_t>(nclx->color_primaries),
                       static_cast<uint8_t>(nclx->transfer_characteristics),
                       static_cast<uint8_t>(nclx->matrix_coefficients), nclx->full_range_flag != 0};
}

void read_heif_metadata(const HeifHandle& picture, const std::optional<ColourCodes>& codes, Photo& photo) {
    Metadata& metadata = photo.metadata;
    metadata.icc_profile.resize(heif().heif_image_handle_get_raw_color_profile_size(picture.get()));
    if (!metadata.icc_profile.empty()) {
        check_heif(
            heif().heif_image_handle_get_raw_color_profile(picture.get(), metadata.icc_profile.data()));
    }
    if (codes) {
        apply_colour_codes(*codes, photo);
        if (!photo.is_grey() && is_converted_wrongly(*codes, photo)) {
            photo.warnings.push_back("libheif does not fully support colour matrix " +
                                     std::to_string(codes->matrix) + ", so the colours may be wrong");
        }
    }
    // libheif does not tell how the pixels were coded, but encoders keep them as RGB only to be lossless.
    metadata.is_lossy = !codes || codes->matrix != heif_matrix_coefficients_RGB_GBR;
    read_blocks(picture, photo);
    describe_as_upright(picture, photo);
    note_auxiliary_pictures(picture, metadata);
}

}  // namespace bromide::io
