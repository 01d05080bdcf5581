#pragma once

#include <bromide/look.h>
#include <bromide/photo.h>

#include <filesystem>
#include <string>
#include <string_view>

// Looks as .cube files. Part of bromide::io. Nothing here depends on the locale.

namespace bromide {

/// Reads Adobe's and Resolve's dialects. A 1-D table becomes the look's curves, and a 3-D table its grid.
Look load_cube(const std::filesystem::path& path);

/// The same for text in memory. Errors call it `name`.
Look parse_cube(std::string_view text, const std::string& name);

struct CubeOptions {
    /// Points along each axis: 2 to 256, or to 65536 for 1-D. 0 means 33, or the size of the look's grid if
    /// that is larger; and for 1-D, the count of the curves' values.
    int size = 0;
    bool one_dimensional = false;  ///< Only for a look that `is_per_channel()`.
    std::string comment{};         ///< Any bytes. They are written as lines of plain ASCII.
};

/// Writes the look over 0..1, and warns if the table misses it by more than 2 levels of 255.
/// The file appears whole or not at all.
Warnings save_cube(const Look& look, const std::filesystem::path& path, const CubeOptions& options = {});

}  // namespace bromide
