// grade PHOTO REFERENCE OUTPUT CUBE

#include <bromide/bromide.h>
#include <bromide/cube.h>
#include <bromide/io.h>

#include <iostream>

using namespace bromide;

int main(int argc, char** argv) {
    if (argc != 5) {
        std::cerr << "usage: grade PHOTO REFERENCE OUTPUT CUBE\n";
        return 2;
    }
    try {
        const Image<uint8_t> photo = load<uint8_t>(argv[1]), reference = load<uint8_t>(argv[2]);

        Colours present = measure(photo, Method::distribution);
        Colours wanted = measure(reference, Method::distribution);
        Look look = fit(present, wanted);
        look.strength = 0.8F;
        save(apply_look(photo, look), argv[3]);
        save_cube(look, argv[4]);
    } catch (const Error& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}
