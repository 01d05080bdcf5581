#pragma once

#include "check.h"

// The checks that CUDA and OpenCL share.

enum { BLOCK_BYTES = 1 << 18 };

/// A block of a GPU's memory that the test owns, and a device on the test's own stream or queue.
typedef struct Block {
    const bromide_device* device;
    void* memory;

    // Both move the whole block through that stream or queue, and do not ask Bromide to wait.
    void (*upload)(const void* bytes);
    void (*download)(void* bytes);
} Block;

/// It launches no kernel.
void test_copies(const Block* block);

void test_kernels(const Block* block);
