#pragma once

#include <bromide/photo.h>
#include <lcms2.h>

#include <memory>

// Owners for Little CMS handles. Each is null where Little CMS refused.

namespace bromide::io {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using ColourTransform = std::unique_ptr<void, decltype(&cmsDeleteTransform)>;

inline Profile own_profile(cmsHPROFILE profile) {
    return {profile, cmsCloseProfile};
}

inline Profile open_profile(const Bytes& icc) {
    return own_profile(icc.empty() ? nullptr : cmsOpenProfileFromMem(icc.data(), icc.size()));
}

inline ColourTransform colour_transform(const Profile& from, cmsUInt32Number from_layout, const Profile& to,
                                        cmsUInt32Number to_layout, cmsUInt32Number intent) {
    return {
        from && to ? cmsCreateTransform(from.get(), from_layout, to.get(), to_layout, intent, 0) : nullptr,
        cmsDeleteTransform};
}

}  // namespace bromide::io
