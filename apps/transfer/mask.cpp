#include "transfer/mask.h"

#include <bromide/bromide.h>

#include <algorithm>

#include "common/messages.h"
#include "common/pictures.h"
#include "transfer/faults.h"
#include "transfer/options.h"

namespace bromide::app {

namespace {

template <class T>
T brightest_of(const Image<T>& grey) {
    return *std::max_element(grey.data(), grey.data() + grey.row_stride() * grey.height());
}

template <class T>
Image<uint8_t> shares_of(Image<T> picture) {
    constexpr int white = std::numeric_limits<T>::max();
    const int last = picture.channels() - 1;
    const uint64_t pixels = static_cast<uint64_t>(picture.width()) * picture.height();
    bool in_alpha = false;
    if (last % 2 == 1) {
        const Histogram levels = histogram(picture);
        const uint64_t* alphas = levels.counts().row(last);
        in_alpha = std::any_of(alphas, alphas + white / 2 + 1, [](uint64_t count) { return count > 0; });
    }
    const Image<T> grey = in_alpha ? channel_of(picture, last) : grey_of(std::move(picture));

    // A program that writes true and false often writes 1 and 0.
    const int full = brightest_of(grey) == 1 ? 1 : white;
    Image<uint8_t> shares(grey.width(), grey.height(), 1, Device(), uninitialized);
    std::transform(grey.data(), grey.data() + pixels, shares.data(),
                   [full](int level) { return static_cast<uint8_t>((level * 255 + full - 1) / full); });
    return shares;
}

}  // namespace

Mask::Mask(std::string path, const LoadOptions& options) : path_(std::move(path)) {
    Photo photo = load_photo(path_, options);
    report_warnings(transfer_name, photo.warnings);
    make_upright(photo);
    shares_ = std::visit([](auto& picture) { return shares_of(std::move(picture)); }, photo.pixels);
    brightest_ = brightest_of(shares_);
    if (brightest_ == 0) {
        throw Error(ErrorCode::invalid_argument,
                    path_ + ": the mask is empty: it is all black, or all transparent");
    }
}

void Mask::align(Photo& photo) const {
    const bool turned = photo.metadata.orientation() != Orientation::upright;
    make_upright(photo);
    if (size_of(photo) != size_of(shares_)) {
        throw Misfit("its size is " + size_of(photo) + (turned ? ", turned as its EXIF says" : "") +
                     ", but the mask " + path_ + " is " + size_of(shares_));
    }
}

Image<uint8_t> Mask::measured(const Device& device) const {
    const float half = static_cast<float>(brightest_) / 2 - 0.25F;
    return moved_to(device, transfer(shares_, TransferFunction{{0, 1}, half, half, 0, 255}));
}

Image<uint8_t> Mask::shares(int feather, const Device& device) const {
    if (brightest_ < 128) {
        report_warnings(transfer_name,
                        {path_ + ": the mask is nowhere white, so at most " +
                         std::to_string(brightest_ * 100 / 255 + 1) + "% of the change is made"});
    }
    // Two boxes make a ramp without corners.
    return moved_to(device, box_blur(box_blur(shares_, feather / 4), (feather + 2) / 4));
}

}  // namespace bromide::app
