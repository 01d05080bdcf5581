#pragma once

#include <bromide/error.h>
#include <dlfcn.h>

#include <string>

namespace bromide::detail {

/// A driver library, loaded for good. A missing library or function is an `unavailable` Error.
class SharedLibrary {
public:
    explicit SharedLibrary(const char* file) : handle_(dlopen(file, RTLD_LAZY | RTLD_LOCAL)) {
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
        void* address = find(name);
        if (address == nullptr) {
            throw Error(ErrorCode::unavailable, std::string("the driver is too old: it lacks ") + name);
        }
        return {address};
    }

    void* find(const char* name) const { return dlsym(handle_, name); }

private:
    void* handle_;
};

}  // namespace bromide::detail
