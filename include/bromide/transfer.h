#pragma once

#include <bromide/histogram.h>
#include <bromide/image.h>
#include <bromide/sample_type.h>

#include <vector>

namespace bromide {

/// A curve: `values`, at least two, spread evenly over the source range and joined by straight lines.
/// A value of 0 gives target_min and 1 gives target_max. Samples beyond the source range take the nearer
/// end; an empty source range gives the first value up to source_min, and the last above it.
struct TransferFunction {
    std::vector<float> values{0, 1};
    float source_min = 0;
    float source_max = 1;
    float target_min = 0;
    float target_max = 1;

    /// The result before any rounding. NaN stays NaN.
    double operator()(double sample) const;
};

/// The curves that give each channel of the source the reference's distribution, in the source's depth.
/// With equal channel counts, all channels are matched. Otherwise a second or fourth channel counts as alpha
/// and gets no curve, and a grey reference serves each colour. To match a grey source to a colour
/// reference, take the histogram of the reference's `luma`. Floats are matched to within one of their equal
/// bins; `measure` and `fit` match them by rank, whatever their range.
std::vector<TransferFunction> match(const Histogram& source, const Histogram& reference);

namespace detail {

struct RawCurves {
    Storage table;
    int channels;
};

void require_valid(const TransferFunction& curve);
RawCurves bake(const std::vector<TransferFunction>& curves, SampleType type, int channels,
               const Device& device);
void transfer(const RawView& image, SampleType type, const RawCurves& curves, const RawView& out);

}  // namespace detail

/// Curves made ready for images of T on one device. Bake once to apply a look to many frames.
template <class T>
class BakedCurves {
public:
    /// Takes a curve for each channel, or one fewer: then the last channel, alpha, passes through.
    BakedCurves(const std::vector<TransferFunction>& curves, int channels, const Device& device = Device())
        : raw_(detail::bake(curves, detail::photo_sample_type<T>(), channels, device)) {}

    /// One curve for all channels.
    BakedCurves(const TransferFunction& curve, int channels, const Device& device = Device())
        : BakedCurves(std::vector<TransferFunction>(channels > 0 ? channels : 0, curve), channels, device) {}

    const detail::RawCurves& raw() const { return raw_; }

private:
    detail::RawCurves raw_;
};

/// Applies curves to a uint8, uint16 or float image of 1 to 4 channels. Integer results are rounded, halves
/// up, and clamped. `out` may be the image itself.
template <class In, class Out>
void transfer(const In& image, const BakedCurves<ElementOf<In>>& curves, Out&& out) {
    using T = ElementOf<In>;
    detail::transfer(detail::readable<T>(image), detail::photo_sample_type<T>(), curves.raw(),
                     detail::writable<T>(out));
}

template <class In, class Out, class = ElementOf<In>, class = ElementOf<Out>>
void transfer(const In& image, const std::vector<TransferFunction>& curves, Out&& out) {
    transfer(image, BakedCurves<ElementOf<In>>(curves, image.channels(), image.device()), out);
}

template <class In, class Out>
void transfer(const In& image, const TransferFunction& curve, Out&& out) {
    transfer(image, BakedCurves<ElementOf<In>>(curve, image.channels(), image.device()), out);
}

template <class In, class Curves = std::vector<TransferFunction>>
Image<ElementOf<In>> transfer(const In& image, const Curves& curves) {
    auto out = detail::image_like(image);
    transfer(image, curves, out);
    return out;
}

/// Applies curves to pixels of any layout. There is one for each channel of their `histogram`, in the pixels'
/// own levels. `out` has the same format, and may be the pixels themselves.
void transfer(ConstPixelView pixels, const std::vector<TransferFunction>& curves, PixelView out);

}  // namespace bromide
