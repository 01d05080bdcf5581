#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "module.h"

// A struct is pickled as the bytes of the fields that its `Fields` lists, and a vector as its 64-bit length
// and then its elements. Numbers are little-endian, as on every system that Bromide runs on.

namespace bromide::python {

/// Specialise it with `static void list(Archive& archive, T& value)`, which calls `archive` with the fields.
template <class T>
struct Fields;

template <class T>
inline constexpr bool is_vector = false;
template <class T>
inline constexpr bool is_vector<std::vector<T>> = true;

/// Walks through values in the order of their bytes. It reads them from `input`, or else appends to `output`.
class Archive {
public:
    std::optional<std::string_view> input;
    std::string output{};

    template <class... Values>
    void operator()(Values&... values) {
        (pass(values), ...);
    }

private:
    template <class T>
    void pass(T& value) {
        if constexpr (std::is_trivially_copyable_v<T>) {
            pass_bytes(&value, sizeof value);
        } else if constexpr (is_vector<T>) {
            uint64_t length = value.size();
            pass(length);
            require_input(length);
            value.resize(length);
            for (auto& element : value) {
                pass(element);
            }
        } else {
            Fields<T>::list(*this, value);
        }
    }

    void pass_bytes(void* bytes, std::size_t count) {
        require_input(count);
        if (input) {
            std::memcpy(bytes, input->data(), count);
            input->remove_prefix(count);
        } else {
            output.append(static_cast<const char*>(bytes), count);
        }
    }

    void require_input(std::size_t count) const {
        if (input && input->size() < count) {
            throw nb::value_error("the pickled data is cut short");
        }
    }
};

template <class T>
nb::bytes to_bytes(T value) {
    Archive archive;
    archive(value);
    return nb::bytes(archive.output.data(), archive.output.size());
}

template <class T>
T from_bytes(const nb::bytes& bytes) {
    T value;
    Archive{std::string_view(bytes.c_str(), bytes.size())}(value);
    return value;
}

/// For counts that Dask merges, and sends between its processes.
template <class T>
nb::class_<T> bind_counts(nb::module_& module, const char* name) {
    return nb::class_<T>(module, name)
        .def("__getstate__", &to_bytes<T>)
        .def("__setstate__", [](T* counts, const nb::bytes& state) { new (counts) T(from_bytes<T>(state)); })
        .def(
            "__add__", [](T counts, const T& more) { return std::move(counts += more); }, Unlocked());
}

}  // namespace bromide::python
