#pragma once

#include <bromide/photo.h>
#include <lcms2.h>

#include <array>
#include <memory>

// Owners for Little CMS handles. Each is null where Little CMS refused.

namespace bromide::io {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using ToneCurve = std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)>;
using ColourTransform = std::unique_ptr<void, decltype(&cmsDeleteTransform)>;

inline Profile own_profile(cmsHPROFILE profile) {
    return {profile, cmsCloseProfile};
}

inline ToneCurve own_curve(cmsToneCurve* curve) {
    return {curve, cmsFreeToneCurve};
}

inline Profile open_profile(const Bytes& icc) {
    return own_profile(icc.empty() ? nullptr : cmsOpenProfileFromMem(icc.data(), icc.size()));
}

inline Profile srgb_profile() {
    return own_profile(cmsCreate_sRGBProfile());
}

inline ColourTransform colour_transform(const Profile& from, cmsUInt32Number from_layout, const Profile& to,
                                        cmsUInt32Number to_layout, cmsUInt32Number intent,
                                        cmsUInt32Number flags = 0) {
    return {from && to ? cmsCreateTransform(from.get(), from_layout, to.get(), to_layout, intent, flags)
                       : nullptr,
            cmsDeleteTransform};
}

inline bool is_grey(const Profile& profile) {
    return profile && cmsGetColorSpace(profile.get()) == cmsSigGrayData;
}

/// Null unless the profile gives the colours of grey or RGB samples.
Profile open_usable_profile(const Bytes& icc);

/// Gives the colour that a usable profile means by a sample. A grey profile reads only the first value.
class Colorimeter {
public:
    explicit Colorimeter(const Profile& profile);

    cmsCIEXYZ measure(const std::array<float, 3>& sample) const;

private:
    ColourTransform to_xyz_;
};

/// The x and y of white, red, green and blue.
using Chromaticities = std::array<double, 8>;

inline constexpr Chromaticities srgb_chromaticities{0.3127, 0.3290, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06};

/// A profile with this curve for each channel.
Profile curve_profile(const ToneCurve& curve, const Chromaticities& points, bool grey);

/// Empty for a null profile.
Bytes serialise(const Profile& profile);

}  // namespace bromide::io
