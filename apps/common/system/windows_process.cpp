#include <fcntl.h>

#include <new>

#include "common/system/process.h"
#include "io/system/windows_handle.h"

// The C library's own start-up function, which no public header declares. The name is its choice.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" int __wgetmainargs(int* count, wchar_t*** arguments, wchar_t*** environment, int expands_wildcards,
                              int* new_mode);

namespace bromide::app {

namespace {

// Unlike std::filesystem's conversions, these two replace what is not Unicode, and never throw for it.

std::string to_utf8(std::wstring_view wide) {
    std::string text(3 * wide.size(), '\0');
    text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), text.data(),
                                    static_cast<int>(text.size()), nullptr, nullptr));
    return text;
}

std::wstring to_wide(const std::string& text) {
    const int size = static_cast<int>(text.size());
    std::wstring wide(size, L'\0');
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
    return wide;
}

std::optional<FileIdentity> identity_of_handle(HANDLE handle) {
    BY_HANDLE_FILE_INFORMATION file{};
    if (GetFileType(handle) != FILE_TYPE_DISK || GetFileInformationByHandle(handle, &file) == 0) {
        return std::nullopt;
    }
    return FileIdentity(file.dwVolumeSerialNumber, uint64_t{file.nFileIndexHigh} << 32 | file.nFileIndexLow);
}

}  // namespace

const char* const path_of_stdin = nullptr;

// The arguments of `main` have lost every letter that the user's code page lacks, so they are read again.
std::vector<std::string> prepare_process(int /*argc*/, const char* const* /*argv*/) {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    // The progress bar is erased with an escape sequence.
    if (DWORD mode = 0; GetConsoleMode(io::handle_of(stderr), &mode) != 0) {
        SetConsoleMode(io::handle_of(stderr), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }

    int count = 0, new_mode = 0;
    wchar_t **wide = nullptr, **environment = nullptr;
    // Windows's shells leave *.jpg to the program.
    if (__wgetmainargs(&count, &wide, &environment, 1, &new_mode) < 0) {
        throw std::bad_alloc();
    }
    std::vector<std::string> arguments;
    arguments.reserve(count);
    for (int i = 0; i < count; ++i) {
        arguments.push_back(to_utf8(wide[i]));
    }
    return arguments;
}

// _isatty would count NUL too.
bool is_terminal(std::FILE* stream) {
    DWORD mode = 0;
    return GetConsoleMode(io::handle_of(stream), &mode) != 0;
}

void write_to_stderr(const std::string& text) {
    if (is_terminal(stderr)) {
        // A console would read bytes in its own code page.
        const std::wstring wide = to_wide(text);
        DWORD written = 0;
        WriteConsoleW(io::handle_of(stderr), wide.data(), wide.size(), &written, nullptr);
    } else {
        std::fputs(text.c_str(), stderr);
        std::fflush(stderr);
    }
}

std::optional<FileIdentity> identity_of(const std::string& name) {
    const io::Handle file =
        io::open_handle(to_wide(name).c_str(), 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    return file ? identity_of_handle(file.get()) : std::nullopt;
}

std::optional<FileIdentity> identity_of_stdin() {
    return identity_of_handle(io::handle_of(stdin));
}

}  // namespace bromide::app
