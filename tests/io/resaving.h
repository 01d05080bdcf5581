#pragma once

#include <functional>

#include "foreign_inputs.h"

namespace bromide::test {

inline Photo decoded(const Bytes& file, const LoadOptions& options = {}) {
    return decode_photo(file.data(), file.size(), "input", options);
}

inline std::vector<FileFormat> writable_formats() {
    std::vector<FileFormat> formats = file_formats();
    formats.erase(std::remove_if(formats.begin(), formats.end(), std::not_fn(can_write)), formats.end());
    return formats;
}

inline Photo photo_with(const Metadata& metadata, int channels = 3) {
    return {smooth_image(8, 4, channels), metadata, {}};
}

/// For tests of what outlasts a save.
struct Resaving : ScratchFolder {
    Warnings warnings;  ///< From the last save.

    Photo load_bytes(const Bytes& bytes) const {
        write_file(file("input"), bytes);
        return load_photo(file("input"));
    }

    Photo resave(const Photo& photo, const std::string& name) {
        warnings = save(photo, file(name));
        return load_photo(file(name));
    }
};

}  // namespace bromide::test
