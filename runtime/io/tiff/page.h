#pragma once

#include "stacks.h"
#include "tiff/storage.h"

namespace bromide::io::tiff {

/// Where the directories of one page start.
struct PageDirectories {
    uint64_t picture = 0;
    uint64_t mask = 0;  ///< 0 if it has none.
    std::vector<uint64_t> overviews{};
};

/// The page keeps the source alive.
PageInFile open_page(const std::shared_ptr<ByteSource>& source, const PageDirectories& directories,
                     const LoadOptions& options);

}  // namespace bromide::io::tiff
