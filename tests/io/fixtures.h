#pragma once

#include <bromide/bromide.h>
#include <bromide/io.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>
#include <random>
#include <string>
#include <vector>

namespace bromide::test {

using Path = std::filesystem::path;

/// An empty folder that is removed with all it holds.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    Path file(const std::string& name) const { return folder_ / name; }
    std::vector<std::string> file_names() const;

private:
    Path folder_;
};

Bytes read_file(const Path& path);
void write_file(const Path& path, const Bytes& bytes);

Bytes bytes_of(std::string_view text);
bool contains(const Bytes& whole, const Bytes& part);
bool mentions(const std::string& text, const std::string& words);

/// Whether there is exactly one warning, and it has these words.
bool warns_only_of(const Warnings& warnings, const std::string& words);

struct Outcome {
    int status;
    std::string output;  ///< stdout and stderr.

    std::ptrdiff_t lines() const { return std::count(output.begin(), output.end(), '\n'); }
};

/// Runs a program in a folder. `shell_prefix` may set a variable or a limit.
Outcome run_program(const std::string& program, const ScratchFolder& folder,
                    const std::vector<std::string>& arguments, const std::string& shell_prefix = "");

Outcome run_transfer(const ScratchFolder& folder, const std::vector<std::string>& arguments,
                     const std::string& shell_prefix = "");

template <class T>
Image<T> image_of(int width, int height, int channels, const std::vector<T>& samples) {
    return Image<T>(View<const T>(samples.data(), width, height, channels), Device());
}

template <class T>
std::vector<T> samples_of(const Image<T>& image) {
    return {image.data(), image.data() + image.height() * image.row_stride()};
}

template <class T>
Image<T> noise_image(int width, int height, int channels, unsigned seed = 1) {
    std::mt19937 random(seed);
    Image<T> image(width, height, channels);
    std::generate_n(image.data(), height * image.row_stride(), [&] { return static_cast<T>(random()); });
    return image;
}

/// Slow waves, different in each channel, that JPEG keeps to within a few levels.
Image<uint8_t> smooth_image(int width, int height, int channels);

/// Infinite if the shapes differ.
template <class T>
double largest_difference(const Image<T>& a, const Image<T>& b) {
    if (a.width() != b.width() || a.height() != b.height() || a.channels() != b.channels()) {
        return std::numeric_limits<double>::infinity();
    }
    double largest = 0;
    for (std::ptrdiff_t i = 0; i < a.height() * a.row_stride(); ++i) {
        largest = std::max(largest, std::abs(static_cast<double>(a.data()[i]) - b.data()[i]));
    }
    return largest;
}

}  // namespace bromide::test
