#pragma once

namespace bromide::detail {

/// A driver library, loaded for good. A missing library or function is an `unavailable` Error.
class SharedLibrary {
public:
    /// `built` says whether this build of Bromide has the backend that needs it.
    SharedLibrary(const char* file, bool built);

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
};

}  // namespace bromide::detail
