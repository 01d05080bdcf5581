#pragma once

#include <bromide/image.h>

namespace bromide::app {

/// How two pictures of one size differ. White is 1.
struct Comparison {
    Image<float> difference;  ///< At each pixel, the largest over its channels.
    double largest_error = 0;
    double mean_squared_error = 0;

    /// In dB; infinite for equal pictures.
    double psnr() const;
};

/// Grey is compared with each colour, and a picture without alpha counts as opaque.
Comparison compare_pictures(const Image<float>& first, const Image<float>& second);

}  // namespace bromide::app
