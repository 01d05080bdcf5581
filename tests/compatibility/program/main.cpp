#include <iostream>

#include "checks.h"

int main(int argc, char** argv) {
    if (argc < 3) {
        std::cerr << "usage: released_program RELEASED_FOLDER SCRATCH_FOLDER [--record]\n";
        return 2;
    }
    try {
        const std::filesystem::path folder = argv[1], scratch = argv[2];
        std::filesystem::create_directories(scratch);
        released::start(folder / "library_results.txt", argc > 3 && std::string(argv[3]) == "--record");
        released::check_images();
        released::check_primitives();
        released::check_filters();
        released::check_looks();
        released::check_devices();
        released::check_files(folder, scratch);
        return released::finish();
    } catch (const std::exception& error) {
        std::cerr << "FAILED: " << error.what() << '\n';
        return 1;
    }
}
