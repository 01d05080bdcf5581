#pragma once

#include <cstddef>

namespace bromide::detail {

/// Zeroed memory straight from the system, in huge pages where it has them. Null if there is no room.
void* map_pages(std::size_t bytes);
void unmap_pages(void* memory, std::size_t bytes) noexcept;

}  // namespace bromide::detail
