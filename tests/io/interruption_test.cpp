// A process that dies while it saves leaves only whole files.

#include <bromide/cube.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "fixtures.h"
#include "support/catch.h"

using namespace bromide;
using namespace bromide::test;

namespace {

volatile std::sig_atomic_t fatal_signal = 0;
bool plain_file_system = false;

/// Runs `work` in a child, which gets `signal` once it has written 50 kB of a file. Returns what ended it.
template <class Work>
int die_while_writing(int signal, const Work& work) {
    const pid_t child = fork();
    if (child == 0) {
        fatal_signal = signal;
        std::signal(signal, SIG_DFL);
        std::signal(SIGXFSZ, [](int) { std::raise(fatal_signal); });
        const rlimit size{50'000, 50'000};
        setrlimit(RLIMIT_FSIZE, &size);
        work();
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

bool has_nameless_files(const ScratchFolder& folder) {
    return close(open(folder.file(".").c_str(), O_TMPFILE | O_WRONLY, 0600)) == 0;
}

}  // namespace

/// The linker sends Bromide's calls of `open` here, to stand in for a file system such as NFS.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" int __wrap_open(const char* path, int flags, mode_t mode) {
    if (plain_file_system && (flags & O_TMPFILE) == O_TMPFILE) {
        errno = EOPNOTSUPP;
        return -1;
    }
    return openat(AT_FDCWD, path, flags, mode);
}

TEST_CASE("a signal in the middle of a save leaves no part of a file, and a second try works") {
    const int signal = GENERATE(SIGINT, SIGTERM, SIGKILL);
    const std::string name = GENERATE("a.png", "a.jpg", "a.cube");
    const bool replacing = GENERATE(false, true);
    plain_file_system = GENERATE(false, true);
    CAPTURE(signal, name, replacing, plain_file_system);
    const ScratchFolder folder;
    const Path path = folder.file(name);
    if (replacing) {
        write_file(path, bytes_of("earlier"));
    }

    const Image<uint8_t> pixels = noise_image<uint8_t>(400, 400, 3);
    REQUIRE(die_while_writing(
                signal, [&] { name == "a.cube" ? save_cube(Look(), path) : save(pixels, path); }) == signal);
    CHECK((replacing ? read_file(path) == bytes_of("earlier") : !std::filesystem::exists(path)));
    const std::size_t litter = has_nameless_files(folder) ? 0 : 1;
    CHECK(folder.file_names().size() == (replacing ? 1 : 0) + litter);

    CHECK((name == "a.cube" ? save_cube(Look(), path, {2}) : save(smooth_image(8, 8, 3), path)).empty());
    CHECK(read_file(path).size() > 50);
    CHECK(folder.file_names().size() == 1 + litter);
}
