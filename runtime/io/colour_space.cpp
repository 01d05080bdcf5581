#include "colour_space.h"

#include <png.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

#include "lcms.h"
#include "text.h"

namespace bromide {
namespace io {
namespace {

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

/// Like a viewer, this and the next ignore a chunk that makes no sense.
double gamma_of(const Metadata& metadata) {
    const Bytes* chunk = find_chunk(metadata, "gAMA", 4);
    const double inverse = chunk != nullptr ? png_fixed_point_at(*chunk, 0) : 0;
    return inverse >= 0.01 && inverse <= 100 ? 1 / inverse : srgb_gamma;
}

Chromaticities chromaticities_of(const Metadata& metadata) {
    Chromaticities points{};
    if (const Bytes* chunk = find_chunk(metadata, "cHRM", 4 * points.size())) {
        for (std::size_t i = 0; i < points.size(); ++i) {
            points[i] = png_fixed_point_at(*chunk, i);
        }
    }
    const bool white_has_light = points[1] > 0;
    return white_has_light && *std::max_element(points.begin(), points.end()) <= 1 ? points
                                                                                   : srgb_chromaticities;
}

/// Writers that mean sRGB often say so with these two chunks alone.
bool stands_for_srgb(double gamma, const Chromaticities& points) {
    return std::abs(gamma - srgb_gamma) < 0.05 &&
           std::equal(points.begin(), points.end(), srgb_chromaticities.begin(),
                      [](double a, double b) { return std::abs(a - b) < 0.002; });
}

/// The primaries and white that a cICP chunk names, from ITU-T H.273.
std::optional<Chromaticities> chromaticities_of_code(int code) {
    switch (code) {
        case 1:
            return srgb_chromaticities;
        case 5:  // PAL
            return {{0.3127, 0.3290, 0.64, 0.33, 0.29, 0.60, 0.15, 0.06}};
        case 6:  // NTSC
        case 7:
            return {{0.3127, 0.3290, 0.630, 0.340, 0.310, 0.595, 0.155, 0.070}};
        case 9:  // BT.2020
            return {{0.3127, 0.3290, 0.708, 0.292, 0.170, 0.797, 0.131, 0.046}};
        case 11:  // DCI-P3
            return {{0.314, 0.351, 0.680, 0.320, 0.265, 0.690, 0.150, 0.060}};
        case 12:  // Display P3
            return {{0.3127, 0.3290, 0.680, 0.320, 0.265, 0.690, 0.150, 0.060}};
        default:
            return {};
    }
}

/// Light is (a x + b)^gamma from x = d on, and c x below: these are gamma, a, b, c and d.
using CurveFormula = std::array<double, 5>;

CurveFormula pure_power(double gamma) {
    // Little CMS before 2.13 cannot invert a curve whose c is 0, although no x is below d.
    return {gamma, 1, 0, 1, 0};
}

/// The same for its transfer function. PQ and HLG go above white, so they have no place among these.
std::optional<CurveFormula> curve_of_code(int code) {
    switch (code) {
        case 1:  // BT.709, BT.601 and BT.2020
        case 6:
        case 14:
        case 15:
            return {{1 / 0.45, 1 / 1.099, 0.099 / 1.099, 1 / 4.5, 0.081}};
        case 4:
            return pure_power(2.2);
        case 5:
            return pure_power(2.8);
        case 8:
            return pure_power(1);
        case 13:  // sRGB
            return {{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045}};
        default:
            return {};
    }
}

Bytes formula_profile(const CurveFormula& formula, const Chromaticities& points, bool grey) {
    constexpr int formula_type = 4;
    return serialise(curve_profile(
        own_curve(cmsBuildParametricToneCurve(nullptr, formula_type, formula.data())), points, grey));
}

/// Empty if no profile can stand for them.
Bytes cicp_profile(const Bytes& cicp, bool grey) {
    const std::optional<Chromaticities> points = chromaticities_of_code(cicp[0]);
    const std::optional<CurveFormula> curve = curve_of_code(cicp[1]);
    const bool full_range_rgb = cicp[2] == 0 && cicp[3] == 1;
    return points && curve && full_range_rgb ? formula_profile(*curve, *points, grey) : Bytes();
}

bool stands_for_srgb(const Bytes& cicp) {
    return cicp == Bytes{1, 13, 0, 1};
}

/// Like a viewer, this takes an unusable profile for sRGB.
Profile profile_as_shown(const Bytes& icc) {
    Profile profile = open_usable_profile(icc);
    return profile ? std::move(profile) : srgb_profile();
}

cmsCIELab to_lab(const cmsCIEXYZ& colour) {
    cmsCIELab lab{};
    cmsXYZ2Lab(cmsD50_XYZ(), &lab, &colour);
    return lab;
}

/// Bytes cannot decide this: dozens of different profiles describe sRGB.
bool profiles_look_alike(const Profile& first_profile, const Profile& second_profile) {
    constexpr std::array<float, 5> levels{0, 0.25F, 0.5F, 0.75F, 1};
    constexpr double just_noticeable = 2.3;
    const Colorimeter first(first_profile);
    const Colorimeter second(second_profile);
    const bool only_greys = is_grey(first_profile) || is_grey(second_profile);
    for (const float red : levels) {
        for (const float green : levels) {
            for (const float blue : levels) {
                if (only_greys && (red != green || green != blue)) {
                    continue;
                }
                const cmsCIELab a = to_lab(first.measure({red, green, blue}));
                const cmsCIELab b = to_lab(second.measure({red, green, blue}));
                if (cmsDeltaE(&a, &b) > just_noticeable) {
                    return false;
                }
            }
        }
    }
    return true;
}

/// The cICP chunk, unless it is to be passed over for a profile because Bromide does not know its codes.
const Bytes* governing_cicp(const Metadata& metadata) {
    constexpr int pq = 16;
    constexpr int hlg = 18;
    const Bytes* cicp = find_cicp(metadata);
    if (cicp == nullptr || metadata.icc_profile.empty()) {
        return cicp;
    }
    const int transfer = (*cicp)[1];
    const bool known =
        transfer == pq || transfer == hlg || (chromaticities_of_code((*cicp)[0]) && curve_of_code(transfer));
    return known ? cicp : nullptr;
}

/// From version 4.4, a profile can name the cICP codes that it was made for.
bool is_made_for(const Profile& profile, const Bytes& cicp) {
    constexpr auto cicp_tag = static_cast<cmsTagSignature>(0x63696370);
    std::array<uint8_t, 12> tag{};  // The four codes come last.
    return cmsReadRawTag(profile.get(), cicp_tag, tag.data(), tag.size()) == tag.size() &&
           std::equal(cicp.begin(), cicp.end(), tag.end() - cicp.size());
}

/// The embedded profile if it agrees with the cICP chunk, and otherwise one made from the chunk.
Bytes profile_under_cicp(const Bytes& cicp, const Bytes& embedded, bool grey) {
    Bytes made = stands_for_srgb(cicp) ? Bytes() : cicp_profile(cicp, grey);
    const Profile profile = open_usable_profile(embedded);
    if (!profile) {
        return made;
    }
    const bool comparable = stands_for_srgb(cicp) || !made.empty();
    const bool agrees =
        comparable ? profiles_look_alike(profile, profile_as_shown(made)) : is_made_for(profile, cicp);
    return agrees ? embedded : made;
}

struct NamedSpace {
    std::string_view name;
    Bytes (*profile)();
};

constexpr std::array<NamedSpace, 7> named_spaces{{
    {"srgb", [] { return Bytes(); }},
    {"display-p3",
     [] {
         return cicp_profile({12, 13, 0, 1}, false);
     }},
    {"adobe-rgb", adobe_rgb_profile},
    {"rec709",
     [] {
         return cicp_profile({1, 1, 0, 1}, false);
     }},
    {"rec1886", [] { return formula_profile(pure_power(2.4), srgb_chromaticities, false); }},
    {"rec2020",
     [] {
         return cicp_profile({9, 14, 0, 1}, false);
     }},
    {"prophoto",
     [] {
         return formula_profile(pure_power(1.8),
                                {0.3457, 0.3585, 0.7347, 0.2653, 0.1596, 0.8404, 0.0366, 0.0001}, false);
     }},
}};

}  // namespace

Bytes effective_icc_profile(const Metadata& metadata, bool grey) {
    // The order is that of PNG's third edition: cICP, a profile, sRGB, and then gAMA and cHRM.
    if (const Bytes* cicp = governing_cicp(metadata)) {
        return profile_under_cicp(*cicp, metadata.icc_profile, grey);
    }
    if (!metadata.icc_profile.empty()) {
        return metadata.icc_profile;
    }
    const double gamma = gamma_of(metadata);
    const Chromaticities points = chromaticities_of(metadata);
    if (find_chunk(metadata, "sRGB", 1) != nullptr || stands_for_srgb(gamma, points)) {
        return {};
    }
    return formula_profile(pure_power(gamma), points, grey);
}

Bytes adobe_rgb_profile() {
    return formula_profile(pure_power(563 / 256.0), {0.3127, 0.3290, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06},
                           false);
}

bool relies_on_cicp(const Metadata& metadata) {
    const Bytes* cicp = governing_cicp(metadata);
    return cicp != nullptr && !stands_for_srgb(*cicp) && effective_icc_profile(metadata, false).empty();
}

std::optional<std::string> doubtful_colour_tag(const Metadata& metadata) {
    if (!metadata.icc_profile.empty()) {
        return {};
    }
    if (const Bytes* cicp = find_cicp(metadata)) {
        const bool has_camera_curve = curve_of_code((*cicp)[1]) == curve_of_code(1);
        return has_camera_curve ? std::optional<std::string>("cICP chunk for video") : std::nullopt;
    }
    const double gamma = gamma_of(metadata);
    const bool is_linear = gamma == 1;  // A program that says so means it.
    if (find_chunk(metadata, "sRGB", 1) != nullptr || stands_for_srgb(gamma, srgb_chromaticities) ||
        is_linear) {
        return {};
    }
    std::array<char, 16> digits{};
    char* const end =
        std::to_chars(digits.data(), &digits.back(), 1 / gamma, std::chars_format::fixed, 5).ptr;
    return "gAMA chunk of " + std::string(digits.data(), end);
}

}  // namespace io

std::vector<std::string> colour_space_names() {
    std::vector<std::string> names(io::named_spaces.size());
    std::transform(io::named_spaces.begin(), io::named_spaces.end(), names.begin(),
                   [](const io::NamedSpace& space) { return space.name; });
    return names;
}

Metadata colour_space_named(std::string_view name) {
    for (const io::NamedSpace& space : io::named_spaces) {
        if (space.name == io::in_lower_case(name)) {
            Metadata metadata;
            metadata.icc_profile = space.profile();
            return metadata;
        }
    }
    throw Error(ErrorCode::invalid_argument, "the colour space must be " +
                                                 io::listed(colour_space_names(), "or") + ", not \"" +
                                                 io::plain_ascii(name) + '"');
}

bool same_colour_space(const Metadata& a, const Metadata& b) {
    if (io::governing_cicp(a) != nullptr && io::governing_cicp(b) != nullptr) {
        return *io::governing_cicp(a) == *io::governing_cicp(b);
    }
    if (io::relies_on_cicp(a) || io::relies_on_cicp(b)) {
        return false;
    }
    const Bytes first = io::effective_icc_profile(a, false);
    const Bytes second = io::effective_icc_profile(b, false);
    return first == second ||
           io::profiles_look_alike(io::profile_as_shown(first), io::profile_as_shown(second));
}

}  // namespace bromide
