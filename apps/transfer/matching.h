#pragma once

#include <bromide/photo.h>
#include <bromide/transfer.h>

namespace bromide::app {

/// The counts of the colour channels, or of their luma, without the fully transparent pixels.
Histogram count_visible(const Photo& photo, bool as_grey);

/// Whether only one colour was counted.
bool is_flat(const Histogram& counts);

/// Takes a curve for each colour channel, and leaves alpha as it is.
void apply_curves(const std::vector<TransferFunction>& curves, Photo& photo);

}  // namespace bromide::app
