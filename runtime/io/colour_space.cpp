#include "colour_space.h"

#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <new>
#include <string_view>

#include "lcms.h"

namespace bromide {
namespace io {
namespace {

/// The x and y of white, red, green and blue.
using Chromaticities = std::array<double, 8>;

constexpr Chromaticities srgb_chromaticities{0.3127, 0.3290, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06};
constexpr double srgb_gamma = 2.2;

const Bytes* find_chunk(const Metadata& metadata, std::string_view name, std::size_t size) {
    for (const PngChunk& chunk : metadata.png_colour_chunks) {
        if (chunk.name == name && chunk.data.size() == size) {
            return &chunk.data;
        }
    }
    return nullptr;
}

const Bytes* find_cicp(const Metadata& metadata) {
    return find_chunk(metadata, "cICP", 4);
}

double png_fixed_point_at(const Bytes& chunk, std::size_t index) {
    return png_get_uint_32(&chunk[4 * index]) / double{PNG_FP_1};
}

double gamma_of(const Metadata& metadata) {
    const Bytes* chunk = find_chunk(metadata, "gAMA", 4);
    return chunk != nullptr && png_fixed_point_at(*chunk, 0) > 0 ? 1 / png_fixed_point_at(*chunk, 0)
                                                                 : srgb_gamma;
}

Chromaticities chromaticities_of(const Metadata& metadata) {
    Chromaticities points = srgb_chromaticities;
    if (const Bytes* chunk = find_chunk(metadata, "cHRM", 4 * points.size())) {
        for (std::size_t i = 0; i < points.size(); ++i) {
            points[i] = png_fixed_point_at(*chunk, i);
        }
    }
    return points;
}

/// Writers that mean sRGB often say so with these two chunks alone.
bool stands_for_srgb(double gamma, const Chromaticities& points) {
    return std::abs(gamma - srgb_gamma) < 0.05 &&
           std::equal(points.begin(), points.end(), srgb_chromaticities.begin(),
                      [](double a, double b) { return std::abs(a - b) < 0.002; });
}

Profile gamma_profile(double gamma, const Chromaticities& points, bool grey) {
    const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(cmsBuildGamma(nullptr, gamma),
                                                                           cmsFreeToneCurve);
    if (!curve) {
        throw std::bad_alloc();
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

/// Gives the colour that a profile means by a sample. Like a viewer, it takes an unusable profile for sRGB.
class Colorimeter {
public:
    explicit Colorimeter(const Bytes& icc) {
        if (!use(open_profile(icc)) && !use(own_profile(cmsCreate_sRGBProfile()))) {
            throw std::bad_alloc();
        }
    }

    bool grey() const { return grey_; }

    cmsCIELab measure(const std::array<float, 3>& rgb) const {
        cmsCIELab lab{};
        cmsDoTransform(transform_.get(), rgb.data(), &lab, 1);
        return lab;
    }

private:
    bool use(const Profile& profile) {
        grey_ = profile && cmsGetColorSpace(profile.get()) == cmsSigGrayData;
        transform_ = colour_transform(profile, grey_ ? TYPE_GRAY_FLT : TYPE_RGB_FLT,
                                      own_profile(cmsCreateLab4Profile(nullptr)), TYPE_Lab_DBL,
                                      INTENT_RELATIVE_COLORIMETRIC);
        return transform_ != nullptr;
    }

    bool grey_ = false;
    ColourTransform transform_{nullptr, cmsDeleteTransform};
};

/// Bytes cannot decide this: dozens of different profiles describe sRGB.
bool profiles_look_alike(const Bytes& first_icc, const Bytes& second_icc) {
    constexpr std::array<float, 5> levels{0, 0.25F, 0.5F, 0.75F, 1};
    constexpr double just_noticeable = 2.3;
    const Colorimeter first(first_icc);
    const Colorimeter second(second_icc);
    for (const float red : levels) {
        for (const float green : levels) {
            for (const float blue : levels) {
                if ((first.grey() || second.grey()) && (red != green || green != blue)) {
                    continue;
                }
                const cmsCIELab a = first.measure({red, green, blue});
                const cmsCIELab b = second.measure({red, green, blue});
                if (cmsDeltaE(&a, &b) > just_noticeable) {
                    return false;
                }
            }
        }
    }
    return true;
}

}  // namespace

Bytes effective_icc_profile(const Metadata& metadata, bool grey) {
    // In PNG, each of these overrides gAMA and cHRM.
    if (!metadata.icc_profile.empty() || find_cicp(metadata) != nullptr ||
        find_chunk(metadata, "sRGB", 1) != nullptr) {
        return metadata.icc_profile;
    }
    const double gamma = gamma_of(metadata);
    const Chromaticities points = chromaticities_of(metadata);
    return stands_for_srgb(gamma, points) ? Bytes() : serialise(gamma_profile(gamma, points, grey));
}

bool relies_on_cicp(const Metadata& metadata) {
    const Bytes srgb_code_points{1, 13, 0, 1};
    const Bytes* cicp = find_cicp(metadata);
    return cicp != nullptr && *cicp != srgb_code_points && metadata.icc_profile.empty();
}

}  // namespace io

bool same_colour_space(const Metadata& a, const Metadata& b) {
    if (io::find_cicp(a) != nullptr && io::find_cicp(b) != nullptr) {
        return *io::find_cicp(a) == *io::find_cicp(b);
    }
    if (io::relies_on_cicp(a) || io::relies_on_cicp(b)) {
        return false;
    }
    const Bytes first = io::effective_icc_profile(a, false);
    const Bytes second = io::effective_icc_profile(b, false);
    return first == second || io::profiles_look_alike(first, second);
}

}  // namespace bromide
