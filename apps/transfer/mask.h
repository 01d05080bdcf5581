#pragma once

#include <bromide/io.h>

#include <string>

namespace bromide::app {

/// A mask file, upright and on the host.
class Mask {
public:
    /// Takes the file's alpha if any of that is under half, and otherwise its grey. Throws if it is empty.
    Mask(std::string path, const LoadOptions& options);

    const std::string& path() const { return path_; }

    /// Turns `photo` upright too, and throws a Misfit if the two then differ in size.
    void align(Photo& photo) const;

    /// Not zero where the mask is at least half as bright as at its brightest, which shuts out a JPEG's
    /// ringing.
    Image<uint8_t> measured(const Device& device) const;

    /// The share of the change for each pixel, with edges softened over `feather` pixels.
    Image<uint8_t> shares(int feather, const Device& device) const;

private:
    std::string path_;
    Image<uint8_t> shares_;
    int brightest_ = 0;
};

}  // namespace bromide::app
