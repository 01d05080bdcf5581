#pragma once

#include <bromide/exact_match.h>

#include <map>

namespace bromide::reference {

/// For each value of a channel, the share of its samples that are no higher.
template <class T>
std::map<T, double> shares_through(const Image<T>& image, int channel) {
    std::map<T, double> shares;
    const int pixels = image.width() * image.height();
    for (int i = 0; i < pixels; ++i) {
        ++shares[image.data()[i * image.channels() + channel]];
    }
    double through = 0;
    for (auto& [value, share] : shares) {
        through += share;
        share = through / pixels;
    }
    return shares;
}

/// For images with no NaN and no infinity.
template <class Result, class T, class Wanted>
Image<Result> match_exactly(const Image<T>& image, const Image<Wanted>& reference) {
    Image<Result> out(image.width(), image.height(), image.channels());
    for (int c = 0; c < image.channels(); ++c) {
        std::map<double, double> value_at;
        for (const auto& [value, share] : shares_through(reference, c)) {
            value_at[share] = static_cast<double>(value);
        }
        const std::map<T, double> shares = shares_through(image, c);
        for (int i = c; i < image.width() * image.height() * image.channels(); i += image.channels()) {
            const double share = shares.at(image.data()[i]);
            const auto high = value_at.lower_bound(share);
            double result = high->second;
            if (high->first != share && high != value_at.begin()) {
                const auto [low_share, low] = *std::prev(high);
                result = (high->second - low) / (high->first - low_share) * (share - low_share) + low;
            }
            out.data()[i] = static_cast<Result>(result);
        }
    }
    return out;
}

}  // namespace bromide::reference
