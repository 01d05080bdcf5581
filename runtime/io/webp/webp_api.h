#pragma once

#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "codec_library.h"

namespace bromide::io {

/// The functions of libwebp's three libraries. Its documented initialisers are inline, and need it linked. So
/// callers use the "Internal" functions behind those, and pass the headers' ABI versions themselves.
struct WebpApi {
    static constexpr const char* kind = "WebP library";
    detail::SharedLibrary codec{BROMIDE_FILE_OF_webp, true, kind};
    detail::SharedLibrary demux{BROMIDE_FILE_OF_webpdemux, true, kind};
    detail::SharedLibrary mux{BROMIDE_FILE_OF_webpmux, true, kind};

    BROMIDE_FUNCTION_OF(codec, WebPConfigInitInternal);
    BROMIDE_FUNCTION_OF(codec, WebPDecode);
    BROMIDE_FUNCTION_OF(codec, WebPEncode);
    BROMIDE_FUNCTION_OF(codec, WebPFree);
    BROMIDE_FUNCTION_OF(codec, WebPInitDecoderConfigInternal);
    BROMIDE_FUNCTION_OF(codec, WebPMemoryWrite);
    BROMIDE_FUNCTION_OF(codec, WebPMemoryWriterClear);
    BROMIDE_FUNCTION_OF(codec, WebPPictureAlloc);
    BROMIDE_FUNCTION_OF(codec, WebPPictureFree);
    BROMIDE_FUNCTION_OF(codec, WebPPictureInitInternal);

    BROMIDE_FUNCTION_OF(demux, WebPDemuxDelete);
    BROMIDE_FUNCTION_OF(demux, WebPDemuxGetChunk);
    BROMIDE_FUNCTION_OF(demux, WebPDemuxGetFrame);
    BROMIDE_FUNCTION_OF(demux, WebPDemuxGetI);
    BROMIDE_FUNCTION_OF(demux, WebPDemuxInternal);

    BROMIDE_FUNCTION_OF(mux, WebPMuxAssemble);
    BROMIDE_FUNCTION_OF(mux, WebPMuxCreateInternal);
    BROMIDE_FUNCTION_OF(mux, WebPMuxDelete);
    BROMIDE_FUNCTION_OF(mux, WebPMuxSetChunk);
};

/// Loads the libraries on first use.
inline const WebpApi& webp() {
    static const WebpApi api;
    return api;
}

}  // namespace bromide::io
