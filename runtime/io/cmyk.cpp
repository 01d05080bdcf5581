#include "cmyk.h"

#include "lcms.h"
#include "parallel.h"

namespace bromide::io {
namespace {

/// Ideal inks, as browsers assume: each one filters its own primary, and black filters all three.
void multiply_inks(const uint8_t* cmyk, uint8_t* rgb, int width) {
    for (int x = 0; x < width; ++x, cmyk += 4) {
        for (int channel = 0; channel < 3; ++channel) {
            *rgb++ = static_cast<uint8_t>((cmyk[channel] * cmyk[3] + 127) / 255);
        }
    }
}

}  // namespace

Image<uint8_t> cmyk_to_srgb(View<const uint8_t> cmyk, const Bytes& icc_profile, int threads,
                            Warnings& warnings) {
    const ColourTransform transform = colour_transform(open_profile(icc_profile), TYPE_CMYK_8_REV,
                                                       srgb_profile(), TYPE_RGB_8, INTENT_PERCEPTUAL);
    if (!transform && !icc_profile.empty()) {
        warnings.emplace_back("the CMYK colour profile is unusable, so the colours are approximate");
    }
    Image<uint8_t> rgb = detail::image_like<uint8_t>(cmyk, 3);
    parallel_for(cmyk.height(), threads, [&](int y) {
        if (transform) {
            cmsDoTransform(transform.get(), cmyk.row(y), rgb.row(y), cmyk.width());
        } else {
            multiply_inks(cmyk.row(y), rgb.row(y), cmyk.width());
        }
    });
    return rgb;
}

}  // namespace bromide::io
