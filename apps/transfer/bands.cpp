#include "transfer/bands.h"

#include <bromide/convert.h>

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

TiledPicture strips_of(Page& page, int count, const Device& device) {
    TiledPicture strips = page.strips();
    strips.read = [read = strips.read, count, device,
                   copy = std::make_shared<PixelBuffer>()](const Box& box) {
        ConstPixelView pixels = read(box);
        if (count < pixels.format().colour_count()) {
            pixels = *copy = first_bands(pixels, count);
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

void keep_nodata_by_band(ConstPixelView source, double nodata, PixelView result) {
    switch (source.format().type) {
        case SampleType::uint8:
            keep_nodata(source, static_cast<uint8_t>(nodata), result);
            break;
        case SampleType::uint16:
            keep_nodata(source, static_cast<uint16_t>(nodata), result);
            break;
        case SampleType::int16:
            keep_nodata(source, static_cast<int16_t>(nodata), result);
            break;
        case SampleType::float32:
            keep_nodata(source, static_cast<float>(nodata), result);
            break;
        default:
            break;  // Maps of half floats mark their gaps with NaN.
    }
}

}  // namespace bromide::app
