#pragma once

#include <bromide/error.h>

#include <cstdio>
#include <filesystem>
#include <memory>

namespace bromide::io {

/// Reads a file from start to end without seeking, so that a pipe serves too.
class InputFile {
public:
    /// Throws if the file cannot be read, or is empty.
    explicit InputFile(const std::filesystem::path& path);

    int first_byte() const { return first_byte_; }

    /// Returns the count of bytes read. It cannot throw, because C libraries call it.
    std::size_t read(void* bytes, std::size_t count) noexcept;

    bool failed() const { return error_number_ != 0; }

    /// Why `read` gave less than was asked for.
    Error shortfall() const;

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    int first_byte_ = EOF;
    int error_number_ = 0;
};

}  // namespace bromide::io
