#pragma once

#include <bromide/error.h>
#include <bromide/image.h>
#include <bromide/photo.h>
#include <bromide/pixels.h>
#include <bromide/sample_type.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <vector>

// Picture files: the CMake target bromide::io. Threads may load and save at the same time.

namespace bromide {

enum class FileFormat { png, jpeg, tiff, webp, heic, avif };

/// Every format that this build can read. All but PNG and JPEG are optional, and a file in one that the build
/// lacks is an `unavailable` Error.
std::vector<FileFormat> file_formats();

/// False for HEIC and AVIF, which are only read, and for a format that this build lacks.
bool can_write(FileFormat format);

/// For messages, such as "PNG".
const char* format_name(FileFormat format);

/// In lower case and with their dots. The usual one comes first.
std::vector<std::string> format_extensions(FileFormat format);

/// The extensions of all the formats that `save` writes.
std::vector<std::string> output_extensions();

/// The format that `save` writes there, which goes by the extension, in any letter case.
std::optional<FileFormat> output_format(const std::filesystem::path& path);

/// The format that a name's extension stands for, whether or not it can be written.
std::optional<FileFormat> named_format(const std::filesystem::path& path);

/// The format of a file that begins with these bytes. The first 16 are enough.
std::optional<FileFormat> format_of(const uint8_t* bytes, std::size_t size);

/// The system refused to open, read or write a file. Its `code()` is `file_access`.
class FileError : public Error {
public:
    FileError(const std::string& message, std::error_code cause, bool affects_folder = false)
        : Error(ErrorCode::file_access, message), cause_(cause), affects_folder_(affects_folder) {}

    /// Compare it with a std::errc.
    std::error_code cause() const noexcept { return cause_; }

    /// Whether every later save to that folder will fail too: the disk or the quota is full, or the folder or
    /// the file system is read-only. One write-protected file has the `cause()` of a read-only folder, but
    /// not this.
    bool affects_folder() const noexcept { return affects_folder_; }

private:
    std::error_code cause_;
    bool affects_folder_;
};

/// Any bytes, such as a file's name, as one line that cannot steer a terminal: control characters become
/// "\x1b", and UTF-8 letters stay. Errors and warnings are written so already.
std::string plain_text(std::string_view bytes);

struct LoadOptions {
    uint64_t max_pixels = 1'000'000'000;  ///< A header that claims more is refused before allocating.
    int threads = 0;                      ///< As in SaveOptions.

    /// Leaves out the colour profile and PNG's colour chunks, so that samples are taken as stored and count
    /// as sRGB. This suits files whose tags are wrong. CMYK still goes through its profile.
    bool ignore_colour_tags = false;
};

struct SaveOptions {
    int quality = 95;  ///< For JPEG and lossy WebP, 1 to 100.
    int threads = 0;   ///< The most to use, with the caller's; 0 means host_threads(). No byte depends on it.

    /// Writes a TIFF that was JPEG-compressed in the same way, at `quality`. Otherwise it gets Deflate, and
    /// loses nothing more.
    bool keep_jpeg_in_tiff = false;
};

/// Reads a picture, whatever its name, to the host. Palettes and depths under 8 bits are expanded, and
/// CMYK becomes sRGB. Of a TIFF it gives the first page, in 8 or 16 bits; <bromide/pages.h> reads the rest.
Photo load_photo(const std::filesystem::path& path, const LoadOptions& options = {});

/// The same for a file's bytes in memory. Errors and warnings call it `name`.
Photo decode_photo(const uint8_t* bytes, std::size_t size, const std::string& name,
                   const LoadOptions& options = {});

namespace detail {
template <class T>
Image<T> load(const std::filesystem::path& path, const LoadOptions& options);
}  // namespace detail

/// The pixels alone: upright, with the file's 1 to 4 channels, scaled to T's range (0..1 for float).
template <class T>
Image<T> load(const std::filesystem::path& path, const LoadOptions& options = {}) {
    static_assert(detail::is_one_of<T, uint8_t, uint16_t, float>, "files load as uint8_t, uint16_t or float");
    return detail::load<T>(path, options);
}

/// Writes pixels from any device, with their metadata, and reports what the format could not hold.
/// The file appears whole or not at all: after a failure or a power cut, an earlier one of that name is
/// intact.
Warnings save(const Photo& photo, const std::filesystem::path& path, const SaveOptions& options = {});

/// The same for grey or colour pixels in any layout. The file gets straight alpha and sRGB-encoded samples,
/// and `metadata` describes those. Samples are clamped to black and white, and all but uint8 take 16 bits in
/// a PNG. A TIFF also takes bands, and keeps the sample type and premultiplied alpha.
Warnings save(ConstPixelView pixels, const Metadata& metadata, const std::filesystem::path& path,
              const SaveOptions& options = {});

/// The same with no metadata, for an Image or a View of 1 to 4 channels, a PixelView or a PixelBuffer.
template <class In, class = std::enable_if_t<std::is_convertible_v<const In&, ConstPixelView>>>
Warnings save(const In& pixels, const std::filesystem::path& path, const SaveOptions& options = {}) {
    return save(pixels, Metadata(), path, options);
}

/// These replace `out` by the bytes that `save` would write; after a failure it is unchanged. Errors and
/// warnings call the file `name`.
Warnings encode_photo(const Photo& photo, FileFormat format, Bytes& out, const std::string& name,
                      const SaveOptions& options = {});
Warnings encode_photo(ConstPixelView pixels, const Metadata& metadata, FileFormat format, Bytes& out,
                      const std::string& name, const SaveOptions& options = {});

}  // namespace bromide
