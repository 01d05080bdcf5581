#include "fixtures.h"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>

namespace bromide::test {
namespace {

std::string shell_quoted(const std::string& word) {
    std::string quoted = "'";
    for (const char character : word) {
        quoted += character == '\'' ? "'\\''" : std::string(1, character);
    }
    return quoted + "'";
}

}  // namespace

ScratchFolder::ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "bromide-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw std::runtime_error("cannot create " + name);
    }
    folder_ = name;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

std::vector<std::string> ScratchFolder::file_names() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
        names.push_back(entry.path().filename());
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

Outcome run_transfer(const ScratchFolder& folder, const std::vector<std::string>& arguments,
                     const std::string& shell_prefix) {
    return run_program(BROMIDE_TRANSFER_COMMAND, folder, arguments, shell_prefix);
}

Outcome run_program(const std::string& program, const ScratchFolder& folder,
                    const std::vector<std::string>& arguments, const std::string& shell_prefix) {
    std::string line =
        "cd " + shell_quoted(folder.file(".")) + " && " + shell_prefix + " " + shell_quoted(program);
    for (const std::string& argument : arguments) {
        line += " " + shell_quoted(argument);
    }
    std::FILE* pipe = popen((line + " 2>&1").c_str(), "r");
    if (pipe == nullptr) {
        throw std::runtime_error("cannot run " + line);
    }
    std::string output;
    for (int character = std::getc(pipe); character != EOF; character = std::getc(pipe)) {
        output += static_cast<char>(character);
    }
    const int status = pclose(pipe);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, output};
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
