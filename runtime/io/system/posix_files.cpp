#include <cerrno>

#include "files.h"

namespace bromide::io {

const int over_quota = EDQUOT;

std::FILE* open_to_read(const std::filesystem::path& path) {
    return std::fopen(path.c_str(), "rbe");
}

std::optional<uint64_t> seek_to_end(std::FILE* file) {
    return fseeko(file, 0, SEEK_END) == 0 ? std::optional<uint64_t>(ftello(file)) : std::nullopt;
}

bool seek_to(std::FILE* file, uint64_t offset) {
    return fseeko(file, static_cast<off_t>(offset), SEEK_SET) == 0;
}

}  // namespace bromide::io
