#pragma once

#include <bromide/detail/raw_view.h>

namespace bromide::detail {

/// How many samples a view starts past one of a GPU's 32-byte memory sectors. Tiled pipelines move their
/// tiles left by this, for speed alone: see ImageOutput::write_skewed.
inline int sector_skew(const RawView& view) {
    return static_cast<int>(view.offset % 32 / view.element_size);
}

}  // namespace bromide::detail
