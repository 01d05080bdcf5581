#include <bromide/error.h>
#include <windows.h>

#include <string>

#include "system/shared_library.h"

namespace bromide::detail {

const char* const cuda_driver_file = "nvcuda.dll";
const char* const opencl_driver_file = "OpenCL.dll";

SharedLibrary::SharedLibrary(const char* file, bool built, const char* kind) : handle_(nullptr), kind_(kind) {
    if (!built) {
        throw Error(ErrorCode::unavailable, "this build of Bromide leaves that backend out");
    }
    // A damaged DLL would otherwise bring up a dialog.
    DWORD earlier_mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &earlier_mode);
    // This searches the program's folder and the system's, but not the current one, which may be a
    // stranger's.
    handle_ = LoadLibraryExA(file, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    const DWORD error = GetLastError();
    SetThreadErrorMode(earlier_mode, nullptr);
    if (handle_ == nullptr) {
        const std::string why = error == ERROR_MOD_NOT_FOUND ? "not found" : "error " + std::to_string(error);
        throw Error(ErrorCode::unavailable, std::string("no ") + kind + " (" + file + ": " + why + ")");
    }
}

SharedLibrary::Function SharedLibrary::operator[](const char* name) const {
    void* address = reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
    if (address == nullptr) {
        throw Error(ErrorCode::unavailable, std::string("the ") + kind_ + " is too old: it lacks " + name);
    }
    return {address};
}

}  // namespace bromide::detail
