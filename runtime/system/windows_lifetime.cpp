// A DLL's destructors run under the loader's lock, where they can neither join a thread nor call a GPU's
// driver. So a DLL in which Bromide has been used stays loaded until the process ends, and keeps its objects.

#include <windows.h>

#include <atomic>

#include "lifetime.h"
#include "system/shared_library.h"

namespace bromide::detail {

namespace {

struct Kept {
    std::shared_ptr<void> object;
    Kept* older;
};

Kept* newest = nullptr;

/// Tells whether the process has stopped its other threads and is shutting its DLLs down.
using ShutdownTest = BOOLEAN(NTAPI*)();
std::atomic<ShutdownTest> shutdown_test{nullptr};

void stay_loaded() {
    HMODULE own = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       reinterpret_cast<const wchar_t*>(&newest), &own);
}

}  // namespace

void keep_until_unload(std::shared_ptr<void> object) {
    const ProcessLock lock;
    if (newest == nullptr) {
        stay_loaded();
        const SharedLibrary::Function found{reinterpret_cast<void*>(
            GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "RtlDllShutdownInProgress"))};
        shutdown_test = static_cast<ShutdownTest>(found);
    }
    newest = new Kept{std::move(object), newest};
}

bool process_is_ending() {
    const ShutdownTest is_shutting_down = shutdown_test;
    return is_shutting_down != nullptr && is_shutting_down() != 0;
}

}  // namespace bromide::detail
