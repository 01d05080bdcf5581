#pragma once

#include <bromide/image.h>

namespace bromide::detail {

/// A copy of a one-channel table on `device`, without its element type, as RawCurves holds it.
template <class T>
Storage place_on(const Device& device, const Image<T>& table) {
    Storage placed(table.width(), table.height(), 1, sizeof(T), device);
    copy(table.view().raw(), placed.view());
    return placed;
}

}  // namespace bromide::detail
