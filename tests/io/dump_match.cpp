// For skimage_agreement.py: writes two photos' samples, and the matching curves' unrounded result at each
// level.

#include <bromide/bromide.h>
#include <bromide/io.h>

#include <fstream>
#include <iostream>

namespace {

using namespace bromide;

template <class T>
Histogram dump(const Image<T>& image, const std::filesystem::path& path) {
    std::ofstream(path, std::ios::binary)
        .write(reinterpret_cast<const char*>(image.data()), image.view().raw().span_bytes());
    std::cout << image.width() << ' ' << image.height() << ' ' << image.channels() << ' '
              << to_string(detail::sample_type<T>()) << '\n';
    return histogram(image);
}

Histogram dump(const char* photo, const std::filesystem::path& path) {
    return std::visit([&](const auto& image) { return dump(image, path); }, load_photo(photo).pixels);
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 4) {
        std::cerr << "usage: dump_match SOURCE REFERENCE FOLDER\n";
        return 2;
    }
    const std::filesystem::path folder = argv[3];
    const Histogram source = dump(argv[1], folder / "source");
    const Histogram reference = dump(argv[2], folder / "reference");
    std::ofstream results(folder / "curves", std::ios::binary);
    for (const TransferFunction& curve : match(source, reference)) {
        for (int level = 0; level < source.bins(); ++level) {
            const double result = curve(level);
            results.write(reinterpret_cast<const char*>(&result), sizeof result);
        }
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
