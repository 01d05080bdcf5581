#pragma once

#include <string>
#include <vector>

namespace bromide::app {

/// A name that ends in a slash counts, even if nothing is there yet.
bool is_folder(const std::string& name);

std::string in_lower_case(std::string text);

/// Such as "3 files in other formats, such as a.cr2".
std::string counted(const std::vector<std::string>& names, const char* what_one_is,
                    const char* what_many_are);

/// The names, with each folder replaced by the photos that are directly in it, in natural order. It warns
/// once for each folder of the pictures that it has to skip, and throws for a folder that has no photo.
std::vector<std::string> with_folders_opened(const std::vector<std::string>& names);

}  // namespace bromide::app
