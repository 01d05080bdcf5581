#pragma once

namespace bromide::detail {

/// What this system calls the drivers' libraries.
extern const char* const cuda_driver_file;
extern const char* const opencl_driver_file;

/// A driver or a codec's library, loaded for good. A missing library or function is an `unavailable` Error.
class SharedLibrary {
public:
    /// `built` says whether this build of Bromide has the backend that needs it. Messages call it `kind`.
    SharedLibrary(const char* file, bool built, const char* kind = "driver");

    /// Converts to any function pointer, so that a table of functions can initialise its members.
    struct Function {
        void* address;

        template <class Signature>
        operator Signature*() const {
            return reinterpret_cast<Signature*>(address);
        }
    };

    Function operator[](const char* name) const;

private:
    void* handle_;
    const char* kind_;
};

}  // namespace bromide::detail
