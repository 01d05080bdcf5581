#pragma once

#include "transfer/options.h"

namespace bromide::app {

/// One source, and where its result goes.
struct SourceFile {
    std::string source;
    std::string output;  ///< Empty if there is nothing to write, or it is there already and to be skipped.

    /// It was found in a folder, and is no PNG or JPEG. If its result's name is taken, it is skipped.
    bool gives_way = false;
};

/// Whether the output is a folder, and not one file.
bool is_batch(const TransferOptions& options);

/// The sources in natural order, with folders opened. Throws if any file that the command would write is an
/// input, or would be written twice.
std::vector<SourceFile> list_source_files(const TransferOptions& options);

}  // namespace bromide::app
