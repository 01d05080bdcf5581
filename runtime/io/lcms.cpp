#include "lcms.h"

#include <algorithm>
#include <cstddef>
#include <new>

namespace bromide::io {
namespace {

ColourTransform to_xyz(const Profile& profile) {
    return colour_transform(profile, is_grey(profile) ? TYPE_GRAY_FLT : TYPE_RGB_FLT,
                            own_profile(cmsCreateXYZProfile()), TYPE_XYZ_DBL, INTENT_RELATIVE_COLORIMETRIC);
}

}  // namespace

Profile open_usable_profile(const Bytes& icc) {
    Profile profile = open_profile(icc);
    return profile && to_xyz(profile) ? std::move(profile) : own_profile(nullptr);
}

Colorimeter::Colorimeter(const Profile& profile) : to_xyz_(to_xyz(profile)) {
    if (!to_xyz_) {
        throw std::bad_alloc();
    }
}

cmsCIEXYZ Colorimeter::measure(const std::array<float, 3>& sample) const {
    cmsCIEXYZ colour{};
    cmsDoTransform(to_xyz_.get(), sample.data(), &colour, 1);
    return colour;
}

Profile curve_profile(const ToneCurve& curve, const Chromaticities& points, bool grey) {
    if (!curve) {
        return own_profile(nullptr);
    }
    const auto point = [&](int index) { return cmsCIExyY{points[2 * index], points[2 * index + 1], 1}; };
    const cmsCIExyY white = point(0);
    const cmsCIExyYTRIPLE primaries{point(1), point(2), point(3)};
    const std::array<cmsToneCurve*, 3> curves{curve.get(), curve.get(), curve.get()};
    return own_profile(grey ? cmsCreateGrayProfile(&white, curve.get())
                            : cmsCreateRGBProfile(&white, &primaries, curves.data()));
}

Bytes serialise(const Profile& profile) {
    cmsUInt32Number size = 0;
    if (!profile || !cmsSaveProfileToMem(profile.get(), nullptr, &size)) {
        return {};
    }
    Bytes icc(size);
    if (!cmsSaveProfileToMem(profile.get(), icc.data(), &size)) {
        return {};
    }
    // A fixed date, 1 January 2000, so that the same job always writes the same bytes.
    constexpr std::array<uint8_t, 12> date{0x07, 0xd0, 0, 1, 0, 1};
    std::copy(date.begin(), date.end(), icc.begin() + offsetof(cmsICCHeader, date));
    return icc;
}

}  // namespace bromide::io
