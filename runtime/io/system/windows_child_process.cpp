#include <bromide/error.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>

#include "system/child_process.h"
#include "system/windows_handle.h"

namespace bromide::io {
namespace {

/// Room for a whole frame lets both processes work at once.
constexpr DWORD pipe_bytes = 4 << 20;

[[noreturn]] void fail_to_run(const std::string& program, const std::string& why) {
    throw Error(ErrorCode::unavailable, "cannot run " + program + ": " + why);
}

std::wstring wide(const std::string& text) {
    return std::filesystem::u8path(text).native();
}

/// Left to itself, CreateProcessW would first look in the current folder, which may be a stranger's.
std::wstring find_on_path(const std::string& program) {
    const wchar_t* folders = _wgetenv(L"PATH");
    std::wstring found(UNICODE_STRING_MAX_CHARS, L'\0');
    if (folders == nullptr || *folders == L'\0' ||
        SearchPathW(folders, wide(program).c_str(), L".exe", found.size(), found.data(), nullptr) == 0) {
        fail_to_run(program, std::generic_category().message(ENOENT));
    }
    return found.substr(0, found.find(L'\0'));
}

/// A program gets one line, and splits it itself. Backslashes are special only before a quotation mark.
std::wstring command_line(const std::vector<std::string>& arguments) {
    std::string line;
    for (const std::string& argument : arguments) {
        line += line.empty() ? "\"" : " \"";
        std::size_t backslashes = 0;
        for (const char letter : argument) {
            line.append(letter == '"' ? backslashes + 1 : 0, '\\') += letter;
            backslashes = letter == '\\' ? backslashes + 1 : 0;
        }
        line.append(backslashes, '\\') += '"';
    }
    return wide(line);
}

/// Windows removes it when the last process closes it.
Handle temporary_file() {
    std::array<wchar_t, MAX_PATH + 1> folder{}, name{};
    if (GetTempPathW(folder.size(), folder.data()) == 0 ||
        GetTempFileNameW(folder.data(), L"bro", 0, name.data()) == 0) {
        return nullptr;
    }
    return open_handle(name.data(), GENERIC_READ | GENERIC_WRITE, CREATE_ALWAYS,
                       FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
}

bool make_pipe(Handle& reading_end, Handle& writing_end) {
    HANDLE reading = nullptr, writing = nullptr;
    if (CreatePipe(&reading, &writing, nullptr, pipe_bytes) == 0) {
        return false;
    }
    reading_end.reset(reading);
    writing_end.reset(writing);
    return true;
}

/// The child inherits only its three streams. If it held another child's pipe, that pipe would not end.
Handle start(const std::wstring& program, std::wstring line, std::array<HANDLE, 3> streams) {
    for (HANDLE stream : streams) {
        SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    }
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    std::vector<char> attributes(size);
    STARTUPINFOEXW startup{};
    startup.StartupInfo.cb = sizeof startup;
    startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    startup.StartupInfo.hStdInput = streams[0];
    startup.StartupInfo.hStdOutput = streams[1];
    startup.StartupInfo.hStdError = streams[2];
    startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
    if (InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size) == 0) {
        return nullptr;
    }
    // In a program without a console, the child would open a window for one. Elsewhere it shares Ctrl+C.
    const DWORD flags = EXTENDED_STARTUPINFO_PRESENT | (GetConsoleCP() == 0 ? CREATE_NO_WINDOW : 0);
    PROCESS_INFORMATION child{};
    if (UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  streams.data(), sizeof streams, nullptr, nullptr) != 0 &&
        CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, flags, nullptr, nullptr,
                       &startup.StartupInfo, &child) != 0) {
        CloseHandle(child.hThread);
    }
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    return Handle(child.hProcess);
}

/// Repeats ReadFile or WriteFile until it has moved `count` bytes or fails. Returns how many it moved.
template <class Call, class Byte>
std::size_t move_bytes(Call call, HANDLE file, Byte* bytes, std::size_t count) {
    std::size_t done = 0;
    for (DWORD moved = 0; done < count; done += moved) {
        if (call(file, bytes + done, std::min<std::size_t>(count - done, pipe_bytes), &moved, nullptr) == 0) {
            break;
        }
    }
    return done;
}

}  // namespace

/// The child's stderr is a file, so that it never has to wait for a reader.
struct ChildProcess::State {
    Handle input, output, messages, process;
};

ChildProcess::ChildProcess(const std::vector<std::string>& arguments) : state_(std::make_unique<State>()) {
    const std::wstring program = find_on_path(arguments.at(0));
    Handle childs_input, childs_output;
    state_->messages = temporary_file();
    if (state_->messages && make_pipe(childs_input, state_->input) &&
        make_pipe(state_->output, childs_output)) {
        state_->process = start(program, command_line(arguments),
                                {childs_input.get(), childs_output.get(), state_->messages.get()});
    }
    if (!state_->process) {
        const DWORD code = GetLastError();
        fail_to_run(arguments[0], "error " + std::to_string(code));
    }
}

ChildProcess::~ChildProcess() {
    if (state_->process) {
        TerminateProcess(state_->process.get(), 1);
        WaitForSingleObject(state_->process.get(), INFINITE);
    }
}

std::size_t ChildProcess::read(void* bytes, std::size_t count) {
    return move_bytes(ReadFile, state_->output.get(), static_cast<char*>(bytes), count);
}

bool ChildProcess::write(const void* bytes, std::size_t count) {
    return move_bytes(WriteFile, state_->input.get(), static_cast<const char*>(bytes), count) == count;
}

ChildProcess::Ending ChildProcess::wait() {
    state_->input.reset();
    state_->output.reset();
    const Handle process = std::move(state_->process);
    DWORD status = 0;
    WaitForSingleObject(process.get(), INFINITE);
    GetExitCodeProcess(process.get(), &status);

    // A crash leaves one of the system's own codes, such as 0xc0000005.
    Ending ending{"", status >> 28 == 0xc, std::string(64 << 10, '\0')};
    DWORD size = 0;
    OVERLAPPED from_start{};
    ReadFile(state_->messages.get(), ending.messages.data(), ending.messages.size(), &size, &from_start);
    ending.messages.resize(size);
    if (ending.was_killed) {
        std::ostringstream failure;
        failure << "it died of exception 0x" << std::hex << status;
        ending.failure = failure.str();
    } else if (status != 0) {
        ending.failure = "it ended with status " + std::to_string(static_cast<int>(status));
    }
    return ending;
}

}  // namespace bromide::io
