// What every system shares. The rest is in system/.

#include "atomic_file.h"

#include <random>
#include <string>

#include "file_errors.h"

namespace bromide::io {

namespace fs = std::filesystem;

AtomicFile::HiddenName::~HiddenName() {
    if (!path.empty()) {
        std::error_code ignored;
        fs::remove(path, ignored);
    }
}

fs::path AtomicFile::random_hidden_name() const {
    std::random_device random;
    return path_.parent_path() / (".bromide-" + std::to_string(random()) + std::to_string(random()));
}

void AtomicFile::write(const void* bytes, std::size_t count) {
    if (std::fwrite(bytes, 1, count, file_.get()) != count) {
        throw access_error("write");
    }
    // The disk works while the rest is encoded, which leaves `commit` little to wait for.
    constexpr std::size_t worth_sending = std::size_t{1} << 20;
    unsent_bytes_ += count;
    if (unsent_bytes_ >= worth_sending) {
        start_sending();
        unsent_bytes_ = 0;
    }
}

void AtomicFile::rewrite_start(const void* bytes, std::size_t count) {
    if (std::fseek(file_.get(), 0, SEEK_SET) != 0) {
        throw access_error("write");
    }
    write(bytes, count);
}

}  // namespace bromide::io
