#pragma once

#include <bromide/apply.h>

#include <map>
#include <mutex>
#include <tuple>

#include "transfer/options.h"

namespace bromide::app {

/// A look with the options' --only and --strength. Threads may share it for photos on one device, and it is
/// then baked once for each kind of photo: for a large LUT that takes as long as applying it to a video
/// frame.
class Grade {
public:
    Grade(Look look, const TransferOptions& options) : look_(std::move(look)) {
        look_.only = options.only;
        look_.strength = options.strength;
    }

    const Look& look() const { return look_; }

    void apply(Photo& photo, const ApplyOptions& options) const {
        std::visit([&](auto& image) { apply_look(image, baked_for(image), image, options); }, photo.pixels);
    }

private:
    template <class T>
    using ByChannels = std::map<int, BakedLook<T>>;

    template <class T>
    const BakedLook<T>& baked_for(const Image<T>& image) const {
        const std::lock_guard lock(mutex_);
        auto& baked = std::get<ByChannels<T>>(baked_);
        return baked.try_emplace(image.channels(), look_, image.channels(), image.device()).first->second;
    }

    Look look_;
    mutable std::mutex mutex_;
    mutable std::tuple<ByChannels<uint8_t>, ByChannels<uint16_t>> baked_;
};

}  // namespace bromide::app
