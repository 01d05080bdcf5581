#include <windows.h>

#include <filesystem>

#include "support/errors.h"
#include "system/child_process.h"

using namespace bromide;
using namespace bromide::test;
using io::ChildProcess;

namespace {

std::filesystem::path folder_of_child() {
    std::wstring own(UNICODE_STRING_MAX_CHARS, L'\0');
    own.resize(GetModuleFileNameW(nullptr, own.data(), own.size()));
    return std::filesystem::path(own).parent_path();
}

struct ChildOnPath {
    ChildOnPath() { _wputenv_s(L"PATH", folder_of_child().c_str()); }
};

std::string output_of(ChildProcess& child, std::size_t most = 1000) {
    std::string output(most, '\0');
    output.resize(child.read(output.data(), output.size()));
    return output;
}

}  // namespace

TEST_CASE_METHOD(ChildOnPath, "a child gets its arguments as they were") {
    ChildProcess child({"child", "list", "", "a b", "\"", "c:\\d e\\", "\\\\\"x", "%PATH% & *", "żółw 写真"});
    CHECK(output_of(child) == "<><a b><\"><c:\\d e\\><\\\\\"x><%PATH% & *><żółw 写真>");
    CHECK(child.wait().failure.empty());
}

TEST_CASE_METHOD(ChildOnPath, "a child's three streams carry bytes, and no other child holds them open") {
    ChildProcess child({"child", "count"});
    const ChildProcess bystander({"child", "sleep"});
    CHECK(output_of(child, 200'000) == std::string(200'000, 'x'));
    const std::string end_of_file_marks(9'000'000, '\x1a');
    CHECK(child.write(end_of_file_marks.data(), end_of_file_marks.size()));
    const ChildProcess::Ending ending = child.wait();
    CHECK(ending.failure == "it ended with status 3");
    CHECK(!ending.was_killed);
    CHECK(ending.messages.size() == 64 << 10);
    CHECK(ending.messages.substr(0, 8) == "9000000x");
}

TEST_CASE_METHOD(ChildOnPath, "a child that has died takes no more bytes, and its end is explained") {
    ChildProcess child({"child", "crash"});
    const std::string bytes(9'000'000, 'x');
    CHECK(!child.write(bytes.data(), bytes.size()));
    const ChildProcess::Ending ending = child.wait();
    CHECK(ending.was_killed);
    CHECK(ending.failure == "it died of exception 0xc0000005");
}

TEST_CASE("a program is looked for only on the PATH") {
    std::filesystem::current_path(folder_of_child());
    _wputenv_s(L"PATH", L"C:\\windows");
    check_error(ErrorCode::unavailable, "cannot run child: No such file", [] {
        return ChildProcess({"child", "list"});
    });
}
