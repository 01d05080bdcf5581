// buffer PHOTO REFERENCE OUT: grades a photo in place, in a bitmap such as a window system keeps.

#include <bromide/bromide.h>
#include <bromide/io.h>

#include <iostream>

using namespace bromide;

int main(int argc, char** argv) {
    if (argc != 4) {
        std::cerr << "usage: buffer PHOTO REFERENCE OUT\n";
        return 2;
    }
    try {
        Image<uint8_t> photo = load<uint8_t>(argv[1]);
        const Image<uint8_t> reference = load<uint8_t>(argv[2]);
        const int width = photo.width(), height = photo.height();
        const std::ptrdiff_t row_bytes = std::ptrdiff_t{4} * width;
        std::vector<uint8_t> bytes(row_bytes * height);

        const PixelFormat format{SampleType::uint8, Channels::bgr, AlphaKind::premultiplied};
        const PixelView bitmap(bytes.data() + (height - 1) * row_bytes, width, height, format,
                               Strides::interleaved(format, -row_bytes));
        convert(photo, bitmap);
        apply_look(bitmap, fit(measure(bitmap), measure(reference)), bitmap);

        convert(bitmap, photo);
        save(photo, argv[3]);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
