#pragma once

#include <bromide/bromide.h>

#include <functional>
#include <string>
#include <vector>

#include "reference/difference.h"
#include "reference/noise.h"

namespace bromide::verify {

/// The largest differences of a device's result, in the output's own units.
struct Errors {
    double from_host = 0;
    double from_reference = 0;
};

struct Check {
    std::string name;
    double allowed;

    /// Runs the op on a picture of this many channels.
    std::function<Errors(const Device&, int channels)> run;
};

void add_core_checks(std::vector<Check>& checks);
void add_filter_checks(std::vector<Check>& checks);
void add_look_checks(std::vector<Check>& checks);

/// Noise on a device, as a region at an odd offset, of a size that no tile divides.
template <class T>
class Sample {
public:
    static constexpr Box box{3, 1, 331, 157};

    Sample(int channels, const Device& device, uint64_t seed = 1)
        : whole_(reference::noise<T>(box.width + 5, box.height + 2, channels, seed).to(device)) {}

    View<const T> view() const { return whole_.region(box); }
    Image<T> on_host() const { return {view(), Device()}; }

private:
    Image<T> whole_;
};

/// `op` takes a View of noise on any device, and `plain` takes the same noise as a host Image.
template <class T, class Op, class Plain>
Check make_check(const std::string& name, double allowed, const Op& op, const Plain& plain) {
    return {name + " " + to_string(detail::sample_type<T>()), allowed,
            [=](const Device& device, int channels) {
                const Sample<T> there(channels, device), here(channels, Device());
                const auto result = op(there.view()).to(Device());
                return Errors{reference::largest_difference(result, op(here.view())),
                              reference::largest_difference(result, plain(here.on_host()))};
            }};
}

/// A second input to go with `image`: on its device, and the same on every device.
template <class T, class Pixels>
Image<T> companion_of(const Pixels& image, int channels) {
    return reference::noise<T>(image.width(), image.height(), channels, 2).to(image.device());
}

}  // namespace bromide::verify
