// For png_writing.py. Encodes a picture's pixels as a PNG in memory, prints the seconds that took, and saves
// the file.

#include <bromide/io.h>

#include <chrono>
#include <fstream>
#include <iostream>

int main(int count, char** words) try {
    if (count != 3) {
        std::cerr << "usage: time_png PICTURE OUT.png\n";
        return 2;
    }
    bromide::Photo photo = bromide::load_photo(words[1]);
    photo.metadata = {};
    bromide::Bytes file;
    const auto start = std::chrono::steady_clock::now();
    bromide::encode_photo(photo, bromide::FileFormat::png, file, words[2]);
    std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << '\n';

    std::ofstream out;
    out.exceptions(std::ios::failbit | std::ios::badbit);
    out.open(words[2], std::ios::binary);
    out.write(reinterpret_cast<const char*>(file.data()), static_cast<std::streamsize>(file.size()));
    out.close();
    return 0;
} catch (const std::exception& error) {
    std::cerr << "time_png: " << error.what() << '\n';
    return 1;
}
