#include "looks/methods/fits.h"
#include "looks/methods/mood.h"

namespace bromide::detail {

namespace {

/// A curve with three sliders. Whatever they are, it is smooth and rising, and keeps black black.
struct ToneCurve {
    float brightness = 1;  ///< The slope at black.
    float contrast = 0;
    float white = 1;

    float operator()(float tone) const {
        const float inside = std::clamp(tone, 0.0F, 1.0F);
        const float lit = brightness * inside / (1 + (brightness - 1) * inside);
        return white * (lit + contrast * lit * (1 - lit) * (2 * lit - 1) + tone - inside);
    }
};

/// Goes a part of the way to the reference's tones: all the way would copy how much of it is sky or shadow.
ToneCurve fit_tones(const Mood& ours, const Mood& theirs) {
    // A white backdrop or a blown-out sky would turn grey if white were dimmed.
    const int most_dimming = ours.tones.back() > 0.97F ? 0 : 4;
    ToneCurve best;
    float least = HUGE_VALF;
    for (int brightness = -20; brightness <= 20; ++brightness) {
        for (int contrast = -7; contrast <= 12; ++contrast) {
            for (int dimming = 0; dimming <= most_dimming; ++dimming) {
                const ToneCurve curve{std::exp(0.048F * static_cast<float>(brightness)),
                                      0.05F * static_cast<float>(contrast),
                                      1 - 0.02F * static_cast<float>(dimming)};
                float cost = 0.02F * squared(curve.contrast) + 2 * squared(1 - curve.white) +
                             1e-3F * squared(curve.brightness - 1);
                for (int i = 0; i < Mood::tone_count; ++i) {
                    cost += squared(curve(ours.tones[i]) - (0.35F * ours.tones[i] + 0.65F * theirs.tones[i]));
                }
                if (cost < least) {
                    least = cost;
                    best = curve;
                }
            }
        }
    }
    return best;
}

/// A cast that may be given to a picture. A green one nearly always comes from leaves, and looks sickly.
Tint tamed(Tint cast) {
    const Tint green = std::polar(1.0F, 140 * degree);
    cast -= green * (0.65F * std::max(along(cast, green), 0.0F));
    const float most = 0.11F;
    return cast / std::sqrt(1 + squared(length_of(cast) / most));
}

class NaturalLook {
public:
    NaturalLook(const Mood& ours, const Mood& theirs, bool is_hdr)
        : ours_(ours), their_casts_(theirs.casts), curve_(fit_tones(ours, theirs)), is_hdr_(is_hdr) {
        for (int band = 0; band < 3; ++band) {
            const Tint have = ours.casts[band], want = theirs.casts[band];
            const float likeness = std::max(along(direction_of(have), direction_of(want)), 0.0F);
            const Tint shared =
                direction_of(have + want) * (likeness * std::min(length_of(have), length_of(want)));
            added_[band] = tamed(want - shared);
            removed_[band] = have - shared;
        }
        const float ratio = (theirs.colourfulness + 0.02F) / (ours.colourfulness + 0.02F);
        saturation_ = std::clamp(std::pow(ratio, 0.7F), 0.6F, 1.45F);
        monochrome_ = smooth_step(0.006F, 0.003F, theirs.variety) *
                      smooth_step(0.002F, 0.004F, ours.variety - theirs.variety) *
                      smooth_step(0.12F, 0.08F, theirs.colourfulness);
    }

