#include <bromide/detail/raw_view.h>

#include "checks.h"

namespace bromide::detail {

RawView RawView::borrow(const void* pixels, int width, int height, int channels, std::ptrdiff_t row_stride,
                        std::size_t element_size) {
    require_valid_shape("View", width, height, channels);
    const RawView view{Device(),    const_cast<void*>(pixels), 0, width, height, channels, row_stride,
                       element_size};
    if (row_stride < static_cast<std::ptrdiff_t>(view.row_samples())) {
        fail(ErrorCode::invalid_argument, "View", "a row stride of ", row_stride, " is less than a row's ",
             view.row_samples(), " elements");
    }
    if (height > 0 && static_cast<std::size_t>(row_stride) > PTRDIFF_MAX / element_size / height) {
        fail(ErrorCode::too_large, "View", height, " rows at a stride of ", row_stride,
             " cannot be addressed");
    }
    if (pixels == nullptr && !view.empty()) {
        fail(ErrorCode::invalid_argument, "View", "the pixel pointer is null");
    }
    return view;
}

RawView RawView::region(const Box& box) const {
    require_inside("region", box, width, height);
    RawView part = *this;
    part.offset += box.y * stride_bytes() + static_cast<std::size_t>(box.x) * channels * element_size;
    part.width = box.width;
    part.height = box.height;
    return part;
}

void RawView::refuse_access(int x, int y, int channel) const {
    if (device.backend() != Backend::host) {
        fail(ErrorCode::not_on_host, "element access", "the pixels are on ", device.info().id(),
             "; copy them to the host first");
    }
    fail(ErrorCode::invalid_argument, "element access", "(", x, ", ", y, ", ", channel, ") is outside ",
         describe_shape(width, height, channels));
}

}  // namespace bromide::detail
