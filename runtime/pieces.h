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

/// Whether every row starts at a multiple of `bytes`.
bool is_aligned(const RawView& view, std::size_t bytes);

/// The same pixels, each seen as channels of `bytes` bytes.
RawView in_parts(const RawView& view, std::size_t bytes);

}  // namespace bromide::detail
