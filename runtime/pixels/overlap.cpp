// Whether two sets of pixels with any strides share memory.

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "checks.h"
#include "pixels/layout.h"

namespace bromide::detail {

namespace {

using Run = std::pair<std::intptr_t, std::intptr_t>;

/// cl_mems are not addresses, so their pixels count from 0.
std::intptr_t base_of(const RawPixels& pixels) {
    return pixels.device.backend() == Backend::opencl ? 0 : reinterpret_cast<std::intptr_t>(pixels.memory);
}

bool in_one_space(const RawPixels& a, const RawPixels& b) {
    return a.device == b.device && (a.device.backend() != Backend::opencl || a.memory == b.memory);
}

Run run_of(const RawPixels& pixels) {
    const auto [first, end] = bytes_spanned(pixels);
    return {base_of(pixels) + first, base_of(pixels) + end};
}

/// The stretches of memory that the lines of the pixels take, in rising order. Planes have lines of their
/// own.
std::vector<Run> runs_of(const RawPixels& pixels) {
    const Strides& strides = pixels.strides;
    const bool by_rows = std::abs(strides.row) >= std::abs(strides.pixel);
    const bool planar = std::abs(strides.channel) > std::min(std::abs(strides.row), std::abs(strides.pixel));
    std::vector<Run> runs;
    for (int slot = 0; slot < (planar ? pixels.format.channel_count() : 1); ++slot) {
        const RawPixels plane = planar ? slot_of(pixels, slot) : pixels;
        for (int line = 0; line < (by_rows ? pixels.height : pixels.width); ++line) {
            runs.push_back(run_of(
                plane.region(by_rows ? Box{0, line, pixels.width, 1} : Box{line, 0, 1, pixels.height})));
        }
    }
    std::sort(runs.begin(), runs.end());
    return runs;
}

bool overlap(const RawPixels& a, const RawPixels& b) {
    if (a.empty() || b.empty() || !in_one_space(a, b) || run_of(a).second <= run_of(b).first ||
        run_of(b).second <= run_of(a).first) {
        return false;
    }
    const std::vector<Run> ours = runs_of(a), theirs = runs_of(b);
    for (auto our = ours.begin(), their = theirs.begin(); our != ours.end() && their != theirs.end();) {
        if (our->second <= their->first) {
            ++our;
        } else if (their->second <= our->first) {
            ++their;
        } else {
            return true;
        }
    }
    return false;
}

}  // namespace

bool same_bytes(const RawPixels& a, const RawPixels& b) {
    const int channels = a.format.channel_count();
    return in_one_space(a, b) && base_of(a) + a.offset == base_of(b) + b.offset && a.width == b.width &&
           a.height == b.height && channels == b.format.channel_count() &&
           sample_bytes(a.format.type) == sample_bytes(b.format.type) &&
           (a.height == 1 || a.strides.row == b.strides.row) &&
           (a.width == 1 || a.strides.pixel == b.strides.pixel) &&
           (channels == 1 || a.strides.channel == b.strides.channel);
}

void require_apart(std::string_view op, const RawPixels& input, const RawPixels& output) {
    if (overlap(input, output)) {
        fail(ErrorCode::overlap, op, "the output overlaps an input");
    }
}

}  // namespace bromide::detail
