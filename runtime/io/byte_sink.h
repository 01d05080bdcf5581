#pragma once

#include <bromide/photo.h>

#include <algorithm>
#include <cstddef>

namespace bromide::io {

/// Where a writer puts a file's bytes: memory, or an AtomicFile. One thread writes at a time.
class ByteSink {
public:
    ByteSink() = default;
    ByteSink(const ByteSink&) = delete;
    ByteSink& operator=(const ByteSink&) = delete;
    virtual ~ByteSink() = default;

    /// Takes all of the bytes, or throws.
    virtual void write(const void* bytes, std::size_t count) = 0;

    /// Replaces the first bytes, as the last step, for a header that depends on what follows it.
    virtual void rewrite_start(const void* bytes, std::size_t count) = 0;
};

class MemorySink final : public ByteSink {
public:
    void write(const void* bytes, std::size_t count) override {
        const auto* first = static_cast<const uint8_t*>(bytes);
        written.insert(written.end(), first, first + count);
    }

    void rewrite_start(const void* bytes, std::size_t count) override {
        std::copy_n(static_cast<const uint8_t*>(bytes), count, written.begin());
    }

    Bytes written;
};

}  // namespace bromide::io
