#include <bromide/error.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>
#include <utility>

#include "system/child_process.h"

namespace bromide::io {
namespace {

struct Descriptor {
    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        if (number >= 0) {
            close(number);
        }
    }

    int number = -1;
};

/// Calls again while a signal interrupts the call.
template <class Call>
auto patiently(const Call& call) {
    auto result = call();
    while (result < 0 && errno == EINTR) {
        result = call();
    }
    return result;
}

}  // namespace

/// The child's stdin and stdout are one socket, since writing to a pipe that nobody reads would kill this
/// process. Its stderr is a file in memory, so that it never has to wait for a reader.
struct ChildProcess::State {
    Descriptor socket;
    Descriptor messages;
    pid_t process = 0;
};

ChildProcess::ChildProcess(const std::vector<std::string>& arguments) : state_(std::make_unique<State>()) {
    const auto fail = [&](int error_number) {
        throw Error(ErrorCode::unavailable,
                    "cannot run " + arguments.at(0) + ": " + std::generic_category().message(error_number));
    };
    std::array<int, 2> ends{};
    state_->messages.number = memfd_create("messages", MFD_CLOEXEC);
    if (state_->messages.number < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        fail(errno);
    }
    Descriptor childs_end;
    state_->socket.number = ends[0];
    childs_end.number = ends[1];
    // Room for a whole frame lets both processes work at once. The system may grant less.
    constexpr int buffer_bytes = 4 << 20;
    for (const int end : ends) {
        setsockopt(end, SOL_SOCKET, SO_SNDBUF, &buffer_bytes, sizeof buffer_bytes);
    }

    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (const std::string& argument : arguments) {
        pointers.push_back(const_cast<char*>(argument.c_str()));
    }
    pointers.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, childs_end.number, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, childs_end.number, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, state_->messages.number, STDERR_FILENO);
    const int error_number =
        posix_spawnp(&state_->process, pointers[0], &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error_number != 0) {
        fail(error_number);
    }
}

ChildProcess::~ChildProcess() {
    if (state_->process != 0) {
        kill(state_->process, SIGKILL);
        patiently([&] { return waitpid(state_->process, nullptr, 0); });
    }
}

std::size_t ChildProcess::read(void* bytes, std::size_t count) {
    std::size_t done = 0;
    for (ssize_t got = 1; done < count && got > 0; done += std::max<ssize_t>(got, 0)) {
        got = patiently([&] {
            return recv(state_->socket.number, static_cast<char*>(bytes) + done, count - done, MSG_WAITALL);
        });
    }
    return done;
}

bool ChildProcess::write(const void* bytes, std::size_t count) {
    std::size_t done = 0;
    for (ssize_t sent = 1; done < count && sent > 0; done += std::max<ssize_t>(sent, 0)) {
        sent = patiently([&] {
            return send(state_->socket.number, static_cast<const char*>(bytes) + done, count - done,
                        MSG_NOSIGNAL);
        });
    }
    return done == count;
}

ChildProcess::Ending ChildProcess::wait() {
    shutdown(state_->socket.number, SHUT_RDWR);
    int status = 0;
    const pid_t process = std::exchange(state_->process, 0);
    // A program that ignores SIGCHLD gets no status, and its children's messages must then tell.
    patiently([&] { return waitpid(process, &status, 0); });

    Ending ending{"", WIFSIGNALED(status), std::string(64 << 10, '\0')};
    const ssize_t size = pread(state_->messages.number, ending.messages.data(), ending.messages.size(), 0);
    ending.messages.resize(std::max<ssize_t>(size, 0));
    if (ending.was_killed) {
        ending.failure = "it died of signal " + std::to_string(WTERMSIG(status)) + " (" +
                         strsignal(WTERMSIG(status)) + ")";
    } else if (WEXITSTATUS(status) != 0) {
        ending.failure = "it ended with status " + std::to_string(WEXITSTATUS(status));
    }
    return ending;
}

}  // namespace bromide::io
