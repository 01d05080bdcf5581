#pragma once

#include <bromide/image.h>
#include <bromide/look.h>
#include <bromide/pixels.h>
#include <bromide/progress.h>

#include <memory>
#include <optional>

namespace bromide {

/// A part of a larger picture.
struct Tile {
    Box box;
    int picture_width = 0;
    int picture_height = 0;
};

/// What depends on a pixel's place or neighbours, and so is no part of a Look.
struct ApplyOptions {
    /// One channel, of the output's size and device: 255 for the whole change, 0 for none, and a share in
    /// between.
    std::optional<View<const uint8_t>> mask;

    /// Pixels whose colours all have this value are left alone. An integer result that would have it is moved
    /// by one level.
    std::optional<float> nodata;

    /// For integers: fills the gaps that a steep look leaves between levels with noise that keeps local
    /// means.
    std::optional<uint32_t> dither_seed;

    /// Passes the change through the guided filter, so that noise, JPEG blocks and fine texture keep their
    /// contrast.
    bool keep_detail = false;

    /// 0 to 1, on top of the look's own strength. It is for a slider: changing it bakes nothing again.
    float strength = 1;

    /// Makes the output this part of a picture, with the very bytes that it would have in the whole result.
    /// The input must then be the picture's `source_box(options)`.
    std::optional<Tile> tile{};

    Progress progress{};
};

/// The part of the picture that `options.tile` is made from: the tile itself, and under `keep_detail` a
/// margin around it. Throws if there is no tile.
Box source_box(const ApplyOptions& options);

namespace detail {
class LookCache;
}

/// A look that keeps the tables which it bakes for each kind of pixels and each device. Make one to apply a
/// look to many tiles or frames, from any thread. Copies are cheap, and share the tables.
class PreparedLook {
public:
    /// Throws if the look is not valid.
    PreparedLook(Look look);

    const Look& look() const;

    // For Bromide's own functions.
    const detail::LookCache& cache() const { return *cache_; }

private:
    std::shared_ptr<const detail::LookCache> cache_;
};

/// Applies a look to pixels of any layout. `out` has their format, with any strides, and may be the pixels
/// themselves unless they have a margin. Alpha passes through, and a grey picture takes the luma of its
/// result. Integers are rounded and clamped. Floats are not clamped, except to the look's `range` when it
/// changes only tone or colour, and one that is NaN or infinite stays as it is.
void apply_look(ConstPixelView pixels, const PreparedLook& look, PixelView out,
                const ApplyOptions& options = {});

namespace detail {

/// What a BakedLook<T> holds.
struct RawLook {
    PreparedLook look;
    SampleType type;
    int channels;
    Device device;
};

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

/// The same for a uint8, uint16 or float image of 1 to 4 channels, of which a second or fourth is alpha.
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
