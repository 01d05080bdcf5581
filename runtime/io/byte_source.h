#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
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

    /// Throws if reading stopped for another reason than the end of the file.
    void check() const;

    /// Throws the reason why `read` gave less than was asked for.
    [[noreturn]] void refuse_as_incomplete() const;

protected:
    int error_number_ = 0;

private:
    /// Gives fewer bytes than `count` only at the end, or after setting `error_number_`.
    virtual std::size_t fetch(void* bytes, std::size_t count) noexcept = 0;

    std::string peeked_;
    std::size_t peeked_and_read_ = 0;
};

class FileSource final : public ByteSource {
public:
    explicit FileSource(const std::filesystem::path& path);

private:
    std::size_t fetch(void* bytes, std::size_t count) noexcept override;

    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Borrows the bytes.
class MemorySource final : public ByteSource {
public:
    MemorySource(const uint8_t* bytes, std::size_t size);

private:
    std::size_t fetch(void* bytes, std::size_t count) noexcept override;

    std::string_view unread_;
};

/// Throws if there is nothing to read.
void refuse_if_empty(ByteSource& source);

}  // namespace bromide::io
