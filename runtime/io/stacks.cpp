#include "stacks.h"

#include "converted_rows.h"

namespace bromide::io {
namespace {

template <class T>
Image<T> read_as(const PageInFile& page, int threads) {
    Image<T> image(page.width, page.height, page.format.channel_count(), Device(), uninitialized);
    if (PixelView(image).format() == page.format) {
        page.read_rows(0, image);
    } else {
        convert_on_threads(page.read_all(), image, threads);
    }
    return image;
}

}  // namespace

PixelBuffer PageInFile::read_all() const {
    PixelBuffer pixels(width, height, format);
    read_rows(0, pixels);
    return pixels;
}

void require_grey_or_rgb(const PixelFormat& format) {
    if (format.channels == Channels::bands) {
        throw Error(ErrorCode::file_format, "it has " + std::to_string(format.bands) +
                                                " bands, and only grey or RGB can be taken for a photo");
    }
}

Photo first_page_as_photo(const StackInFile& stack, int threads) {
    PageInFile page = stack.open_page(0);
    require_grey_or_rgb(page.format);
    const SampleType type = page.format.type;
    Photo photo{{}, std::move(page.metadata), std::move(page.warnings)};
    if (type == SampleType::uint8) {
        photo.pixels = read_as<uint8_t>(page, threads);
    } else {
        photo.pixels = read_as<uint16_t>(page, threads);
    }
    if (type != SampleType::uint8 && type != SampleType::uint16) {
        photo.metadata.nodata.reset();
        photo.warnings.push_back(std::string("its ") + to_string(type) +
                                 " samples were clamped to black and white, and made 16-bit");
    }
    if (stack.size > 1) {
        photo.warnings.push_back("only the first of its " + std::to_string(stack.size) + " pages was read");
    }
    return photo;
}

}  // namespace bromide::io
