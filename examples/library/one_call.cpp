// one_call PHOTO REFERENCE OUTPUT: gives a photo the look of another, by whichever method suits the two.

#include <bromide/grading.h>
#include <bromide/io.h>

#include <iostream>

using namespace bromide;

int main(int argc, char** argv) try {
    if (argc != 4) {
        std::cerr << "usage: one_call PHOTO REFERENCE OUTPUT\n";
        return 2;
    }
    Image<uint8_t> photo = load<uint8_t>(argv[1]);
    const Image<uint8_t> reference = load<uint8_t>(argv[2]);

    GradeOptions options;
    options.method = Method::automatic;
    options.strength = 0.8F;
    for (const std::string& warning : grade(photo, reference, photo, options)) {
        std::cerr << warning << '\n';
    }
    save(photo, argv[3]);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
