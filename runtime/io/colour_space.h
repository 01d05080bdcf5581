#pragma once

#include <bromide/photo.h>

namespace bromide::io {

/// The embedded profile, or one made from the PNG chunks that overrule it or stand in for it. Empty means
/// sRGB, unless the metadata `relies_on_cicp`.
Bytes effective_icc_profile(const Metadata& metadata, bool grey);

Bytes adobe_rgb_profile();

/// Whether the colour space is known only from a cICP chunk that no profile can stand for, such as HDR's.
bool relies_on_cicp(const Metadata& metadata);

/// Names the PNG chunk that alone gives a tone curve other than sRGB's, if it is of a kind that programs
/// write by habit and viewers often ignore. ffmpeg, for one, tags every frame of a video so.
std::optional<std::string> doubtful_colour_tag(const Metadata& metadata);

}  // namespace bromide::io
