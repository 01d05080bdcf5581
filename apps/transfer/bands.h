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

/// The library takes three bands for RGB, whose pixels are nodata only if all three are. In a map of floats
/// or signed samples, nodata lies far from all real values, so it would spoil the look if it stood in just
/// one band. This gives that value for such a page, if `count` of its bands are three.
std::optional<double> stray_nodata_of(const Page& page, int count);

/// In interleaved host pixels of three bands, makes a pixel wholly nodata if any of its bands is.
void spread_nodata(PixelView pixels, double nodata);

/// The page's strips, with only the first `count` bands and with any `nodata` spread, on that device.
TiledPicture strips_of(Page& page, int count, std::optional<double> nodata, const Device& device);

/// A map's readers take nodata band by band. This makes exactly those samples of `result` nodata that are so
/// in `source`. If nodata `was_spread`, the other bands of those pixels get their values back.
void keep_nodata_by_band(ConstPixelView source, double nodata, bool was_spread, PixelView result);

}  // namespace bromide::app
