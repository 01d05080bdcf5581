// to_srgb INPUT OUTPUT: converts a photo to sRGB and to the output's format, and keeps its metadata.
// With no arguments it lists the formats.

#include <bromide/io.h>

#include <iostream>

using namespace bromide;

namespace {

void print(const Warnings& warnings) {
    for (const std::string& warning : warnings) {
        std::cerr << warning << '\n';
    }
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc == 1) {
        for (const FileFormat format : file_formats()) {
            std::cout << format_name(format) << (can_write(format) ? ": read and written\n" : ": read\n");
        }
        return 0;
    }
    if (argc != 3) {
        std::cerr << "usage: to_srgb [INPUT OUTPUT]\n";
        return 2;
    }
    Photo photo = load_photo(argv[1]);
    print(photo.warnings);
    print(convert_colour_space(photo, colour_space_named("srgb")));
    print(save(photo, argv[2]));
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
