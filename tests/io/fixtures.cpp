#include "fixtures.h"

#include <fstream>

namespace bromide::test {

ScratchFolder::ScratchFolder() {
    std::random_device random;
    do {
        folder_ = std::filesystem::temp_directory_path() / ("bromide-test-" + std::to_string(random()));
    } while (!std::filesystem::create_directory(folder_));
    std::filesystem::permissions(folder_, std::filesystem::perms::owner_all);
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

std::vector<std::string> ScratchFolder::file_names() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
        names.push_back(entry.path().filename().string());
    }
    std::sort(names.begin(), names.end());
    return names;
}

Bytes read_file(const Path& path) {
    Bytes bytes(std::filesystem::file_size(path));
    std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), bytes.size());
    return bytes;
}

void write_file(const Path& path, const Bytes& bytes) {
    std::ofstream(path, std::ios::binary).write(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

Bytes bytes_of(std::string_view text) {
    return {text.begin(), text.end()};
}

bool contains(const Bytes& whole, const Bytes& part) {
    return std::search(whole.begin(), whole.end(), part.begin(), part.end()) != whole.end();
}

bool mentions(const std::string& text, const std::string& words) {
    return text.find(words) != std::string::npos;
}

bool warns_only_of(const Warnings& warnings, const std::string& words) {
    return warnings.size() == 1 && mentions(warnings[0], words);
}

Image<uint8_t> smooth_image(int width, int height, int channels) {
    Image<uint8_t> image(width, height, channels);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            for (int c = 0; c < channels; ++c) {
                image(x, y, c) = static_cast<uint8_t>(128 + 100 * std::sin(x / 40.0 + y / 55.0 + c));
            }
        }
    }
    return image;
}

}  // namespace bromide::test
