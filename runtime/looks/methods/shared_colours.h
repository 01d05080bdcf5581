#pragma once

#include "looks/methods/colour_model.h"

// Compares two pictures by their colours alone, wherever in the pictures those lie.

namespace bromide::detail {

struct Overlap {
    Exposure exposure;  ///< The gains under which the pictures share the most colours.
    float share = 0;    ///< 0 for no colour in common, and 1 for the same colours in the same amounts.

    /// False if either has few distinct colours, as a grey picture has. Such pictures overlap by chance.
    bool is_telling = false;
};

Overlap best_overlap(const SmallPicture& source, const SmallPicture& reference);

/// Starts from `exposure`, and draws each colour of either picture towards its nearest in the other.
ColourModel fit_to_nearest_colours(const SmallPicture& source, const SmallPicture& reference,
                                   const Exposure& exposure);

}  // namespace bromide::detail
