#pragma once

#include <bromide/bromide.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "peers/peer.h"
#include "reference/difference.h"
#include "reference/noise.h"

namespace bromide::bench {

struct Size {
    int width;
    int height;
    int channels = 1;
    bool as_region = false;  ///< At an odd offset inside a larger image.
};

/// Other work of Bromide's own, with which a case is compared.
struct Baseline {
    std::string name;
    std::function<void()> run;
};

/// A case with its data in place.
struct Job {
    std::function<void()> run;

    /// Spoils the output, so that a check cannot pass on an earlier result.
    std::function<void()> spoil;

    /// The output's distance from a plain loop's, and the most that Bromide's may be.
    std::function<double()> error;
    double tolerance = 0;

    /// The least traffic: each input read once and each output written once.
    std::size_t bytes = 0;

    std::vector<PeerImage> inputs;
    PeerImage output{};

    std::optional<Baseline> baseline{};
};

struct Case {
    std::string op;
    std::string types;
    Size size;
    std::function<Job(const Size&, const Device&)> prepare;

    std::string name() const;
};

/// The sizes that the cases are made from.
struct Sizes {
    Size aligned;  ///< One channel.
    Size ragged;
    Size region;
    Size photo;    ///< RGB.
    Size frame;    ///< RGB, and small.
    Size tenfold;  ///< One channel, with ten times the photo's pixels.
    int stacked_frames;
};

/// The sizes for a device, with each side divided by `shrink`.
Sizes sizes_for(const Device& device, int shrink);

/// Seconds per call of each contender: the median of 7 batches, each ended by a sync. The contenders take
/// turns, so that a change in the machine's speed reaches them all.
std::vector<double> time_calls(const std::vector<std::function<void()>>& contenders, const Device& device);

void add_blur_cases(const Sizes& sizes, std::vector<Case>& cases);
void add_layout_cases(const Sizes& sizes, std::vector<Case>& cases);
void add_sequence_cases(const Sizes& sizes, std::vector<Case>& cases);
void add_look_cases(const Sizes& sizes, std::vector<Case>& cases);
void add_photo_cases(const Sizes& sizes, std::vector<Case>& cases);
void add_primitive_cases(const Sizes& sizes, std::vector<Case>& cases);
void add_slider_cases(const Sizes& sizes, std::vector<Case>& cases);
void add_smooth_cases(const Sizes& sizes, std::vector<Case>& cases);

/// An image on the device under test. Copies share it, so that a Job's functions can hold it.
template <class T>
class Operand {
public:
    Operand(const Size& size, const Device& device)
        : box_{size.as_region ? 3 : 0, size.as_region ? 1 : 0, size.width, size.height},
          whole_(std::make_shared<Image<T>>(size.width + 2 * box_.x, size.height + 2 * box_.y, size.channels,
                                            device)) {}

    Operand(const Image<T>& content, bool as_region, const Device& device)
        : Operand({content.width(), content.height(), content.channels(), as_region}, device) {
        copy(content, view());
    }

    View<T> view() const { return whole_->region(box_); }
    std::size_t bytes() const { return view().raw().row_bytes() * box_.height; }

    PeerImage for_peers() const {
        const detail::RawView raw = view().raw();
        return {static_cast<std::byte*>(raw.memory) + raw.offset,
                raw.width,
                raw.height,
                raw.channels,
                raw.stride_bytes(),
                detail::sample_type<T>()};
    }

private:
    Box box_;
    std::shared_ptr<Image<T>> whole_;
};

template <class T>
Image<T> noise(const Size& size, uint64_t seed = 1) {
    return reference::noise<T>(size.width, size.height, size.channels, seed);
}

/// A Job whose `run` must leave `expected` in `out`. A `tolerance` is relative to max(1, |expected|).
template <class Out, class Expected, class... In>
Job make_job(std::function<void()> run, const Operand<Out>& out, Image<Expected> expected, double tolerance,
             const Operand<In>&... inputs) {
    const auto kept = std::make_shared<Image<Expected>>(std::move(expected));
    return {std::move(run),
            [out] { fill(out.view(), Out{77}); },
            [=] {
                return reference::largest_difference(Image<Out>(out.view(), Device()), *kept,
                                                     tolerance > 0 ? 1 : 0);
            },
            tolerance,
            (out.bytes() + ... + inputs.bytes()),
            {inputs.for_peers()...},
            out.for_peers()};
}

}  // namespace bromide::bench
