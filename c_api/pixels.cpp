#include <bromide/convert.h>

#include "arguments.h"
#include "descriptions.h"
#include "devices.h"
#include "status.h"

using namespace bromide;
using namespace bromide::c_api;

struct bromide_buffer {
    bromide_device device;
    detail::Storage storage;
};

namespace {

/// For a description that is to be changed in place, and so must have every field that says where pixels are.
Description describe_for_changing(const bromide_pixels* pixels) {
    const Description described = describe(pixels, "pixels");
    if (pixels->struct_size <= offsetof(bromide_pixels, offset)) {
        fail(ErrorCode::invalid_argument, "pixels", "struct_size is ", pixels->struct_size,
             ", which has no room for the strides and the offset");
    }
    return described;
}

}  // namespace

bromide_status bromide_pixels_crop(bromide_pixels* pixels, const bromide_box* box) {
    return guarded([&] {
        const auto [given, format, strides, device] = describe_for_changing(pixels);
        const detail::RawPixels whole{device,      given.data,   static_cast<std::ptrdiff_t>(given.offset),
                                      given.width, given.height, format,
                                      strides};
        write_struct(placed_at(given, whole.region(box_of(required(box, "box")))), pixels, "pixels");
    });
}

bromide_status bromide_convert(const bromide_pixels* from, const bromide_pixels* to) {
    return guarded([&] {
        const PixelFormat given = describe(from, "from").format, wanted = describe(to, "to").format;
        if (given == wanted && !detail::facts_of(given.type).in_pixels) {
            detail::copy(input_samples(from, "from").view, output_samples(to, "to").view);
        } else {
            convert(input(from, "from"), output(to, "to"));
        }
    });
}

bromide_status bromide_buffer_new(bromide_pixels* pixels, bromide_buffer** buffer) {
    return guarded([&] {
        auto& made = cleared(buffer, "buffer");
        const auto [given, format, strides, device] = describe_for_changing(pixels);
        const int channels = format.channel_count();
        const auto size = static_cast<std::ptrdiff_t>(sample_bytes(format.type));
        detail::Storage storage(given.width, given.height, channels, size, device);
        storage.zero();
        const detail::RawView view = storage.view();
        made = new bromide_buffer{or_host(given.device), std::move(storage)};
        const detail::RawPixels place{
            device,      view.memory, static_cast<std::ptrdiff_t>(view.offset),       view.width,
            view.height, format,      {view.row_stride * size, channels * size, size}};
        write_struct(placed_at(given, place), pixels, "pixels");
    });
}

void bromide_buffer_free(bromide_buffer* buffer) {
    delete buffer;
}
