#pragma once

#include <string_view>

namespace bromide::detail {

/// Which channels a match pairs. The source's first `curves` are matched: each to the same channel of the
/// reference, or all to the first of a grey reference.
struct ChannelPairs {
    int curves;
    bool grey_reference;
};

/// Throws, in the name of `op`, for channel counts that cannot be matched.
ChannelPairs pair_channels(std::string_view op, int source_channels, int reference_channels);

}  // namespace bromide::detail
