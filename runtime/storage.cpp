#include <bromide/detail/storage.h>

#include <utility>

#include "checks.h"
#include "devices/driver.h"

namespace bromide::detail {

namespace {

/// On a GPU, long rows start on a cache line. Rows of small elements always start on a word, since
/// pipelines move them 8 bytes at a time.
std::size_t row_alignment(const RawView& view) {
    if (view.device.backend() == Backend::host) {
        return 1;
    }
    if (view.row_bytes() >= 2048) {
        return 128;
    }
    return view.element_size % 4 == 0 ? 1 : 8;
}

std::size_t allocated_bytes(const RawView& view) {
    return view.stride_bytes() * view.height;
}

}  // namespace

Storage::Storage(int width, int height, int channels, std::size_t element_size, const Device& device) {
    require_valid_shape("Image", width, height, channels);
    view_ = {device, nullptr, 0, width, height, channels, 0, element_size};
    view_.row_stride = view_.row_samples();
    while (view_.stride_bytes() % row_alignment(view_) != 0) {
        ++view_.row_stride;
    }
    std::ptrdiff_t bytes = 0;
    if (__builtin_mul_overflow(view_.stride_bytes(), height, &bytes)) {
        fail(ErrorCode::too_large, "Image", describe_shape(width, height, channels), " cannot be addressed");
    }
    if (!view_.empty()) {
        view_.memory = Driver::of(device).allocate(bytes);
    }
}

Storage::Storage(Storage&& other) noexcept : Storage(other.view_.element_size) {
    std::swap(view_, other.view_);
}

Storage& Storage::operator=(Storage&& other) noexcept {
    Storage taken(std::move(other));
    std::swap(view_, taken.view_);
    return *this;
}

Storage::~Storage() {
    if (view_.memory != nullptr) {
        Driver::of(view_.device).release(view_.memory, allocated_bytes(view_));
    }
}

void Storage::zero() {
    if (view_.memory != nullptr) {
        Driver::of(view_.device).zero_new(view_.memory, allocated_bytes(view_));
    }
}

}  // namespace bromide::detail
