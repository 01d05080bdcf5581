#pragma once

#include <cstddef>

namespace bromide::detail {

/// Zeroed memory straight from the system, in huge pages where it has them. Null if there is no room.
void* map_pages(std::size_t bytes);
void unmap_pages(void* memory, std::size_t bytes) noexcept;

/// Memory from the heap, or null. `bytes` is a multiple of `alignment`.
void* allocate_aligned(std::size_t alignment, std::size_t bytes);
void free_aligned(void* memory) noexcept;

}  // namespace bromide::detail
