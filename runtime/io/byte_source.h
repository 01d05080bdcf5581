#pragma once

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace bromide::io {

/// The bytes of a file, wherever they are. They are read once, from start to end, so that a pipe serves too.
class ByteSource {
public:
    ByteSource() = default;
    ByteSource(const ByteSource&) = delete;
    ByteSource& operator=(const ByteSource&) = delete;
    virtual ~ByteSource() = default;

    /// Returns the count of bytes read. It cannot throw, because C libraries call it.
    std::size_t read(void* bytes, std::size_t count) noexcept;

    /// The next `count` bytes, or as many as are left, which `read` will still give. Memory is taken only for
    /// bytes that are there. The view lasts until the next call.
    std::string_view peek(std::size_t count);

    /// For a format whose parts point at each other. Call it before anything has been read, and then use
    /// only the three functions below, from any thread. A pipe is read to its end, into memory.
    virtual void allow_random_access();

    virtual uint64_t size() const { return peeked_.size(); }
    bool holds(uint64_t offset, uint64_t count) const { return offset <= size() && count <= size() - offset; }

    /// Returns the count of bytes read.
    virtual std::size_t read_at(uint64_t offset, void* bytes, std::size_t count) noexcept;

    /// Throws if reading stopped for another reason than the end of the file.
    void check() const;

    /// Throws the reason why `read` gave less than was asked for.
    [[noreturn]] void refuse_as_incomplete() const;

protected:
    std::atomic<int> error_number_ = 0;

private:
    /// Gives fewer bytes than `count` only at the end, or after setting `error_number_`.
    virtual std::size_t fetch(void* bytes, std::size_t count) noexcept = 0;

    std::string peeked_;
    std::size_t peeked_and_read_ = 0;
};

class FileSource final : public ByteSource {
public:
    explicit FileSource(const std::filesystem::path& path);

    void allow_random_access() override;
    uint64_t size() const override { return size_ ? *size_ : ByteSource::size(); }
    std::size_t read_at(uint64_t offset, void* bytes, std::size_t count) noexcept override;

private:
    std::size_t fetch(void* bytes, std::size_t count) noexcept override;

    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    std::optional<uint64_t> size_;  ///< Set if the file can seek.
    std::mutex seeking_;
};

/// Borrows the bytes.
class MemorySource final : public ByteSource {
public:
    MemorySource(const uint8_t* bytes, std::size_t size);

    void allow_random_access() override {}
    uint64_t size() const override { return all_.size(); }
    std::size_t read_at(uint64_t offset, void* bytes, std::size_t count) noexcept override;

private:
    std::size_t fetch(void* bytes, std::size_t count) noexcept override;

    std::string_view all_;
    std::string_view unread_;
};

/// Throws if there is nothing to read.
void refuse_if_empty(ByteSource& source);

}  // namespace bromide::io
