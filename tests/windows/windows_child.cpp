// A program for the tests of ChildProcess. Its first argument says what it does.

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cstdio>
#include <filesystem>
#include <string>

int wmain(int argc, wchar_t** argv) {  // NOLINT(bugprone-exception-escape)
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    const std::wstring task = argv[1];
    if (task == L"list") {
        for (int i = 2; i < argc; ++i) {
            std::printf("<%s>", std::filesystem::path(argv[i]).u8string().c_str());
        }
    } else if (task == L"count") {
        const std::string chatter(200'000, 'x');
        std::fwrite(chatter.data(), 1, chatter.size(), stdout);
        std::fflush(stdout);
        std::size_t count = 0;
        for (char piece[4096]; std::feof(stdin) == 0;) {
            count += std::fread(piece, 1, sizeof piece, stdin);
        }
        std::fprintf(stderr, "%zu%s", count, chatter.c_str());
        return 3;
    } else if (task == L"sleep") {
        Sleep(INFINITE);
    } else if (task == L"crash") {
        TerminateProcess(GetCurrentProcess(), EXCEPTION_ACCESS_VIOLATION);
    }
    return 0;
}
