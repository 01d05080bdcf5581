#include <bromide/convert.h>
#include <bromide/pages.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "colour_space.h"
#include "converted_rows.h"
#include "exif.h"
#include "lcms.h"
#include "parallel.h"
#include "stacks.h"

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
                                   EXTRA_SH(extra_channels) | BYTES_SH(sizeof(T)) |
                                   FLOAT_SH(std::is_floating_point_v<T> ? 1 : 0);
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

/// Other samples go through straight floats, a row at a time. Little CMS does not clip those.
bool convert_as_floats(PixelView pixels, const Profile& from, const Profile& to, int threads) {
    const PixelFormat& format = pixels.format();
    const bool grey = format.colour_count() == 1, has_alpha = format.alpha != AlphaKind::none;
    const ColourTransform transform = sample_transform<float>(from, to, grey, has_alpha ? 1 : 0);
    if (transform) {
        parallel_for(pixels.height(), threads, [&](int y) {
            const PixelView row = pixels.region({0, y, pixels.width(), 1});
            PixelBuffer floats =
                convert(row, PixelFormat::usual(SampleType::float32, format.channel_count()));
            void* samples = floats.view().address(0, 0);
            cmsDoTransform(transform.get(), samples, samples, pixels.width());
            convert(floats, row);
        });
    }
    return transform != nullptr;
}

template <class T>
bool convert_integers(PixelView pixels, const Profile& from, const Profile& to, int threads) {
    const View<T> view(static_cast<T*>(pixels.address(0, 0)), pixels.width(), pixels.height(),
                       pixels.format().channel_count(), pixels.strides().row / sizeof(T));
    return view.channels() < 3 ? convert_greys(view, from, to, threads)
                               : convert_colours(view, from, to, threads);
}

bool convert_samples(PixelView pixels, const Profile& from, const Profile& to, int threads) {
    const auto is_plain = [&](SampleType type) {
        return !pixels.empty() && is_interleaved(pixels) &&
               pixels.format() == PixelFormat::usual(type, pixels.format().channel_count());
    };
    return is_plain(SampleType::uint8)    ? convert_integers<uint8_t>(pixels, from, to, threads)
           : is_plain(SampleType::uint16) ? convert_integers<uint16_t>(pixels, from, to, threads)
                                          : convert_as_floats(pixels, from, to, threads);
}

Warnings convert_pixels(PixelView pixels, Metadata& metadata, const Metadata& destination, int threads) {
    require_grey_or_rgb(pixels.format());
    const bool grey = pixels.format().colour_count() == 1;
    const Bytes own_icc = effective_icc_profile(metadata, grey);
    const Bytes wanted_icc = effective_icc_profile(destination, grey);
    Warnings warnings;
    Profile from = profile_or_srgb(own_icc, "the", warnings);
    Profile to = profile_or_srgb(wanted_icc, "the destination's", warnings);
    if (same_colour_space(metadata, destination)) {
        return own_icc == wanted_icc ? Warnings() : warnings;
    }
    if (relies_on_cicp(metadata) || relies_on_cicp(destination)) {
        return {"the colours were not converted: no profile stands for a cICP colour space such as HDR's"};
    }

    if (is_grey(from) != grey) {
        from = counterpart(from);
    }
    const bool other_kind = is_grey(to) != grey;
    if (other_kind) {
        to = counterpart(to);
    }
    if (!convert_samples(pixels, from, to, threads)) {
        return {"the colours were not converted: the destination's colour profile can only be read from"};
    }
    for (const auto& [tagged, whose] :
         {std::pair{&std::as_const(metadata), "this picture's "}, {&destination, "the other picture's "}}) {
        if (const std::optional<std::string> tag = doubtful_colour_tag(*tagged)) {
            warnings.push_back("the tones were converted because of " + (whose + *tag) +
                               ", which many viewers ignore");
        }
    }
    metadata.png_colour_chunks = destination.png_colour_chunks;
    // A profile that the destination's cICP overrules is not handed on.
    const Bytes handed_on = wanted_icc == destination.icc_profile ? wanted_icc : Bytes();
    // Without a profile, the EXIF would still say Adobe RGB.
    const bool needs_own_profile =
        handed_on.empty() ? !grey && exif_says_adobe_rgb(metadata.exif) : other_kind;
    metadata.icc_profile = needs_own_profile ? serialise(to) : handed_on;
    return warnings;
}

}  // namespace
}  // namespace io

Warnings convert_colour_space(Photo& photo, const Metadata& destination, int threads) {
    return io::convert_pixels(photo.view(), photo.metadata, destination, threads);
}

Warnings convert_colour_space(Page& page, const Metadata& destination, int threads) {
    return io::convert_pixels(page.pixels(), page.metadata, destination, threads);
}

}  // namespace bromide
