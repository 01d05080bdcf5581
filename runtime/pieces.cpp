#include "pieces.h"

#include <algorithm>

#include "pipeline_call.h"

namespace bromide::detail {

namespace {

constexpr int folded_width = 4096;

/// `height` gapless rows of `width` pixels, from pixel number `first` on.
Views fold(Views views, std::size_t first, int width, int height) {
    for (RawView& view : views) {
        view.offset += first * view.channels * view.element_size;
        view.width = width;
        view.height = height;
        view.row_stride = view.row_samples();
    }
    return views;
}

void visit_bands(const Views& views, const std::function<void(const Views&)>& visit) {
    const int width = views[0].width, height = views[0].height;
    std::size_t rows = height;
    for (const RawView& view : views) {
        rows = std::min(rows, std::max<std::size_t>(1, max_span(view.device.backend()) / view.row_stride));
    }
    for (std::size_t y = 0; y < static_cast<std::size_t>(height); y += rows) {
        Views band = views;
        for (RawView& view : band) {
            view = view.region({0, static_cast<int>(y), width, static_cast<int>(std::min(rows, height - y))});
        }
        visit(band);
    }
}

}  // namespace

void for_each_piece(const Views& views, const std::function<void(const Views&)>& visit) {
    const RawView& first = views.at(0);
    if (first.empty()) {
        return;
    }
    const std::size_t pixels = static_cast<std::size_t>(first.width) * first.height;
    const bool thin = first.width < 512 || first.height < 64;
    const bool gapless = std::all_of(views.begin(), views.end(), std::mem_fn(&RawView::dense));
    if (!thin || !gapless || pixels < 16 * folded_width) {
        visit_bands(views, visit);
        return;
    }
    const int rest = static_cast<int>(pixels % folded_width);
    visit_bands(fold(views, 0, folded_width, static_cast<int>(pixels / folded_width)), visit);
    if (rest > 0) {
        visit(fold(views, pixels - rest, rest, 1));
    }
}

bool is_aligned(const RawView& view, std::size_t bytes) {
    // A GPU's blocks are aligned, and a cl_mem is not an address.
    const bool on_host = view.device.backend() == Backend::host;
    const std::uintptr_t start = (on_host ? reinterpret_cast<std::uintptr_t>(view.memory) : 0) + view.offset;
    return start % bytes == 0 && view.stride_bytes() % bytes == 0;
}

RawView in_parts(const RawView& view, std::size_t bytes) {
    RawView parts = view;
    parts.channels = static_cast<int>(view.channels * view.element_size / bytes);
    parts.row_stride = view.stride_bytes() / bytes;
    parts.element_size = bytes;
    return parts;
}

}  // namespace bromide::detail
