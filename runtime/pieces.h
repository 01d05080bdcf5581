#pragma once

#include <bromide/detail/raw_view.h>

#include <functional>
#include <vector>

namespace bromide::detail {

using Views = std::vector<RawView>;

/// For ops in which a pixel's position does not matter. Visits matching pieces of views that have one width
/// and height, chosen to suit the pipelines: thin gapless images are refolded into long rows, and huge ones
/// are cut into bands. Empty views have no pieces.
void for_each_piece(const Views& views, const std::function<void(const Views&)>& visit);

/// The same memory as one channel of `element_size`-byte elements.
RawView as_elements(const RawView& view, std::size_t element_size);

}  // namespace bromide::detail
