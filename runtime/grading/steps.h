#pragma once

#include <bromide/grading.h>

#include <string_view>

#include "progress_part.h"

// What the parts of the Grading layer share.

namespace bromide::detail {

/// For a step that takes the work from the share `from` to the share `to`.
inline Progress part_of(const Progress& progress, double from, double to) {
    if (!progress) {
        return {};
    }
    return [&progress, from, to](double share) { return progress(from + (to - from) * share); };
}

/// Tells `progress`, and throws if it cancels.
inline void report_progress(const Progress& progress, double share) {
    ProgressPart("grade", progress).report(share);
}

/// Throws unless the picture, which `role` names, has the mask's size.
void require_size_of(const Mask& mask, std::string_view role, int width, int height);

/// The pixels of one box, checked.
ConstPixelView read_box(const TiledPicture& picture, std::string_view role, const Box& box);

/// `area` is empty, or a mask of the whole picture on the tiles' device. `options` has no mask.
Colours measure_tiles(const TiledPicture& picture, std::string_view role, Method method,
                      const MeasureOptions& options, const Image<uint8_t>& area);

/// The look by a method that was chosen for colours that were measured for `automatic`.
Look fit_as(Method method, Colours source, Colours reference, const FitOptions& options);

/// Puts the options' `only` and `strength` into a look.
Grade finished(Look look, const GradeOptions& options);

}  // namespace bromide::detail
