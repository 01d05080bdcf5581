#include <climits>

#include "checks.h"
#include "pixels/layout.h"

namespace bromide {

namespace {

/// Planes lie one below the other in a grey image.
detail::Storage storage_for(int width, int height, const PixelFormat& format, const Device& device,
                            Arrangement arrangement) {
    constexpr std::string_view op = "PixelBuffer";
    detail::require_valid(op, format);
    const int channels = format.channel_count();
    detail::require_valid_shape(op, width, height, channels);
    if (arrangement == Arrangement::interleaved) {
        return {width, height, channels, sample_bytes(format.type), device};
    }
    if (height > INT_MAX / channels) {
        detail::fail(ErrorCode::too_large, op, channels, " planes of ", height, " rows cannot be addressed");
    }
    return {width, height * channels, 1, sample_bytes(format.type), device};
}

}  // namespace

PixelBuffer::PixelBuffer(int width, int height, const PixelFormat& format, const Device& device,
                         Arrangement arrangement)
    : format_(format),
      arrangement_(arrangement),
      storage_(storage_for(width, height, format, device, arrangement)) {
    storage_.zero();
}

detail::RawPixels PixelBuffer::raw() const {
    detail::RawPixels pixels = detail::as_pixels(storage_.view(), format_);
    if (arrangement_ == Arrangement::planar) {
        pixels.height /= format_.channel_count();
        pixels.strides = Strides::planar(format_, pixels.strides.row, pixels.strides.row * pixels.height);
    }
    return pixels;
}

PixelBuffer PixelBuffer::to(const Device& device) const {
    PixelBuffer copied;
    copied.format_ = format_;
    copied.arrangement_ = arrangement_;
    copied.storage_ = storage_for(width(), height(), format_, device, arrangement_);
    if (!empty()) {
        detail::copy(storage_.view(), copied.storage_.view());
    }
    return copied;
}

}  // namespace bromide
