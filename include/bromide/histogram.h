#pragma once

#include <bromide/image.h>
#include <bromide/pixels.h>
#include <bromide/sample_type.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace bromide {

/// A closed interval of sample values.
struct Range {
    float min = 0;
    float max = 0;

    friend bool operator==(const Range& a, const Range& b) { return a.min == b.min && a.max == b.max; }
};

/// How float samples are counted. Integer images always get one bin per level.
struct FloatBins {
    int count = 2048;            ///< 1 to 65536 equal bins.
    std::optional<Range> range;  ///< By default, each channel's finite minimum and maximum.
};

/// 64-bit counts per channel, on the host.
class Histogram {
public:
    /// Zero counts for uint8, uint16 or int16 samples. For int16, bin 0 is the level -32768.
    Histogram(SampleType type, int channels);

    /// Zero counts for float samples, with a range for each channel.
    Histogram(int bins, std::vector<Range> ranges);

    SampleType sample_type() const { return type_; }
    int channels() const { return static_cast<int>(ranges_.size()); }
    int bins() const { return bins_; }
    Range range(int channel = 0) const;

    uint64_t count(int bin, int channel = 0) const { return counts()(bin, channel); }
    uint64_t total(int channel = 0) const;

    /// A column for each bin and a row for each channel.
    View<uint64_t> counts() { return {counts_.data(), bins_, channels()}; }
    View<const uint64_t> counts() const { return {counts_.data(), bins_, channels()}; }

    /// The sample value that a bin stands for: its level, or for floats its centre.
    double level(int bin, int channel = 0) const;

    /// The same counts without the later channels, as when alpha is to be left alone.
    Histogram first_channels(int count) const;

    /// Both must have the same type, channels, bins and ranges.
    Histogram& operator+=(const Histogram& other);
    friend Histogram operator+(Histogram a, const Histogram& b) { return a += b; }

private:
    SampleType type_;
    int bins_;
    std::vector<Range> ranges_;
    std::vector<uint64_t> counts_;
};

namespace detail {
void require_valid_bins(int bins, const Range& range);
Histogram histogram(const RawView& image, SampleType type, const RawView* mask, const FloatBins& bins);
void histogram(const RawView& image, SampleType type, const RawView* mask, const Range* range,
               const RawView& counts);
}  // namespace detail

/// Counts the samples of a uint8, uint16 or float image of 1 to 4 channels. Floats outside the range are
/// left out, as are NaN and infinities.
template <class In, class T = ElementOf<In>>
Histogram histogram(const In& image, const FloatBins& bins = {}) {
    return detail::histogram(detail::readable<T>(image), detail::photo_sample_type<T>(), nullptr, bins);
}

/// Counts only the pixels where the one-channel `mask` is not zero.
template <class In, class T = ElementOf<In>>
Histogram histogram(const In& image, View<const uint8_t> mask, const FloatBins& bins = {}) {
    return detail::histogram(detail::readable<T>(image), detail::photo_sample_type<T>(), &mask.raw(), bins);
}

/// Leaves the counts on the image's device, and does not wait for it. `counts` has a column for each bin
/// and a row for each channel. A float image needs a `range`.
template <class In, class T = ElementOf<In>>
void histogram(const In& image, View<uint64_t> counts, std::optional<Range> range = {},
               std::optional<View<const uint8_t>> mask = {}) {
    detail::histogram(detail::readable<T>(image), detail::photo_sample_type<T>(),
                      mask ? &mask->raw() : nullptr, range ? &*range : nullptr, counts.raw());
}

/// Counts the colours of pixels of any layout: grey, red, green and blue in that order, or each band. They
/// are counted as straight colour, in the pixels' own encoding. Alpha is not counted, nor is a pixel that is
/// fully transparent or where `mask` is zero. Half floats are counted as floats.
Histogram histogram(ConstPixelView pixels, const std::optional<View<const uint8_t>>& mask = {},
                    const FloatBins& bins = {});

}  // namespace bromide
