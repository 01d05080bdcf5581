#include <bromide/sequence_grader.h>

#include <memory>

#include "arguments.h"
#include "descriptions.h"
#include "grading.h"
#include "status.h"

using namespace bromide;
using namespace bromide::c_api;

struct bromide_sequence {
    bromide_device device;
    SequenceGrader frames;
};

namespace {

// In the order of the header's constants.
constexpr Sequence modes[] = {Sequence::each, Sequence::pooled, Sequence::smooth, Sequence::deflicker};

SequenceGrader& frames_of(bromide_sequence* sequence) {
    return required(sequence, "sequence").frames;
}

}  // namespace

bromide_status bromide_sequence_new(const bromide_grader* grader, bromide_sequence_mode mode,
                                    const bromide_reference* reference, int neighbours,
                                    bromide_sequence** sequence) {
    return guarded([&] {
        auto& made = cleared(sequence, "sequence");
        const auto& [device, steps] = required(grader, "grader");
        const Sequence kind = named_by(mode, modes, "sequence", "mode");
        const Reference wanted = reference == nullptr ? Reference() : reference->reference;
        if (kind != Sequence::deflicker && wanted.empty()) {
            fail(ErrorCode::invalid_argument, "reference",
                 "it has no picture, and only deflicker can do without");
        }
        made = new bromide_sequence{device, SequenceGrader(steps, kind, wanted, neighbours)};
    });
}

void bromide_sequence_free(bromide_sequence* sequence) {
    delete sequence;
}

bromide_status bromide_sequence_add(bromide_sequence* sequence, const bromide_pixels* frame,
                                    bromide_progress_fn progress, void* user) {
    return guarded([&](Warnings& warnings) {
        warnings = frames_of(sequence).add(input(frame, "frame"), progress_of(progress, user));
    });
}

bromide_status bromide_sequence_add_measurement(bromide_sequence* sequence,
                                                const bromide_measurement* frame) {
    return guarded([&] {
        SequenceGrader& frames = frames_of(sequence);
        frames.add(frame == nullptr ? FrameSurvey() : frames.survey(frame->measurement));
    });
}

bromide_status bromide_sequence_finish(bromide_sequence* sequence) {
    return guarded([&] { frames_of(sequence).finish(); });
}

int bromide_sequence_next_ready(const bromide_sequence* sequence) {
    return sequence != nullptr && sequence->frames.next_is_ready() ? sequence->frames.next() : -1;
}

bromide_status bromide_sequence_apply_next(bromide_sequence* sequence, const bromide_pixels* frame,
                                           const bromide_pixels* out, bromide_progress_fn progress,
                                           void* user) {
    return guarded([&](Warnings& warnings) {
        warnings = frames_of(sequence).apply_next(input(frame, "frame"), output(out, "out"),
                                                  progress_of(progress, user));
    });
}

bromide_status bromide_sequence_take_look(bromide_sequence* sequence, bromide_look** look) {
    return guarded([&] {
        auto& made = cleared(look, "look");
        SequenceGrader& frames = frames_of(sequence);
        auto taken = std::make_unique<bromide_look>(bromide_look{frames.grade_of(frames.next())});
        frames.forget_before(frames.next() + 1);
        made = taken.release();
    });
}

bromide_status bromide_sequence_get_choice(const bromide_sequence* sequence, bromide_method* method,
                                           const char** reason) {
    return guarded([&] { write_choice(required(sequence, "sequence").frames.choice(), method, reason); });
}
