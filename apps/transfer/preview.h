#pragma once

#include <bromide/histogram.h>
#include <bromide/look.h>
#include <bromide/photo.h>

#include <string>
#include <vector>

namespace bromide::app {

/// The picture, from any device, as a viewer shows it: upright, in sRGB, and at most 512 pixels a side. Of
/// bands, it shows the first one or three.
Image<uint8_t> thumbnail(ConstPixelView pixels, const Metadata& metadata);

struct PreviewPanel {
    std::string title;
    Image<uint8_t> picture;  ///< A thumbnail.
    Histogram counts;        ///< Of 1 or 3 channels, at 8 or 16 bits.
};

/// Each picture over its histograms, which share one scale, and then what the look does to greys.
Image<uint8_t> draw_preview(const std::vector<PreviewPanel>& panels, const Look& look);

}  // namespace bromide::app
