#pragma once

#include <io.h>
#include <windows.h>

#include <cstdio>
#include <memory>

namespace bromide::io {

struct CloseWindowsHandle {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};

using Handle = std::unique_ptr<void, CloseWindowsHandle>;

/// CreateFileW, but null on failure. Others may still read, write and replace the file.
inline Handle open_handle(const wchar_t* name, DWORD access, DWORD disposition, DWORD flags,
                          SECURITY_ATTRIBUTES* security = nullptr) {
    HANDLE handle = CreateFileW(name, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                security, disposition, flags, nullptr);
    return Handle(handle != INVALID_HANDLE_VALUE ? handle : nullptr);  // NOLINT(performance-no-int-to-ptr)
}

/// The stream still owns it.
inline HANDLE handle_of(std::FILE* stream) {
    return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace bromide::io
