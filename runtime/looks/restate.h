#pragma once

#include <bromide/look.h>

// The same look, restated so that the pipelines for one kind of pixels can apply it.

namespace bromide::detail {

/// Whether the look is one curve for all three channels, which then serves a grey picture as it is.
bool has_equal_channels(const Look& look);

/// Whether integer pixels can take the look without being made floats: its PointCurves must fold into
/// `curves`.
bool suits_integers(const Look& look);

/// Whether a grey picture can take the look as one curve, without being made RGB.
bool suits_grey(const Look& look, SampleType type);

/// For pixels of this working type and channel count, which are BGR if `reversed`. For grey, the result is
/// three equal curves.
Look restated(Look look, SampleType type, int channels, bool reversed);

}  // namespace bromide::detail
