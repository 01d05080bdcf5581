#include <sys/mman.h>

#include <cstdlib>

#include "system/pages.h"

namespace bromide::detail {

void* map_pages(std::size_t bytes) {
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {  // NOLINT(performance-no-int-to-ptr)
        return nullptr;
    }
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

void unmap_pages(void* memory, std::size_t bytes) noexcept {
    munmap(memory, bytes);
}

void* allocate_aligned(std::size_t alignment, std::size_t bytes) {
    return std::aligned_alloc(alignment, bytes);
}

void free_aligned(void* memory) noexcept {
    std::free(memory);
}

}  // namespace bromide::detail
