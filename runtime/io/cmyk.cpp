#include "cmyk.h"

#include <limits>

#include "parallel.h"

namespace bromide::io {
namespace {

/// Ideal inks, as browsers assume: each one filters its own primary, and black filters all three.
template <class T>
void multiply_inks(const T* cmyk, T* rgb, int pixels) {
    constexpr uint32_t white = std::numeric_limits<T>::max();
    for (int x = 0; x < pixels; ++x, cmyk += 4) {
        for (int channel = 0; channel < 3; ++channel) {
            *rgb++ = static_cast<T>((uint32_t{cmyk[channel]} * cmyk[3] + white / 2) / white);
        }
    }
}

}  // namespace

Inks::Inks(const Bytes& icc_profile, SampleType type, Warnings& warnings)
    : has_bytes_(type == SampleType::uint8),
      transform_(colour_transform(open_profile(icc_profile), has_bytes_ ? TYPE_CMYK_8_REV : TYPE_CMYK_16_REV,
                                  srgb_profile(), has_bytes_ ? TYPE_RGB_8 : TYPE_RGB_16, INTENT_PERCEPTUAL)) {
    if (!transform_ && !icc_profile.empty()) {
        warnings.emplace_back("the CMYK colour profile is unusable, so the colours are approximate");
    }
}

void Inks::to_srgb(const void* cmyk, void* rgb, int pixels) const {
    if (transform_) {
        cmsDoTransform(transform_.get(), cmyk, rgb, pixels);
    } else if (has_bytes_) {
        multiply_inks(static_cast<const uint8_t*>(cmyk), static_cast<uint8_t*>(rgb), pixels);
    } else {
        multiply_inks(static_cast<const uint16_t*>(cmyk), static_cast<uint16_t*>(rgb), pixels);
    }
}

Image<uint8_t> cmyk_to_srgb(View<const uint8_t> cmyk, const Bytes& icc_profile, int threads,
                            Warnings& warnings) {
    const Inks inks(icc_profile, SampleType::uint8, warnings);
    Image<uint8_t> rgb = detail::image_like<uint8_t>(cmyk, 3);
    parallel_for(cmyk.height(), threads, [&](int y) { inks.to_srgb(cmyk.row(y), rgb.row(y), cmyk.width()); });
    return rgb;
}

}  // namespace bromide::io
