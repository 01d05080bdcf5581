#include <malloc.h>
#include <windows.h>

#include "system/pages.h"

namespace bromide::detail {

// Large pages need a privilege that users do not have.
void* map_pages(std::size_t bytes) {
    return VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void unmap_pages(void* memory, std::size_t /*bytes*/) noexcept {
    VirtualFree(memory, 0, MEM_RELEASE);
}

void* allocate_aligned(std::size_t alignment, std::size_t bytes) {
    return _aligned_malloc(bytes, alignment);
}

void free_aligned(void* memory) noexcept {
    _aligned_free(memory);
}

}  // namespace bromide::detail
