#pragma once

#include <bromide/mask.h>

#include <string>

#include "common/picture_files.h"

namespace bromide::app {

/// A mask as it is displayed, with the name of its file.
class MaskFile {
public:
    /// Shows the file's own warnings. Those of `mask()` are the caller's to show.
    MaskFile(const std::string& name, PictureReader& reader);

    const Mask& mask() const { return mask_; }

    /// Turns `page` upright too, and throws an UnsuitedPhoto if the two then differ in size.
    void align(Page& page) const;

private:
    std::string name_;
    Mask mask_;
};

}  // namespace bromide::app
