#include "clips/frame_layout.h"

#include <bromide/convert.h>

#include <array>
#include <cstring>

#include "converted_rows.h"
#include "text.h"

namespace bromide::io {
namespace {

void set_matrix(detail::YcbcrLayout& planes, std::string name, Warnings& warnings) {
    // As in players, a clip with no tag is taken for BT.709 if it is larger than standard television.
    if (name.empty()) {
        name = planes.width >= 1280 || planes.height > 576 ? "bt709" : "smpte170m";
    }
    static const std::map<std::string, std::pair<double, double>> shares{
        {"bt709", {0.2126, 0.0722}}, {"bt470bg", {0.299, 0.114}},   {"smpte170m", {0.299, 0.114}},
        {"fcc", {0.30, 0.11}},       {"smpte240m", {0.212, 0.087}}, {"bt2020nc", {0.2627, 0.0593}}};
    if (const auto found = shares.find(name); found != shares.end()) {
        std::tie(planes.red_share, planes.blue_share) = found->second;
    } else {
        warnings.push_back("its colour matrix, " + plain_ascii(name) + ", was taken for BT.709's");
    }
}

}  // namespace

FrameLayout::FrameLayout(const ClipFacts& clip, Warnings& warnings) : has_alpha_(clip.has_alpha()) {
    const Facts& stored = clip.pixel_format;
    planes_.width = static_cast<int>(clip.video.number("width"));
    planes_.height = static_cast<int>(clip.video.number("height"));
    planes_.bits = std::clamp(clip.bits(), 8, 16);
    const bool is_deep = planes_.bits > 8;
    const bool is_rgb = stored.number("flags.rgb") + stored.number("flags.palette") > 0 ||
                        starts_with(stored.text("name"), "xyz");
    is_ycbcr_ = !is_rgb && stored.number("nb_components") >= 3;
    if (!is_ycbcr_) {
        const int channels = (is_rgb ? 3 : 1) + (has_alpha_ ? 1 : 0);
        constexpr std::array shallow{"gray", "ya8", "rgb24", "rgba"},
            deep{"gray16le", "ya16le", "rgb48le", "rgba64le"};
        name_ = (is_deep ? deep : shallow)[channels - 1];
        format_ = PixelFormat::usual(planes_.type(), channels);
        return;
    }
    // The "j" is FFmpeg's older way to say that the range is full.
    const bool has_j = starts_with(stored.text("name"), "yuvj");
    planes_.is_full_range = has_j || clip.video.text("color_range") == "pc";
    planes_.halves_columns = stored.number("log2_chroma_w") > 0;
    planes_.halves_rows = planes_.halves_columns && stored.number("log2_chroma_h") > 0;
    set_matrix(planes_, clip.video.text("color_space"), warnings);
    name_ = std::string(has_alpha_ ? "yuva"
                        : has_j    ? "yuvj"
                                   : "yuv") +
            (planes_.halves_rows      ? "420p"
             : planes_.halves_columns ? "422p"
                                      : "444p") +
            (is_deep ? std::to_string(planes_.bits) + "le" : "");
    format_ = {planes_.type()};
}

std::size_t FrameLayout::frame_bytes() const {
    return is_ycbcr_ ? (has_alpha_ ? 2 : 1) * planes_.luma_bytes() + 2 * planes_.chroma_bytes()
                     : format_.channel_count() * planes_.luma_bytes();
}

bool FrameLayout::is_plain(ConstPixelView pixels) const {
    return pixels.device() == Device() && pixels.format() == format_ && is_interleaved(pixels) &&
           pixels.strides().row > 0;
}

void FrameLayout::to_pixels(const Bytes& frame, PixelBuffer& pixels) const {
    if (pixels.width() != planes_.width || pixels.height() != planes_.height || !is_plain(pixels)) {
        pixels = PixelBuffer(planes_.width, planes_.height, format_);
    }
    if (is_ycbcr_) {
        detail::ycbcr_to_rgb(planes_, frame.data(), pixels);
    } else {
        convert({frame.data(), planes_.width, planes_.height, format_}, pixels);
    }
}

/// A few rows at a time, so that a frame which has changed costs next to nothing.
bool FrameLayout::shows(const Bytes& frame, ConstPixelView rgb) const {
    constexpr int rows_at_once = 16;
    PixelBuffer rows(planes_.width, rows_at_once, format_);
    for (int top = 0; top < planes_.height; top += rows_at_once) {
        const PixelView own =
            rows.region({0, 0, planes_.width, std::min(rows_at_once, planes_.height - top)});
        detail::ycbcr_to_rgb(planes_, frame.data(), own, top);
        for (int y = 0; y < own.height(); ++y) {
            if (std::memcmp(own.address(0, y), rgb.address(0, top + y), own.strides().row) != 0) {
                return false;
            }
        }
    }
    return true;
}

void FrameLayout::replace_pixels(ConstPixelView pixels, Bytes& frame) const {
    if (pixels.width() != planes_.width || pixels.height() != planes_.height) {
        throw Error(ErrorCode::shape_mismatch, "the pixels do not have the size of the clip's frames");
    }
    if (!is_ycbcr_) {
        convert(pixels, {frame.data(), planes_.width, planes_.height, format_});
        return;
    }
    PixelBuffer plain;
    if (!is_plain(pixels)) {
        plain = PixelBuffer(planes_.width, planes_.height, format_);
        convert(pixels, plain);
        pixels = plain;
    }
    if (!shows(frame, pixels)) {
        detail::rgb_to_ycbcr(planes_, pixels, frame.data());
    }
}

}  // namespace bromide::io
