#pragma once

#include <bromide/pages.h>

// A page may have more bands than the reference or the method can match. Then only its first few are taken.

namespace bromide::app {

inline bool is_grey_or_rgb(int colours) {
    return colours == 1 || colours == 3;
}

/// The most of those bands that can be taken for grey or RGB.
inline int as_grey_or_rgb(int colours) {
    return colours < 3 ? 1 : 3;
}

/// "its first band" or "its first 3 bands"
std::string its_first_bands(int count);

/// A copy of the first `count` bands of interleaved host pixels, with their alpha.
PixelBuffer first_bands(ConstPixelView pixels, int count);

/// Copies such bands back. Both are interleaved and on the host.
void put_first_bands(ConstPixelView bands, PixelView pixels);

/// The page's strips, with only the first `count` bands, on that device.
TiledPicture strips_of(Page& page, int count, const Device& device);

/// A map's readers take nodata band by band, while a look on RGB spares only pixels that have it in all
/// three. This makes exactly those samples of `result` nodata that are so in `source`.
void keep_nodata_by_band(ConstPixelView source, double nodata, PixelView result);

}  // namespace bromide::app
