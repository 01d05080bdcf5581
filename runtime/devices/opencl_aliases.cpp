#include "devices/opencl_aliases.h"

#include <algorithm>

namespace bromide::detail::opencl {

namespace {

/// As in "const float *restrict _input".
constexpr std::string_view qualifier = "restrict ";

}  // namespace

KernelBuffers::KernelBuffers(std::string_view source, std::string_view kernel) {
    std::string_view rest = source.substr(source.find("void " + std::string(kernel) + "("));
    rest = rest.substr(0, rest.find(')'));
    // The last parameter, which no comma follows, is the shared memory.
    for (int position = 0; rest.find(',') != std::string_view::npos; ++position) {
        const std::string_view declaration = rest.substr(0, rest.find(','));
        if (const std::size_t at = declaration.find(qualifier); at != std::string_view::npos) {
            parameters_.push_back({position, declaration.substr(at + qualifier.size()),
                                   declaration.find(" const ") == std::string_view::npos});
        }
        rest.remove_prefix(declaration.size() + 1);
    }
}

std::vector<std::string_view> KernelBuffers::aliased_in(const Launch& launch) const {
    const auto memory_of = [&](const Parameter& parameter) {
        return *static_cast<const uint64_t*>(launch.argument(parameter.position));
    };
    std::vector<std::string_view> names;
    for (const Parameter& one : parameters_) {
        if (std::any_of(parameters_.begin(), parameters_.end(), [&](const Parameter& other) {
                return &other != &one && (one.is_written || other.is_written) &&
                       memory_of(one) == memory_of(other);
            })) {
            names.push_back(one.name);
        }
    }
    return names;
}

std::string without_restrict(std::string source, const std::vector<std::string_view>& names) {
    for (const std::string_view name : names) {
        const std::string declared = std::string(qualifier).append(name).append(",");
        for (std::size_t at = source.find(declared); at != std::string::npos;
             at = source.find(declared, at)) {
            source.erase(at, qualifier.size());
        }
    }
    return source;
}

}  // namespace bromide::detail::opencl
