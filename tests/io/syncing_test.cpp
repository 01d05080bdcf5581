// A file's bytes reach the disk before its name does, so that a power cut leaves it whole or absent.

#include <bromide/cube.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <functional>

#include "fixtures.h"
#include "support/catch.h"

using namespace bromide;
using namespace bromide::test;

namespace {

/// Is told what is being synced, and gives an error number or 0.
std::function<int(const struct stat&)> on_sync;

struct Syncing : ScratchFolder {
    ~Syncing() { on_sync = nullptr; }

    static void write(const Path& path) {
        path.extension() == ".cube" ? save_cube(Look(), path, {2}) : save(smooth_image(40, 30, 3), path);
    }
};

}  // namespace

/// The linker sends Bromide's calls of `fsync` here.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" int __wrap_fsync(int descriptor) {
    struct stat status {};
    fstat(descriptor, &status);
    errno = on_sync ? on_sync(status) : 0;
    return errno == 0 ? 0 : -1;
}

TEST_CASE_METHOD(Syncing, "all the bytes are synced before the name is given, and the folder afterwards") {
    const Path path = file(GENERATE("a.png", "a.jpg", "a.cube"));
    const std::string earlier = GENERATE("", "earlier");
    if (!earlier.empty()) {
        write_file(path, bytes_of(earlier));
    }
    std::vector<std::string> synced;
    std::vector<Bytes> under_the_name;
    on_sync = [&](const struct stat& status) {
        synced.push_back(S_ISDIR(status.st_mode) ? "folder" : std::to_string(status.st_size));
        under_the_name.push_back(std::filesystem::exists(path) ? read_file(path) : Bytes());
        return 0;
    };
    write(path);
    const Bytes whole = read_file(path);
    CHECK(synced == std::vector<std::string>{std::to_string(whole.size()), "folder"});
    CHECK((under_the_name == std::vector<Bytes>{bytes_of(earlier), whole}));
}

TEST_CASE_METHOD(Syncing, "a disk that fails only when it is synced fails the save, and loses nothing") {
    const int cause = GENERATE(EIO, ENOSPC, EDQUOT);
    write_file(file("a.jpg"), bytes_of("earlier"));
    on_sync = [&](const struct stat&) { return cause; };
    try {
        write(file("a.jpg"));
        FAIL("nothing was thrown");
    } catch (const FileError& error) {
        CHECK(error.cause().value() == cause);
        CHECK(error.affects_folder() == (cause != EIO));
    }
    CHECK(read_file(file("a.jpg")) == bytes_of("earlier"));
    CHECK(file_names().size() == 1);
}

TEST_CASE_METHOD(Syncing, "a file system that cannot sync still takes files") {
    on_sync = [](const struct stat&) { return EINVAL; };
    write(file("a.jpg"));
    CHECK(load_photo(file("a.jpg")).width() == 40);
}
