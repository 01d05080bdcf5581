#pragma once

#include <libheif/heif.h>

#include <memory>

#include "codec_library.h"

namespace bromide::io {

/// The functions of libheif, from version 1.15.
struct HeifApi {
    /// Loads libheif's plugins too, for good.
    HeifApi();

    detail::SharedLibrary library{BROMIDE_FILE_OF_heif, true, "HEIF library"};

    BROMIDE_FUNCTION_OF(library, heif_context_alloc);
    BROMIDE_FUNCTION_OF(library, heif_context_free);
    BROMIDE_FUNCTION_OF(library, heif_context_get_list_of_top_level_image_IDs);
    BROMIDE_FUNCTION_OF(library, heif_context_get_number_of_top_level_images);
    BROMIDE_FUNCTION_OF(library, heif_context_get_primary_image_ID);
    BROMIDE_FUNCTION_OF(library, heif_context_get_primary_image_handle);
    BROMIDE_FUNCTION_OF(library, heif_context_read_from_memory_without_copy);
    BROMIDE_FUNCTION_OF(library, heif_context_set_max_decoding_threads);
    BROMIDE_FUNCTION_OF(library, heif_context_set_maximum_image_size_limit);
    BROMIDE_FUNCTION_OF(library, heif_decode_image);
    BROMIDE_FUNCTION_OF(library, heif_decoder_descriptor_get_id_name);
    BROMIDE_FUNCTION_OF(library, heif_decoding_options_alloc);
    BROMIDE_FUNCTION_OF(library, heif_decoding_options_free);
    BROMIDE_FUNCTION_OF(library, heif_get_decoder_descriptors);
    BROMIDE_FUNCTION_OF(library, heif_image_get_bits_per_pixel_range);
    BROMIDE_FUNCTION_OF(library, heif_image_get_chroma_format);
    BROMIDE_FUNCTION_OF(library, heif_image_get_height);
    BROMIDE_FUNCTION_OF(library, heif_image_get_nclx_color_profile);
    BROMIDE_FUNCTION_OF(library, heif_image_get_plane_readonly);
    BROMIDE_FUNCTION_OF(library, heif_image_get_width);
    BROMIDE_FUNCTION_OF(library, heif_image_handle_get_auxiliary_image_handle);
    BROMIDE_FUNCTION_OF(library, heif_image_handle_get_auxiliary_type);
    BROMIDE_FUNCTION_OF(library, heif_image_handle_get_ispe_height);
    BROMIDE_FUNCTION_OF(library, heif_image_handle_get_ispe_width);
    BROMIDE_FUNCTION_OF(library, heif_image_handle_get_list_of_auxiliary_image_IDs);
    BROMIDE_FUNCTION_OF(library, heif_image_handle_get_list_of_metadata_block_IDs);
    BROMIDE_FUNCTION_OF(library, heif_image_handle_get_metadata);
    BROMIDE_FUNCTION_OF(library, heif_image_handle_get_metadata_content_type);
    BROMIDE_FUNCTION_OF(library, heif_image_handle_get_metadata_size);
    BROMIDE_FUNCTION_OF(library, heif_image_handle_get_metadata_type);
    BROMIDE_FUNCTION_OF(library, heif_image_handle_get_nclx_color_profile);
    BROMIDE_FUNCTION_OF(library, heif_image_handle_get_raw_color_profile);
    BROMIDE_FUNCTION_OF(library, heif_image_handle_get_raw_color_profile_size);
    BROMIDE_FUNCTION_OF(library, heif_image_handle_has_depth_image);
    BROMIDE_FUNCTION_OF(library, heif_image_handle_is_premultiplied_alpha);
    BROMIDE_FUNCTION_OF(library, heif_image_handle_release);
    BROMIDE_FUNCTION_OF(library, heif_image_has_channel);
    BROMIDE_FUNCTION_OF(library, heif_image_release);
    BROMIDE_FUNCTION_OF(library, heif_init);
    BROMIDE_FUNCTION_OF(library, heif_nclx_color_profile_free);

    /// heif_image_handle_get_preferred_decoding_colorspace, which is null before version 1.17.
    heif_error (*get_stored_colourspace)(const heif_image_handle*, heif_colorspace*, heif_chroma*) = nullptr;
};

/// Loads the library on first use.
const HeifApi& heif();

/// Owns one of libheif's objects, with the function that frees it.
template <class Object, class Freed = Object>
using HeifOwner = std::unique_ptr<Object, void (*)(Freed*)>;

using HeifHandle = HeifOwner<heif_image_handle, const heif_image_handle>;
using HeifImage = HeifOwner<heif_image, const heif_image>;

/// Throws for a failure. The object that reported it must still exist, because it holds the message.
void check_heif(const heif_error& error);

}  // namespace bromide::io
