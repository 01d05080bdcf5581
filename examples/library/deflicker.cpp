// deflicker FOLDER FRAME...: removes the flicker from a time-lapse, with one frame in memory at a time.

#include <bromide/io.h>
#include <bromide/sequence_grader.h>

#include <iostream>

using namespace bromide;

int main(int argc, char** argv) {
    if (argc < 3) {
        std::cerr << "usage: deflicker FOLDER FRAME...\n";
        return 2;
    }
    const std::filesystem::path folder = argv[1];
    const std::vector<std::filesystem::path> frames(argv + 2, argv + argc);
    try {
        std::filesystem::create_directories(folder);
        SequenceGrader sequence(Grader({Method::light}), Sequence::deflicker);
        const auto write_ready_frames = [&] {
            while (sequence.next_is_ready()) {
                const std::filesystem::path& name = frames[sequence.next()];
                Photo photo = load_photo(name);
                sequence.apply_next(photo.view(), photo.view());
                save(photo, folder / name.filename());
            }
        };
        for (const std::filesystem::path& name : frames) {
            sequence.add(load_photo(name).view());
            write_ready_frames();
        }
        sequence.finish();
        write_ready_frames();
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
