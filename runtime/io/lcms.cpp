#include "lcms.h"

#include <algorithm>
#include <cstddef>

namespace bromide::io {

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
