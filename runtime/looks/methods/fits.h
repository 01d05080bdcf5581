#pragma once

#include <bromide/fit.h>

#include <functional>
#include <optional>

#include "looks/methods/shared_colours.h"

// The methods that work from thumbnails. Each sees both pictures with their own white as 1.

namespace bromide::detail {

using ColourMap = std::function<Triple(Triple)>;

/// What two pictures have in common. They must outlive it.
class CommonView {
public:
    CommonView(const SmallPicture& source, const SmallPicture& reference);

    /// The colours at the places that both show, however they are framed; or none.
    std::vector<ColourPair> pairs;
    bool lines_up = false;  ///< The framing is the same too.

    /// It is slow to find, and not needed where there are pairs, so it is found at the first call.
    const Overlap& overlap();

private:
    const SmallPicture &source_, &reference_;
    std::optional<Overlap> overlap_;
};

ColourMap fit_light(const SmallPicture& source, const SmallPicture& reference, CommonView& common);
ColourMap fit_natural(const SmallPicture& source, const SmallPicture& reference);
ColourMap fit_pair(const SmallPicture& before, const SmallPicture& after);

struct LocalFit {
    ColourMap first;  ///< Empty if the field alone does as well.
    ColourField field;
};

LocalFit fit_local(const SmallPicture& source, const SmallPicture& reference, const FitOptions& options);

/// The map as a look, between the pictures' real values, with a table that holds the source's whole range.
Look tabulate(const ColourMap& map, const SmallPicture& source, const SmallPicture& reference,
              const FitOptions& options);

/// The same as three curves, for a map that does not mix the channels.
Look tabulate_curves(const ColourMap& map, const SmallPicture& source, const SmallPicture& reference,
                     const FitOptions& options);

}  // namespace bromide::detail
