#include "tiff/colours.h"

#include <array>

#include "cmyk.h"

namespace bromide::io::tiff {
namespace {

template <class T>
RowToRgb through_palette(const Handle& handle, const StoredSamples& samples) {
    std::array<uint16_t*, 3> map{};
    if (library().TIFFGetField(handle.get(), TIFFTAG_COLORMAP, &map[0], &map[1], &map[2]) == 0) {
        throw Error(ErrorCode::file_format, "the TIFF is damaged: its palette is missing");
    }
    const int entries = 1 << samples.bits;
    // Some old programs write a palette of 8-bit values.
    const bool has_bytes = std::all_of(map.begin(), map.end(), [&](const uint16_t* values) {
        return *std::max_element(values, values + entries) < 256;
    });
    constexpr int white = std::numeric_limits<T>::max();
    std::vector<std::array<T, 4>> colours(white + 1);
    for (int entry = 0; entry < entries; ++entry) {
        std::array<T, 4>& colour = colours[static_cast<int>(samples.level_of(entry).value())];
        for (int c = 0; c < 3; ++c) {
            colour[c] = static_cast<T>(map[c][entry] * (has_bytes ? 257 : 1) >> (16 - 8 * sizeof(T)));
        }
        colour[3] = samples.nodata == entry ? 0 : white;
    }
    return [colours = std::move(colours)](ConstPixelView stored, PixelView rgb) {
        const auto* from = static_cast<const T*>(stored.address(0, 0));
        auto* to = static_cast<T*>(rgb.address(0, 0));
        const int from_step = stored.format().channel_count(), to_step = rgb.format().channel_count();
        for (int x = 0; x < rgb.width(); ++x, from += from_step, to += to_step) {
            std::copy_n(colours[*from].begin(), to_step, to);
        }
    };
}

}  // namespace

RowToRgb palette_to_rgb(const Handle& handle, const StoredSamples& samples) {
    return samples.type == SampleType::uint8 ? through_palette<uint8_t>(handle, samples)
                                             : through_palette<uint16_t>(handle, samples);
}

RowToRgb inks_to_rgb(const Bytes& icc_profile, SampleType type, Warnings& warnings) {
    const auto inks = std::make_shared<const Inks>(icc_profile, type, warnings);
    return [inks, size = sample_bytes(type)](ConstPixelView stored, PixelView rgb) {
        const std::size_t width = rgb.width();
        Bytes cmyk(4 * size * width), colours(3 * size * width);
        for (int ink = 0; ink < 4; ++ink) {
            copy_samples(stored.address(0, 0, ink), stored.format().channel_count(), &cmyk[ink * size], 4,
                         width, size);
        }
        inks->to_srgb(cmyk.data(), colours.data(), rgb.width());
        for (int c = 0; c < 3; ++c) {
            copy_samples(&colours[c * size], 3, rgb.address(0, 0, c), rgb.format().channel_count(), width,
                         size);
        }
    };
}

}  // namespace bromide::io::tiff
