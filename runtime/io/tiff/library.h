#pragma once

#include <tiffio.h>

#include <memory>
#include <string>

#include "byte_source.h"
#include "codec_library.h"
#include "text.h"

namespace bromide::io::tiff {

struct Library {
    detail::SharedLibrary file{BROMIDE_FILE_OF_tiff, true, "TIFF library"};

    BROMIDE_FUNCTION_OF(file, TIFFCleanup);
    BROMIDE_FUNCTION_OF(file, TIFFClientOpenExt);
    BROMIDE_FUNCTION_OF(file, TIFFFindCODEC);
    BROMIDE_FUNCTION_OF(file, TIFFGetField);
    BROMIDE_FUNCTION_OF(file, TIFFGetFieldDefaulted);
    BROMIDE_FUNCTION_OF(file, TIFFGetStrileByteCount);
    BROMIDE_FUNCTION_OF(file, TIFFGetStrileOffset);
    BROMIDE_FUNCTION_OF(file, TIFFIsCODECConfigured);
    BROMIDE_FUNCTION_OF(file, TIFFIsTiled);
    BROMIDE_FUNCTION_OF(file, TIFFNumberOfStrips);
    BROMIDE_FUNCTION_OF(file, TIFFNumberOfTiles);
    BROMIDE_FUNCTION_OF(file, TIFFOpenOptionsAlloc);
    BROMIDE_FUNCTION_OF(file, TIFFOpenOptionsFree);
    BROMIDE_FUNCTION_OF(file, TIFFOpenOptionsSetErrorHandlerExtR);
    BROMIDE_FUNCTION_OF(file, TIFFOpenOptionsSetWarningHandlerExtR);
    BROMIDE_FUNCTION_OF(file, TIFFRGBAImageBegin);
    BROMIDE_FUNCTION_OF(file, TIFFRGBAImageEnd);
    BROMIDE_FUNCTION_OF(file, TIFFRGBAImageGet);
    BROMIDE_FUNCTION_OF(file, TIFFReadEncodedStrip);
    BROMIDE_FUNCTION_OF(file, TIFFReadEncodedTile);
    BROMIDE_FUNCTION_OF(file, TIFFReadFromUserBuffer);
    BROMIDE_FUNCTION_OF(file, TIFFReadScanline);
    BROMIDE_FUNCTION_OF(file, TIFFScanlineSize64);
    BROMIDE_FUNCTION_OF(file, TIFFSetField);
    BROMIDE_FUNCTION_OF(file, TIFFSetSubDirectory);
    BROMIDE_FUNCTION_OF(file, TIFFWriteEncodedStrip);
};

const Library& library();

/// One of libtiff's open files. It has a position and a codec's state, so each thread needs its own.
class Handle {
public:
    /// Reads the picture whose directory starts at that offset.
    Handle(ByteSource& source, uint64_t directory);

    /// Writes to memory, in that byte order.
    explicit Handle(bool big_endian);

    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;

    TIFF* get() const { return tiff_.get(); }

    /// T must be the type that libtiff has for this tag. A tag that is absent gives TIFF's default, or 0.
    template <class T>
    T field(uint32_t tag) const {
        T value{};
        library().TIFFGetFieldDefaulted(get(), tag, &value);
        return value;
    }

    template <class... Values>
    void set(uint32_t tag, Values... values) {
        check(library().TIFFSetField(get(), tag, values...) != 0);
    }

    /// Throws with libtiff's reason if a call has failed. For a damaged JPEG, libtiff only warns.
    void check(bool succeeded);

    /// Takes what has been written from that offset on.
    Bytes written_from(uint64_t offset) const { return {written_.data() + offset, &written_.back() + 1}; }

private:
    void open(const char* mode);

    ByteSource* source_ = nullptr;  ///< Null when writing.
    Bytes written_;
    uint64_t position_ = 0;
    std::string failure_;
    bool has_damaged_jpeg_ = false;
    std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, library().TIFFCleanup};
};

}  // namespace bromide::io::tiff
