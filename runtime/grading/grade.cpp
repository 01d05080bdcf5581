#include <bromide/grading.h>

#include "grading/steps.h"

namespace bromide {

Warnings grade(ConstPixelView source, ConstPixelView reference, PixelView out, const GradeOptions& options,
               const Progress& progress) {
    using detail::part_of;
    const Grader grader(options, source.device());

    Reference wanted(options, source.format().colour_count() == 1);
    wanted.add(reference, {}, part_of(progress, 0, 0.25));
    const Measurement present = grader.measure(source, part_of(progress, 0.25, 0.5));
    const Grade fitted = grader.fit(present.colours, wanted);

    // The last moment at which cancelling leaves `out` untouched.
    detail::report_progress(progress, 0.5);
    const Warnings of_applying = grader.apply(source, fitted, out, part_of(progress, 0.5, 1));

    Warnings all;
    for (const Warnings& some : {grader.warnings(), wanted.warnings(), present.warnings, of_applying}) {
        all.insert(all.end(), some.begin(), some.end());
    }
    return all;
}

}  // namespace bromide