    Triple operator()(Triple colour) const {
        const Appearance before = Appearance::of(colour);
        const std::array<float, 3> shares = ours_.band_shares(before.tone);
        const auto blend = [&](const std::array<Tint, 3>& bands) {
            return bands[0] * shares[0] + bands[1] * shares[1] + bands[2] * shares[2];
        };
        const float tone = curve_(before.tone);
        // Black and white take no cast.
        const float room = smooth_step(0, 0.12F, before.tone) * smooth_step(1.0F, 0.8F, before.tone);

        // The source's own cast may be its sky. So it is taken only from colours that have it: taken from a
        // grey, it would leave the opposite cast.
        const Tint removed = blend(removed_);
        const float has_it = along(before.tint, removed) / (squared(length_of(removed)) + 1e-6F);
        const Tint shift = blend(added_) * room - removed * (0.55F * smooth_step(0, 1.3F, has_it));
        const float length = length_of(before.tint);
        const float saturation =
            saturation_ < 1 ? saturation_ : 1 + (saturation_ - 1) * smooth_step(0.35F, 0.05F, length);
        const Tint tint = believable(before, before.tint * saturation + shift);

        const Appearance after{tint + (blend(their_casts_) * room - tint) * monochrome_, tone};
        return each_of(within_gamut(after, colour), value_of);
    }

private:
    /// A grey may take any cast, but a thing with a colour of its own keeps its hue, and skin most of all.
    static Tint believable(const Appearance& before, Tint wanted) {
        const float length = length_of(before.tint);
        const Tint hue = direction_of(before.tint);
        const float skin = smooth_step(std::cos(55 * degree), std::cos(25 * degree),
                                       along(hue, std::polar(1.0F, 52 * degree))) *
                           smooth_step(0.26F, 0.17F, length) * smooth_step(0.08F, 0.22F, before.tone);
        const auto softly_within = [](float value, float most) {
            return value / std::sqrt(std::sqrt(1 + squared(squared(value / most))));
        };
        const float free = 0.1F * smooth_step(0.1F - 0.03F * skin, 0, length) + 1e-4F;
        const Tint change = (wanted - before.tint) * std::conj(hue);  // Outwards, and around.
        const float most_outwards = change.real() > 0 ? (0.6F - 0.38F * skin) * length + 0.02F * (1 - skin)
                                                      : (0.55F - 0.3F * skin) * length;
        const float most_around = (0.34F - 0.22F * skin) * length;
        // A sky may pale or turn towards cyan, but a little way towards red makes it lavender.
        const float sky = smooth_step(std::cos(60 * degree), std::cos(30 * degree),
                                      along(hue, std::polar(1.0F, 250 * degree))) *
                          smooth_step(0.005F, 0.035F, length) * smooth_step(0.2F, 0.45F, before.tone);
        const float leeway = change.imag() > 0 ? 1 - 0.75F * sky : 1;
        const Tint allowed(softly_within(change.real(), most_outwards + free),
                           softly_within(change.imag(), leeway * (most_around + free)));
        return length < 1e-6F ? wanted : before.tint + allowed * hue;
    }

    /// Clipping one channel would turn the hue, so a colour that is too bright is dimmed and paled instead.
    Triple within_gamut(const Appearance& appearance, Triple original) const {
        Triple light = appearance.light();
        if (is_hdr_) {
            return light;
        }
        const float grey = std::clamp(light_of(appearance.tone), 0.0F, 1.0F), most = largest_of(light);
        // White itself comes out a rounding error above 1, and has no room to pale in.
        if (most > 1.001F) {
            const float root = std::sqrt(most);
            const Triple dimmed = all_three(grey / root);
            light = dimmed + (light / root - dimmed) * ((1 - dimmed[0]) / (root - dimmed[0]));
        }
        return clamped_to(light, std::min(light_of(smallest_of(original)), 0.0F), 1);
    }

    Mood ours_;
    std::array<Tint, 3> their_casts_, added_{}, removed_{};
    ToneCurve curve_;
    float saturation_;
    float monochrome_;  ///< 1 if the reference is black and white, or toned, and the source is not.
    bool is_hdr_;
};

}  // namespace

ColourMap fit_natural(const SmallPicture& source, const SmallPicture& reference) {
    return NaturalLook(Mood(source), Mood(reference), source.range.max > source.white);
}

}  // namespace bromide::detail
