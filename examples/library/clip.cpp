// clip INPUT CUBE OUTPUT: applies the look in a .cube file to every frame of a video clip.

#include <bromide/apply.h>
#include <bromide/clips.h>
#include <bromide/cube.h>

#include <iostream>

using namespace bromide;

int main(int argc, char** argv) try {
    if (argc != 4) {
        std::cerr << "usage: clip INPUT CUBE OUTPUT\n";
        return 2;
    }
    const PreparedLook look(load_cube(argv[2]));
    ClipReader reader(argv[1]);
    ClipWriter writer(reader, argv[3]);
    while (std::optional<Page> frame = reader.next()) {
        PixelBuffer& pixels = frame->pixels();
        apply_look(pixels, look, pixels);
        writer.write(pixels);
    }
    const Warnings warnings = writer.commit();

    for (const Warnings& list : {reader.warnings(), warnings}) {
        for (const std::string& warning : list) {
            std::cerr << warning << '\n';
        }
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
