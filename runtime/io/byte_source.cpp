#include "byte_source.h"

#include <algorithm>

#include "file_errors.h"

namespace bromide::io {
namespace {

std::size_t copy_from(std::string_view all, uint64_t offset, void* bytes, std::size_t count) noexcept {
    return offset < all.size() ? all.copy(static_cast<char*>(bytes), count, offset) : 0;
}

}  // namespace

std::size_t ByteSource::read(void* bytes, std::size_t count) noexcept {
    char* const start = static_cast<char*>(bytes);
    const std::size_t at_hand = peeked_.copy(start, count, peeked_and_read_);
    peeked_and_read_ += at_hand;
    return at_hand == count ? count : at_hand + fetch(start + at_hand, count - at_hand);
}

std::string_view ByteSource::peek(std::size_t count) {
    constexpr std::size_t step = std::size_t{64} << 10;
    peeked_.erase(0, peeked_and_read_);
    peeked_and_read_ = 0;
    while (peeked_.size() < count) {
        const std::size_t start = peeked_.size();
        const std::size_t wanted = std::min(step, count - start);
        peeked_.resize(start + wanted);
        peeked_.resize(start + fetch(&peeked_[start], wanted));
        if (peeked_.size() < start + wanted) {
            break;
        }
    }
    return std::string_view(peeked_).substr(0, count);
}

void ByteSource::allow_random_access() {
    peek(SIZE_MAX);
    check();
}

std::size_t ByteSource::read_at(uint64_t offset, void* bytes, std::size_t count) noexcept {
    return copy_from(peeked_, offset, bytes, count);
}

void ByteSource::check() const {
    if (error_number_ != 0) {
        throw access_error("read", error_number_);
    }
}

void ByteSource::refuse_as_incomplete() const {
    check();
    throw Error(ErrorCode::file_format, "the file is truncated");
}

FileSource::FileSource(const std::filesystem::path& path) : file_(open_to_read(path), std::fclose) {
    if (!file_) {
        throw access_error("open");
    }
}

std::size_t FileSource::fetch(void* bytes, std::size_t count) noexcept {
    const std::size_t done = std::fread(bytes, 1, count, file_.get());
    if (done < count && std::ferror(file_.get())) {
        error_number_ = errno;
    }
    return done;
}

void FileSource::allow_random_access() {
    size_ = seek_to_end(file_.get());
    if (!size_) {
        ByteSource::allow_random_access();
    }
}

std::size_t FileSource::read_at(uint64_t offset, void* bytes, std::size_t count) noexcept {
    if (!size_) {
        return ByteSource::read_at(offset, bytes, count);
    }
    const std::lock_guard lock(seeking_);
    return offset < *size_ && seek_to(file_.get(), offset) ? fetch(bytes, count) : 0;
}

std::size_t MemorySource::read_at(uint64_t offset, void* bytes, std::size_t count) noexcept {
    return copy_from(all_, offset, bytes, count);
}

MemorySource::MemorySource(const uint8_t* bytes, std::size_t size) {
    if (bytes == nullptr && size != 0) {
        throw Error(ErrorCode::invalid_argument, "the pointer to the file's bytes is null");
    }
    unread_ = all_ = {reinterpret_cast<const char*>(bytes), size};
}

std::size_t MemorySource::fetch(void* bytes, std::size_t count) noexcept {
    const std::size_t done = unread_.copy(static_cast<char*>(bytes), count);
    unread_.remove_prefix(done);
    return done;
}

void refuse_if_empty(ByteSource& source) {
    if (source.peek(1).empty()) {
        source.check();
        throw Error(ErrorCode::file_format, "the file is empty");
    }
}

}  // namespace bromide::io
