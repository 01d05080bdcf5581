#pragma once

#include <bromide/io.h>

#include <string>

#include "atomic_file.h"
#include "input_file.h"

// Readers and writers work on host pixels. Their errors and warnings leave out the file's name.

namespace bromide::io {

Photo read_jpeg(InputFile& file, const LoadOptions& options);
Photo read_png(InputFile& file, const LoadOptions& options);

/// Takes 1 or 3 channels.
void write_jpeg(AtomicFile& file, View<const uint8_t> pixels, const Metadata& metadata,
                const SaveOptions& options);

void write_png(AtomicFile& file, const detail::RawView& pixels, const Metadata& metadata, Warnings& warnings);

inline constexpr const char* unknown_format = "not a PNG or JPEG file";

inline void check_pixel_limit(uint64_t width, uint64_t height, const LoadOptions& options) {
    if (width * height > options.max_pixels) {
        throw Error(ErrorCode::too_large, std::to_string(width) + " x " + std::to_string(height) +
                                              " pixels is over the limit of " +
                                              std::to_string(options.max_pixels));
    }
}

}  // namespace bromide::io
