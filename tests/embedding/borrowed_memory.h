#pragma once

#include <bromide/bromide.h>

#include "reference/noise.h"
#include "support/catch.h"
#include "support/images.h"

namespace bromide::test {

/// Where pixels of 3 channels lie in a caller's buffer, in elements.
struct Layout {
    int width;
    int height;
    int offset;
    int row_stride;

    int elements() const { return offset + (height - 1) * row_stride + 3 * width; }
};

/// Checks ops from one borrowed buffer into another against the host, the bytes between rows included.
/// `Buffer` is made from host elements, and has `view(device, layout)` and `download()`.
template <class Buffer, class T>
void check_ops_on_borrowed(const Device& device, const Layout& layout) {
    CAPTURE(sizeof(T), layout.width, layout.height, layout.offset, layout.row_stride);
    const std::vector<T> source = samples_of(reference::noise<T>(layout.elements(), 1, 1, 1));
    std::vector<T> expected = samples_of(reference::noise<T>(layout.elements(), 1, 1, 2));
    const Buffer theirs_in(source), theirs_out(expected);
    const View<const T> host_in(&source[layout.offset], layout.width, layout.height, 3, layout.row_stride);
    const View<T> host_out(&expected[layout.offset], layout.width, layout.height, 3, layout.row_stride);
    const View<T> in = theirs_in.view(device, layout), out = theirs_out.view(device, layout);

    const auto on_both = [&](const char* name, const auto& op) {
        CAPTURE(name);
        op(host_in, host_out);
        const DeviceCounters before = device.counters();
        op(in, out);
        CHECK(device.counters().downloads == before.downloads);
        CHECK((theirs_out.download() == expected));
    };
    const Box part{1, 0, layout.width - 2, layout.height};
    on_both("add", [](auto from, auto to) { add(from, from, to); });
    on_both("fill", [&](auto /*from*/, auto to) { fill(to.region(part), T{9}); });
    on_both("add in place", [](auto from, auto to) { add(to, from, to); });
    on_both("copy", [&](auto from, auto to) { copy(from.region(part), to.region(part)); });
    on_both("transpose", [](auto from, auto to) { transpose(transpose(from), to); });
    CHECK((samples_of(histogram(in).counts()) == samples_of(histogram(host_in).counts())));
}

template <class Buffer, class T>
void check_layouts(const Device& device) {
    // Padded rows; gapless rows of odd length; an odd start; one row, which ends inside a word.
    for (const Layout& layout : {Layout{64, 40, 0, 256}, Layout{101, 37, 0, 303}, Layout{99, 20, 5, 304},
                                 Layout{33, 21, 3, 101}, Layout{7, 1, 0, 21}}) {
        check_ops_on_borrowed<Buffer, T>(device, layout);
    }
}

}  // namespace bromide::test
