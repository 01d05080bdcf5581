#include "streamed_rows.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "file_errors.h"

namespace bromide::io {

ConstPixelView StreamedRows::read(const Box& box) {
    if (box.y < 0 || box.height < 1 || box.height > page_.height - box.y) {
        throw Error(ErrorCode::invalid_argument,
                    plain_text(name_.u8string()) + ": the box is not inside the page");
    }
    if (box.y < top_ || box.y + box.height > bottom_) {
        const int64_t step = page_.row_step;
        const auto bottom =
            static_cast<int>(std::min<int64_t>((box.y + box.height + step - 1) / step * step, page_.height));
        const bool goes_on = box.y >= top_ && box.y < bottom_;
        naming_file(name_, [&] { move_to(goes_on ? box.y : box.y - box.y % page_.row_step, bottom); });
    }
    return rows_.region({box.x, box.y - top_, box.width, box.height});
}

void StreamedRows::move_to(int top, int bottom) {
    const int kept = top >= top_ ? std::max(bottom_ - top, 0) : 0;
    const int first_kept = top - top_;
    top_ = bottom_ = 0;  // In case reading fails.
    const void* old_rows = kept > 0 ? rows_.view().address(0, first_kept) : nullptr;
    PixelBuffer smaller;
    if (rows_.height() < bottom - top) {
        smaller = std::exchange(rows_, PixelBuffer(page_.width, bottom - top, page_.format));
    }
    if (kept > 0) {
        std::memmove(rows_.view().address(0, 0), old_rows, rows_.view().strides().row * kept);
    }
    smaller = {};
    page_.read_rows(top + kept, rows_.region({0, kept, page_.width, bottom - top - kept}));
    top_ = top;
    bottom_ = bottom;
}

PixelBuffer StreamedRows::read_all() {
    rows_ = {};
    top_ = bottom_ = 0;
    return naming_file(name_, [&] { return page_.read_all(); });
}

}  // namespace bromide::io
