#include "heif/heif_api.h"

#include <bromide/error.h>

#include <algorithm>

#include "text.h"

namespace bromide::io {

HeifApi::HeifApi() {
    heif_init(nullptr);  // A plugin that fails matters only to a file that needs it, which then says so.
    try {
        get_stored_colourspace = library["heif_image_handle_get_preferred_decoding_colorspace"];
    } catch (const Error&) {
        get_stored_colourspace = nullptr;
    }
}

const HeifApi& heif() {
    static const HeifApi api;
    return api;
}

void check_heif(const heif_error& error) {
    if (error.code == heif_error_Ok) {
        return;
    }
    std::string words = error.message != nullptr ? error.message : "";
    std::replace(words.begin(), words.end(), '\n', ' ');
    const std::string cause = " (" + plain_ascii(words.substr(0, words.find_last_not_of(" .:") + 1)) + ")";

    if (error.subcode == heif_suberror_Security_limit_exceeded) {
        throw Error(ErrorCode::too_large, "the picture is too large for libheif" + cause);
    }
    if (error.code == heif_error_Memory_allocation_error) {
        throw std::bad_alloc();
    }
    if (error.subcode == heif_suberror_Unsupported_codec || error.code == heif_error_Plugin_loading_error) {
        throw Error(ErrorCode::unavailable, "libheif has no decoder plugin for this file" + cause);
    }
    if (error.code == heif_error_Unsupported_feature || error.code == heif_error_Unsupported_filetype) {
        throw Error(ErrorCode::file_format, "this version of libheif cannot read the file" + cause);
    }
    throw Error(ErrorCode::file_format, error.subcode == heif_suberror_End_of_data
                                            ? "the file is truncated or damaged" + cause
                                            : "the file is damaged" + cause);
}

}  // namespace bromide::io
