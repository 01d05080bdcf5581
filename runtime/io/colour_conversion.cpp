#include <bromide/photo.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "colour_space.h"
#include "exif.h"
#include "lcms.h"
#include "parallel.h"

namespace bromide {
namespace io {
namespace {

Profile profile_or_srgb(const Bytes& icc, const char* whose, Warnings& warnings) {
    if (Profile profile = open_usable_profile(icc)) {
        return profile;
    }
    if (!icc.empty()) {
        warnings.push_back(whose + std::string(" colour profile is unusable, and was taken for sRGB"));
    }
    return srgb_profile();
}

/// A profile of the other kind, grey for RGB and RGB for grey, whose greys are as light as this one's.
Profile counterpart(const Profile& profile) {
    const Colorimeter meter(profile);
    constexpr int last = 4095;
    std::vector<uint16_t> luminances;
    for (int step = 0; step <= last; ++step) {
        const float level = static_cast<float>(step) / last;
        const cmsCIEXYZ light = meter.measure({level, level, level});
        luminances.push_back(static_cast<uint16_t>(std::lround(65535 * std::fmin(std::fmax(light.Y, 0), 1))));
    }
    return curve_profile(own_curve(cmsBuildTabulatedToneCurve16(nullptr, last + 1, luminances.data())),
                         srgb_chromaticities, !is_grey(profile));
}

/// Little CMS's shortcuts sample a transform at 33 points an axis, which is too coarse for all but 8-bit RGB.
template <class T>
ColourTransform sample_transform(const Profile& from, const Profile& to, bool grey, int extra_channels) {
    const cmsUInt32Number layout = COLORSPACE_SH(grey ? PT_GRAY : PT_RGB) | CHANNELS_SH(grey ? 1 : 3) |
                                   EXTRA_SH(extra_channels) | BYTES_SH(sizeof(T));
    return colour_transform(
        from, layout, to, layout, INTENT_RELATIVE_COLORIMETRIC,
        cmsFLAGS_BLACKPOINTCOMPENSATION | (grey || sizeof(T) > 1 ? cmsFLAGS_NOOPTIMIZE : 0));
}

/// In place, Little CMS steps over alpha.
template <class T>
bool convert_colours(View<T> pixels, const Profile& from, const Profile& to, int threads) {
    const ColourTransform transform = sample_transform<T>(from, to, false, pixels.channels() - 3);
    if (transform) {
        parallel_for(pixels.height(), threads, [&](int y) {
            cmsDoTransform(transform.get(), pixels.row(y), pixels.row(y), pixels.width());
        });
    }
    return transform != nullptr;
}

template <class T>
bool convert_greys(View<T> pixels, const Profile& from, const Profile& to, int threads) {
    const ColourTransform transform = sample_transform<T>(from, to, true, 0);
    if (!transform) {
        return false;
    }
    std::vector<T> levels(std::numeric_limits<T>::max() + 1);
    std::iota(levels.begin(), levels.end(), T{0});
    cmsDoTransform(transform.get(), levels.data(), levels.data(), levels.size());
    parallel_for(pixels.height(), threads, [&](int y) {
        T* sample = pixels.row(y);
        for (int x = 0; x < pixels.width(); ++x, sample += pixels.channels()) {
            *sample = levels[*sample];
        }
    });
    return true;
}

}  // namespace
}  // namespace io

Warnings convert_colour_space(Photo& photo, const Metadata& destination, int threads) {
    const bool grey = photo.is_grey();
    const Bytes own_icc = io::effective_icc_profile(photo.metadata, grey);
    const Bytes wanted_icc = io::effective_icc_profile(destination, grey);
    Warnings warnings;
    io::Profile from = io::profile_or_srgb(own_icc, "the", warnings);
    io::Profile to = io::profile_or_srgb(wanted_icc, "the destination's", warnings);
    if (same_colour_space(photo.metadata, destination)) {
        return own_icc == wanted_icc ? Warnings() : warnings;
    }
    if (io::relies_on_cicp(photo.metadata) || io::relies_on_cicp(destination)) {
        return {"the colours were not converted: no profile stands for a cICP colour space such as HDR's"};
    }

    if (io::is_grey(from) != grey) {
        from = io::counterpart(from);
    }
    const bool other_kind = io::is_grey(to) != grey;
    if (other_kind) {
        to = io::counterpart(to);
    }
    const auto convert = [&](auto& image) {
        return grey ? io::convert_greys(image.view(), from, to, threads)
                    : io::convert_colours(image.view(), from, to, threads);
    };
    if (!std::visit(convert, photo.pixels)) {
        return {"the colours were not converted: the destination's colour profile can only be read from"};
    }
    for (const auto& [metadata, whose] : {std::pair{&std::as_const(photo).metadata, "this picture's "},
                                          {&destination, "the other picture's "}}) {
        if (const std::optional<std::string> tag = io::doubtful_colour_tag(*metadata)) {
            warnings.push_back("the tones were converted because of " + (whose + *tag) +
                               ", which many viewers ignore");
        }
    }
    photo.metadata.png_colour_chunks = destination.png_colour_chunks;
    // A profile that the destination's cICP overrules is not handed on.
    const Bytes handed_on = wanted_icc == destination.icc_profile ? wanted_icc : Bytes();
    // Without a profile, the EXIF would still say Adobe RGB.
    const bool needs_own_profile =
        handed_on.empty() ? !grey && io::exif_says_adobe_rgb(photo.metadata.exif) : other_kind;
    photo.metadata.icc_profile = needs_own_profile ? io::serialise(to) : handed_on;
    return warnings;
}

}  // namespace bromide
