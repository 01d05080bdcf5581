#include "pixels/working.h"

#include "pixels/conversion.h"

namespace bromide::detail {

PixelFormat working_format(const PixelFormat& format) {
    const bool keeps_type = is_working_type(format.type) && format.encoding == Encoding::srgb;
    return {keeps_type ? format.type : SampleType::float32,
            format.colour_count() == 1 ? Channels::grey : Channels::rgb,
            has_alpha(format) ? AlphaKind::straight : format.alpha};
}

std::optional<RawView> as_working(const RawPixels& pixels, const PixelFormat& working) {
    PixelFormat format = pixels.format;
    if (format.channels == Channels::bands) {
        format.channels = format.bands == 1 ? Channels::grey : Channels::rgb;
        format.bands = 0;
    }
    return format == working ? as_view(pixels) : std::nullopt;
}

std::optional<RawView> as_reversed_working(const RawPixels& pixels, const PixelFormat& working) {
    PixelFormat reversed = working;
    reversed.channels = Channels::bgr;
    return pixels.format == reversed ? as_view(pixels) : std::nullopt;
}

RawView shape_of(const RawPixels& pixels) {
    return {pixels.device, nullptr, 0, pixels.width, pixels.height, pixels.format.channel_count()};
}

RawView Scratch::like(const RawView& model, SampleType type) {
    const RawView& held = storage_.view();
    if (held.width != model.width || held.height < model.height || held.channels != model.channels ||
        held.element_size != sample_bytes(type) || held.device != model.device) {
        storage_ = Storage(1);
        storage_ = Storage(model.width, model.height, model.channels, sample_bytes(type), model.device);
    }
    return storage_.view().region({0, 0, model.width, model.height});
}

WorkingPixels to_working(const RawPixels& pixels, const PixelFormat& working, std::optional<float> nodata,
                         Scratch& scratch) {
    const std::optional<RawView> direct = as_working(pixels, working);
    return direct ? WorkingPixels{*direct, working, nodata} : working_copy(pixels, working, nodata, scratch);
}

WorkingPixels working_copy(const RawPixels& pixels, const PixelFormat& working, std::optional<float> nodata,
                           Scratch& scratch) {
    const RawView view = scratch.like(shape_of(pixels), working.type, working.channel_count());
    // Floats may be in other units than the pixels, so nodata is recognised on the way.
    const bool marks_nodata = working.type == SampleType::float32;
    convert_directly(pixels, as_pixels(view, working), {0, 1, marks_nodata ? nodata : std::nullopt});
    return {view, working, marks_nodata ? std::nullopt : nodata};
}

RawView int16_as_uint16(const RawView& floats, Scratch& scratch) {
    return rescaled_to_uint16(floats, -32768.0F / 32767, 32767.0F / 65535, scratch);
}

RawView rescaled_to_uint16(const RawView& floats, float shift, float gain, Scratch& scratch) {
    const RawView codes = scratch.like(floats, SampleType::uint16);
    convert_directly(as_pixels(floats, PixelFormat::usual(SampleType::float32, floats.channels)),
                     as_pixels(codes, PixelFormat::usual(SampleType::uint16, floats.channels)),
                     {shift, gain});
    return codes;
}

}  // namespace bromide::detail
