#include "transfer/matching.h"

#include <bromide/channels.h>

#include <algorithm>

namespace bromide::app {

Histogram count_visible(const Photo& photo, bool as_grey) {
    const auto count = [&](const auto& image) {
        const auto count_where_visible = [&](const auto& samples) {
            return photo.has_alpha() ? histogram(samples, visibility_mask(image)) : histogram(samples);
        };
        if (as_grey && !photo.is_grey()) {
            return count_where_visible(luma(image));
        }
        return count_where_visible(image).first_channels(photo.is_grey() ? 1 : 3);
    };
    return std::visit(count, photo.pixels);
}

bool is_flat(const Histogram& counts) {
    for (int channel = 0; channel < counts.channels(); ++channel) {
        const uint64_t* bins = counts.counts().row(channel);
        if (*std::max_element(bins, bins + counts.bins()) != counts.total(channel)) {
            return false;
        }
    }
    return true;
}

void apply_curves(const std::vector<TransferFunction>& curves, Photo& photo) {
    std::visit([&](auto& image) { transfer(image, curves, image); }, photo.pixels);
}

}  // namespace bromide::app
