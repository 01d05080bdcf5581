#pragma once

#include <bromide/image.h>
#include <bromide/look.h>

#include <memory>
#include <optional>

namespace bromide {

/// What depends on a pixel's place or neighbours, and so is no part of a Look.
struct ApplyOptions {
    /// One channel, on the image's device: 255 for the whole change, 0 for none, and a share in between.
    std::optional<View<const uint8_t>> mask;

    /// Pixels whose colours all have this value are left alone. An integer result that would have it is moved
    /// by one level.
    std::optional<float> nodata;

    /// For integers: fills the gaps that a steep look leaves between levels with noise that keeps local
    /// means.
    std::optional<uint32_t> dither_seed;

    /// Passes the change through the guided filter, so that noise, JPEG blocks and fine texture keep their
    /// contrast. It takes scratch memory for two float copies of the image.
    bool keep_detail = false;
};

namespace detail {

struct RawLook;
std::shared_ptr<const RawLook> bake(const Look& look, SampleType type, int channels, const Device& device);
void apply_look(const RawView& image, const RawLook& look, const RawView& out, const ApplyOptions& options);

}  // namespace detail

/// A look made ready for images of T on one device. Bake once to apply it to many frames, from any thread.
template <class T>
class BakedLook {
public:
    BakedLook(const Look& look, int channels, const Device& device = Device())
        : raw_(detail::bake(look, detail::photo_sample_type<T>(), channels, device)) {}

    const detail::RawLook& raw() const { return *raw_; }

private:
    std::shared_ptr<const detail::RawLook> raw_;
};

/// Applies a look to a uint8, uint16 or float image of 1 to 4 channels. Alpha passes through, and a grey
/// image takes the luma of its result. Integers are rounded and clamped. Floats are not clamped, unless the
/// look changes only tone or colour, and one that is NaN stays so. `out` may be the image itself.
template <class In, class Out, class T = ElementOf<In>, class = ElementOf<Out>>
void apply_look(const In& image, const BakedLook<ElementOf<In>>& look, Out&& out,
                const ApplyOptions& options = {}) {
    detail::apply_look(detail::readable<T>(image), look.raw(), detail::writable<T>(out), options);
}

template <class In, class Out, class T = ElementOf<In>, class = ElementOf<Out>>
void apply_look(const In& image, const Look& look, Out&& out, const ApplyOptions& options = {}) {
    apply_look(image, BakedLook<T>(look, image.channels(), image.device()), out, options);
}

/// `look` is a Look or a BakedLook.
template <class In, class AnyLook>
Image<ElementOf<In>> apply_look(const In& image, const AnyLook& look, const ApplyOptions& options = {}) {
    auto out = detail::image_like(image);
    apply_look(image, look, out, options);
    return out;
}

}  // namespace bromide
