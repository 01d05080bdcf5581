#include "transfer/bands.h"

#include <bromide/convert.h>

#include <algorithm>
#include <cmath>

namespace bromide::app {

namespace {

template <class Void>
BasicPixelView<Void> channel_of(BasicPixelView<Void> pixels, int channel) {
    return {pixels.address(0, 0, channel),
            pixels.width(),
            pixels.height(),
            {pixels.format().type, Channels::grey},
            pixels.strides()};
}

/// Calls `visit` with the value as a sample of that type. Maps of half floats mark their gaps with NaN.
template <class Visit>
void as_sample(SampleType type, double value, const Visit& visit) {
    if (type == SampleType::uint8) {
        visit(static_cast<uint8_t>(value));
    } else if (type == SampleType::uint16) {
        visit(static_cast<uint16_t>(value));
    } else if (type == SampleType::int16) {
        visit(static_cast<int16_t>(value));
    } else if (type == SampleType::float32) {
        visit(static_cast<float>(value));
    }
}

/// Calls `visit` with each pixel of `result` for which any of the first three bands of `source` is nodata.
template <class T, class Visit>
void for_each_gap(ConstPixelView source, T nodata, PixelView result, const Visit& visit) {
    const int channels = source.format().channel_count();
    for (int y = 0; y < source.height(); ++y) {
        const auto* from = static_cast<const T*>(source.address(0, y));
        auto* to = static_cast<T*>(result.address(0, y));
        for (int x = 0; x < source.width(); ++x, from += channels, to += channels) {
            if (from[0] == nodata || from[1] == nodata || from[2] == nodata) {
                visit(from, to);
            }
        }
    }
}

template <class T>
void keep_nodata(ConstPixelView source, T nodata, PixelView result) {
    const T beside =
        std::is_integral_v<T>
            ? static_cast<T>(nodata > 0 ? nodata - 1 : nodata + 1)
            : static_cast<T>(std::nextafter(static_cast<float>(nodata), nodata > 0 ? 0.0F : 1.0F));
    const int channels = source.format().channel_count(), colours = source.format().colour_count();
    const std::size_t count = static_cast<std::size_t>(source.width()) * channels;
    for (int y = 0; y < source.height(); ++y) {
        const auto* from = static_cast<const T*>(source.address(0, y));
        auto* to = static_cast<T*>(result.address(0, y));
        for (std::size_t i = 0; i < count; ++i) {
            const T measured = to[i] == nodata ? beside : to[i];
            to[i] = from[i] == nodata ? nodata : measured;
        }
        // The loop above is faster for not skipping alpha, which a look never changes.
        for (std::size_t i = colours; i < count && channels > colours; i += channels) {
            to[i] = from[i];
        }
    }
}

}  // namespace

std::string its_first_bands(int count) {
    return count == 1 ? "its first band" : "its first " + std::to_string(count) + " bands";
}

PixelBuffer first_bands(ConstPixelView pixels, int count) {
    PixelFormat format = pixels.format();
    const int all = format.colour_count();
    if (count == all) {
        return convert(pixels, format);
    }
    format.channels = count == 1 ? Channels::grey : count == 3 ? Channels::rgb : Channels::bands;
    format.bands = is_grey_or_rgb(count) ? 0 : count;
    PixelBuffer bands(pixels.width(), pixels.height(), format);
    for (int channel = 0; channel < format.channel_count(); ++channel) {
        convert(channel_of(pixels, channel < count ? channel : all), channel_of(bands.view(), channel));
    }
    return bands;
}

void put_first_bands(ConstPixelView bands, PixelView pixels) {
    for (int band = 0; band < bands.format().colour_count(); ++band) {
        convert(channel_of(bands, band), channel_of(pixels, band));
    }
}

std::optional<double> stray_nodata_of(const Page& page, int count) {
    const SampleType type = page.format().type;
    const std::optional<double>& nodata = page.metadata.nodata;
    return count == 3 && (type == SampleType::int16 || type == SampleType::float32) && nodata &&
                   std::isfinite(*nodata)
               ? nodata
               : std::nullopt;
}

void spread_nodata(PixelView pixels, double nodata) {
    as_sample(pixels.format().type, nodata, [&](auto value) {
        for_each_gap(pixels, value, pixels, [&](auto, auto* pixel) { std::fill_n(pixel, 3, value); });
    });
}

TiledPicture strips_of(Page& page, int count, std::optional<double> nodata, const Device& device) {
    TiledPicture strips = page.strips();
    strips.read = [=, read = strips.read, copy = std::make_shared<PixelBuffer>()](const Box& box) {
        ConstPixelView pixels = read(box);
        if (count < pixels.format().colour_count() || nodata) {
            pixels = *copy = first_bands(pixels, count);
        }
        if (nodata) {
            spread_nodata(*copy, *nodata);
        }
        if (pixels.device() != device) {
            PixelBuffer moved(pixels.width(), pixels.height(), pixels.format(), device);
            convert(pixels, moved);
            pixels = *copy = std::move(moved);
        }
        return pixels;
    };
    return strips;
}

void keep_nodata_by_band(ConstPixelView source, double nodata, bool was_spread, PixelView result) {
    as_sample(source.format().type, nodata, [&](auto value) {
        if (was_spread) {
            for_each_gap(source, value, result, [](const auto* from, auto* to) { std::copy_n(from, 3, to); });
        }
        keep_nodata(source, value, result);
    });
}

}  // namespace bromide::app
