#pragma once

#include <bromide/image.h>
#include <bromide/photo.h>
#include <bromide/sample_type.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// PNG and JPEG files: the CMake target bromide::io. Threads may load and save at the same time.

namespace bromide {

enum class FileFormat { png, jpeg };

/// The format that `save` writes there: .png, or .jpg, .jpeg, .jpe or .jfif, in any letter case.
std::optional<FileFormat> output_format(const std::filesystem::path& path);

/// Any bytes, such as a file's name, as one line that cannot steer a terminal: control characters become
/// "\x1b", and UTF-8 letters stay. Errors and warnings are written so already.
std::string plain_text(std::string_view bytes);

struct LoadOptions {
    uint64_t max_pixels = 1'000'000'000;  ///< A header that claims more is refused before allocating.
    int threads = 0;                      ///< As in SaveOptions.
};

struct SaveOptions {
    int quality = 95;  ///< For JPEG, 1 to 100.
    int threads = 0;   ///< The most to use, with the caller's; 0 means host_threads(). No byte depends on it.
};

/// Reads a PNG or JPEG, whatever its name, to the host. Palettes and depths under 8 bits are expanded, and
/// CMYK becomes sRGB.
Photo load_photo(const std::filesystem::path& path, const LoadOptions& options = {});

namespace detail {
template <class T>
Image<T> load(const std::filesystem::path& path, const LoadOptions& options);

template <class T>
Warnings save(View<const T> pixels, const Metadata& metadata, const std::filesystem::path& path,
              const SaveOptions& options);
}  // namespace detail

/// The pixels alone: upright, with the file's 1 to 4 channels, scaled to T's range (0..1 for float).
template <class T>
Image<T> load(const std::filesystem::path& path, const LoadOptions& options = {}) {
    static_assert(detail::is_one_of<T, uint8_t, uint16_t, float>, "files load as uint8_t, uint16_t or float");
    return detail::load<T>(path, options);
}

/// Writes pixels from any device, with their metadata, and reports what the format could not hold.
/// The file appears whole or not at all: after a failure, an earlier one of that name is intact.
Warnings save(const Photo& photo, const std::filesystem::path& path, const SaveOptions& options = {});

/// The same for an Image or View of 1 to 4 channels. Floats are clamped to 0..1, and take 16 bits in a PNG.
template <class In, class T = ElementOf<In>>
Warnings save(const In& image, const std::filesystem::path& path, const SaveOptions& options = {}) {
    static_assert(detail::is_one_of<T, uint8_t, uint16_t, float>, "only uint8_t, uint16_t or float is saved");
    return detail::save<T>(image.view(), Metadata(), path, options);
}

}  // namespace bromide
