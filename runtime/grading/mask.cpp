#include <bromide/blur.h>
#include <bromide/channels.h>
#include <bromide/convert.h>
#include <bromide/histogram.h>
#include <bromide/mask.h>
#include <bromide/transfer.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

#include "checks.h"
#include "grading/steps.h"

namespace bromide {

using detail::fail;

namespace {

constexpr std::string_view op = "mask";

/// A picture's grey and its alpha, each as one channel on the host.
template <class T>
struct Planes {
    Image<T> grey;
    Image<T> alpha;  ///< Empty if the picture has none.
};

/// A band of rows at a time, so that no whole copy of a colour picture is made.
template <class T>
Planes<T> planes_of(ConstPixelView picture) {
    const int width = picture.width(), height = picture.height();
    const PixelFormat& stored = picture.format();
    const bool has_alpha = stored.alpha == AlphaKind::straight || stored.alpha == AlphaKind::premultiplied;
    const bool is_grey = stored.colour_count() == 1;
    if (!is_grey && stored.colour_count() != 3) {
        fail(ErrorCode::invalid_argument, op, "it has ", stored.colour_count(),
             " bands, and must be grey or colour");
    }

    // A mask's values are shares, whatever its encoding, so they are not converted.
    PixelFormat plain =
        PixelFormat::usual(detail::sample_type<T>(), stored.colour_count() + (has_alpha ? 1 : 0));
    plain.encoding = stored.encoding;
    const int channels = plain.channel_count();
    const int band_height = std::clamp((1 << 20) / width, 1, height);
    Image<T> band(width, band_height, channels, Device(), uninitialized);

    Planes<T> planes{Image<T>(width, height, 1, Device(), uninitialized), {}};
    if (has_alpha) {
        planes.alpha = Image<T>(width, height, 1, Device(), uninitialized);
    }
    for (int top = 0; top < height; top += band_height) {
        const Box box{0, top, width, std::min(band_height, height - top)};
        const View<T> rows = band.region({0, 0, width, box.height});
        convert(picture.region(box), PixelView(rows, plain));
        const auto copy_channel = [&](int channel, Image<T>& plane) {
            const ConstPixelView alone(&rows(0, 0, channel), width, box.height,
                                       PixelFormat::usual(plain.type, 1), PixelView(rows).strides());
            convert(alone, plane.region(box));
        };
        if (is_grey) {
            copy_channel(0, planes.grey);
        } else {
            luma(rows, planes.grey.region(box));
        }
        if (has_alpha) {
            copy_channel(channels - 1, planes.alpha);
        }
    }
    return planes;
}

template <class T>
const T* end_of(const Image<T>& plane) {
    return plane.data() + plane.row_stride() * plane.height();
}

template <class T>
T darkest_of(const Image<T>& plane) {
    return *std::min_element(plane.data(), end_of(plane));
}

template <class T>
T brightest_of(const Image<T>& plane) {
    return *std::max_element(plane.data(), end_of(plane));
}

/// From 0 to 255, rounded up so that no level above black is lost. A program that writes true and false often
/// writes 1 and 0; `one` is the level that such a 1 has in the plane.
template <class T>
Image<uint8_t> scaled(Image<T> plane, int one) {
    const bool is_boolean = brightest_of(plane) == one;
    if constexpr (std::is_same_v<T, uint8_t>) {
        if (!is_boolean) {
            return plane;
        }
    }
    const int white = is_boolean ? one : std::numeric_limits<T>::max();
    Image<uint8_t> levels(plane.width(), plane.height(), 1, Device(), uninitialized);
    std::transform(std::as_const(plane).data(), end_of(plane), levels.data(),
                   [white](int level) { return static_cast<uint8_t>((level * 255 + white - 1) / white); });
    return levels;
}

/// 255 where a level is higher than `limit`, and 0 elsewhere.
Image<uint8_t> above(float limit, const Image<uint8_t>& levels) {
    return transfer(levels, TransferFunction{{0, 1}, limit, limit, 0, 255});
}

/// For a picture that has transparent pixels. Its alpha is the mask of a cut-out, or of strokes on an empty
/// layer. But a few pixels that an eraser touched must not undo a mask that was drawn in black and white.
Image<uint8_t> alpha_or_grey(Image<uint8_t> alpha, Image<uint8_t> grey, Warnings& warnings) {
    const Image<uint8_t> visible = above(127, alpha);
    const Histogram greys = histogram(grey, visible);
    const auto count_between = [&](int least, int most) {
        return std::accumulate(greys.counts().row(0) + least, greys.counts().row(0) + most + 1, 0.0);
    };
    const double seen = count_between(0, 255), black = count_between(0, 31), white = count_between(224, 255);
    const double transparent_share = 1 - seen / alpha.width() / alpha.height();
    const bool is_black_and_white = black > 0 && white > 0 && black + white >= 0.9 * seen;
    const bool is_dark_and_light = count_between(0, 127) > 0 && count_between(128, 255) > 0;

    if (is_black_and_white && transparent_share < 0.05) {
        std::transform(visible.data(), end_of(visible), grey.data(), grey.data(), std::bit_and());
        return grey;
    }
    if (is_black_and_white || (is_dark_and_light && transparent_share < 0.01)) {
        warnings.emplace_back(
            "mask: some of it is transparent, so its alpha is the mask; to use its greys, remove the alpha "
            "channel");
    }
    return alpha;
}

template <class T>
Image<uint8_t> levels_of(ConstPixelView picture, Warnings& warnings) {
    constexpr int white = std::numeric_limits<T>::max();
    const int one = picture.format().type == SampleType::int16 ? 2 : 1;
    auto [grey, alpha] = planes_of<T>(picture);
    if (!alpha.empty() && darkest_of(alpha) <= white / 2) {
        return alpha_or_grey(scaled(std::move(alpha), one), scaled(std::move(grey), one), warnings);
    }
    return scaled(std::move(grey), one);
}

Image<uint8_t> moved_to(const Device& device, Image<uint8_t> image) {
    return image.device() == device ? std::move(image) : image.to(device);
}

}  // namespace

Mask::Mask(ConstPixelView picture) {
    if (picture.empty()) {
        fail(ErrorCode::invalid_argument, op, "it has no pixels");
    }
    levels_ = std::make_shared<const Image<uint8_t>>(picture.format().type == SampleType::uint8
                                                         ? levels_of<uint8_t>(picture, warnings_)
                                                         : levels_of<uint16_t>(picture, warnings_));
    brightest_ = brightest_of(*levels_);
    if (brightest_ == 0) {
        fail(ErrorCode::invalid_argument, op, "the mask is empty: it is all black, or all transparent");
    }
}

Image<uint8_t> Mask::measured_area(const Device& device) const {
    return moved_to(device, above(static_cast<float>(brightest_) / 2 - 0.25F, *levels_));
}

Image<uint8_t> Mask::shares(int feather, const Device& device) const {
    detail::require_between(op, "feather", feather, 0, 1e6);
    if (feather < 2) {
        return levels_->to(device);
    }
    // Two boxes make a ramp without corners.
    return moved_to(device, box_blur(box_blur(*levels_, feather / 4), (feather + 2) / 4));
}

void detail::require_size_of(const Mask& mask, std::string_view role, int width, int height) {
    if (width != mask.width() || height != mask.height()) {
        fail(ErrorCode::shape_mismatch, role, "its size is ", width, "x", height, ", but its mask is ",
             mask.width(), "x", mask.height());
    }
}

}  // namespace bromide
