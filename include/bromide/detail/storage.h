#pragma once

#include <bromide/detail/raw_view.h>

namespace bromide::detail {

/// Owns the memory behind an Image.
class Storage {
public:
    explicit Storage(std::size_t element_size) { view_.element_size = element_size; }
    Storage(int width, int height, int channels, std::size_t element_size, const Device& device);
    Storage(Storage&& other) noexcept;
    Storage& operator=(Storage&& other) noexcept;
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;
    ~Storage();

    const RawView& view() const { return view_; }
    void zero();

private:
    RawView view_;
};

void copy(const RawView& from, const RawView& to);

}  // namespace bromide::detail
