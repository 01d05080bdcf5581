#pragma once

#include <bromide/error.h>
#include <dlfcn.h>

#include <string>

namespace bromide::detail {

/// A driver library, loaded for good. A missing library or function is an `unavailable` Error.
class SharedLibrary {
public:
    SharedLibrary(const char* file, bool built)
        : handle_(built ? dlopen(file, RTLD_LAZY | RTLD_LOCAL) : nullptr) {
        if (!built) {
            throw Error(ErrorCode::unavailable, "this build of Bromide leaves that backend out");
        }
        if (handle_ == nullptr) {
            throw Error(ErrorCode::unavailable, std::string("no driver (") + dlerror() + ")");
        }
    }

    /// Converts to any function pointer, so that a table of functions can initialise its members.
    struct Function {
        void* address;

        template <class Signature>
        operator Signature*() const {
            return reinterpret_cast<Signature*>(address);
        }
    };

    Function operator[](const char* name) const {
        void* address = dlsym(handle_, name);
        if (address == nullptr) {
            throw Error(ErrorCode::unavailable, std::string("the driver is too old: it lacks ") + name);
        }
        return {address};
    }

private:
    void* handle_;
};

}  // namespace bromide::detail
