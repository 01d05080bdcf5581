#include <bromide/error.h>
#include <dlfcn.h>

#include <string>

#include "system/shared_library.h"

namespace bromide::detail {

const char* const cuda_driver_file = "libcuda.so.1";
const char* const opencl_driver_file = "libOpenCL.so.1";

SharedLibrary::SharedLibrary(const char* file, bool built, const char* kind)
    : handle_(built ? dlopen(file, RTLD_LAZY | RTLD_LOCAL) : nullptr), kind_(kind) {
    if (!built) {
        throw Error(ErrorCode::unavailable, "this build of Bromide leaves that backend out");
    }
    if (handle_ == nullptr) {
        throw Error(ErrorCode::unavailable, std::string("no ") + kind + " (" + dlerror() + ")");
    }
}

SharedLibrary::Function SharedLibrary::operator[](const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) {
        throw Error(ErrorCode::unavailable, std::string("the ") + kind_ + " is too old: it lacks " + name);
    }
    return {address};
}

}  // namespace bromide::detail
