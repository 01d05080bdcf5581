#include <malloc.h>

#include "grading/scenes.h"

using namespace bromide;
using namespace bromide::test;

namespace {

using Frames = std::vector<Image<uint8_t>>;

double flicker_of(int frame) {
    return 1 + 0.08 * std::sin(frame * 2.1);
}

Frames flickering(int count) {
    Frames frames;
    frames.reserve(count);
    for (int frame = 0; frame < count; ++frame) {
        frames.push_back(scene(1, flicker_of(frame)));
    }
    return frames;
}

Reference reference_of(const Image<uint8_t>& picture, Method method = Method::histogram) {
    Reference reference({method});
    reference.add(picture);
    return reference;
}

/// The loop that the header shows. `waiting` is the most frames that its caller had to hold on to.
Frames run(SequenceGrader& sequence, const Frames& frames, int* waiting = nullptr) {
    Frames results;
    const auto apply_ready = [&] {
        while (sequence.next_is_ready()) {
            sequence.apply_next(frames[sequence.next()], results.emplace_back(scene_width, scene_height, 3));
        }
    };
    for (const Image<uint8_t>& frame : frames) {
        sequence.add(frame);
        apply_ready();
        if (waiting != nullptr) {
            *waiting = std::max(*waiting, sequence.size() - sequence.next());
        }
    }
    sequence.finish();
    apply_ready();
    REQUIRE(results.size() == frames.size());
    return results;
}

}  // namespace

TEST_CASE("frames fed one at a time get the looks that the whole sequence would give them") {
    constexpr int count = 14, neighbours = 3;
    const Frames frames = flickering(count);
    const Image<uint8_t> reference = scene(2, 0.6);
    std::vector<Colours> colours;
    std::vector<std::optional<Look>> looks;
    Colours all;
    for (const Image<uint8_t>& frame : frames) {
        all += colours.emplace_back(measure(frame));
        looks.emplace_back(fit(colours.back(), measure(reference)));
    }

    const Sequence kind = GENERATE(Sequence::each, Sequence::pooled, Sequence::smooth, Sequence::deflicker);
    CAPTURE(kind);
    SequenceGrader sequence(Grader({Method::histogram, 0.8F}), kind, reference_of(reference), neighbours);
    int waiting = 0;
    const Frames results = run(sequence, frames, &waiting);
    CHECK(waiting == (kind == Sequence::each ? 0 : kind == Sequence::pooled ? count : neighbours));
    for (int i = 0; i < count; ++i) {
        Look look = kind == Sequence::each     ? fit(colours[i], measure(reference))
                    : kind == Sequence::pooled ? fit(all, measure(reference))
                    : kind == Sequence::smooth ? smooth_look(looks, colours, i, neighbours)
                                               : deflicker(colours, i, neighbours);
        look.strength = 0.8F;
        CHECK(same(results[i], apply_look(frames[i], look)));
    }
}

TEST_CASE("a long sequence takes no more memory than a short one") {
    const Sequence kind = GENERATE(Sequence::each, Sequence::pooled, Sequence::smooth, Sequence::deflicker);
    CAPTURE(kind);
    const Frames frames = flickering(3);
    SequenceGrader sequence(Grader(), kind, reference_of(scene(2)), 3);
    Image<uint8_t> out(scene_width, scene_height, 3);
    const auto bytes_after = [&](int count) {
        for (int i = 0; i < count; ++i) {
            sequence.add(frames[i % 3]);
            while (sequence.next_is_ready()) {
                sequence.apply_next(frames[sequence.next() % 3], out);
            }
        }
        const auto heap = mallinfo2();
        return heap.uordblks + heap.hblkhd;
    };
    const std::size_t early = bytes_after(30);
    // One frame's histogram alone is 6 kB.
    CHECK(bytes_after(300) < early + 30'000);
}

TEST_CASE("automatic chooses once for a sequence, not by a black frame, and never local") {
    Frames frames = flickering(4);
    frames.insert(frames.begin(), scene(1, 0));
    frames.push_back(scene(5));
    SequenceGrader sequence(Grader({Method::automatic}), Sequence::each,
                            reference_of(scene(1), Method::automatic));
    for (const Image<uint8_t>& frame : frames) {
        CHECK(sequence.is_choosing() == (sequence.size() < 2));
        sequence.add(frame);
    }
    for (int i = 1; i < sequence.size(); ++i) {
        CHECK(sequence.grade_of(i).choice.value_or(MethodChoice()).method == Method::light);
    }
}

TEST_CASE("a frame that could not be read is left alone, and the rest go on") {
    const Sequence kind = GENERATE(Sequence::each, Sequence::smooth, Sequence::deflicker);
    SequenceGrader sequence(Grader(), kind, reference_of(scene(2)), 2);
    const Image<uint8_t> frame = scene(1);
    sequence.add(scene(1, 0.9));
    sequence.add(FrameSurvey());
    sequence.add(frame);
    sequence.add(scene(1, 0.9));
    sequence.finish();
    CHECK(same(apply_look(frame, sequence.grade_of(1).look()), frame));
    CHECK_FALSE(same(apply_look(frame, sequence.grade_of(2).look()), frame));
}

TEST_CASE("a cancelled frame can be given again") {
    const Progress cancel = [](double) { return false; };
    const Image<uint8_t> frame = scene(1);
    Image<uint8_t> out(scene_width, scene_height, 3);
    SequenceGrader sequence(Grader(), Sequence::each, reference_of(scene(2)));
    check_error(ErrorCode::cancelled, "", [&] { sequence.add(frame, cancel); });
    sequence.add(frame);
    check_error(ErrorCode::cancelled, "", [&] { sequence.apply_next(frame, out, cancel); });
    sequence.apply_next(frame, out);
    CHECK((sequence.size() == 1 && same(out, graded(frame, scene(2)))));
}

TEST_CASE("a sequence refuses what is out of turn") {
    Image<uint8_t> frame = scene(1);
    SequenceGrader sequence(Grader(), Sequence::deflicker);
    sequence.add(frame);
    check_error(ErrorCode::invalid_argument, "frame 0 is not ready",
                [&] { sequence.apply_next(frame, frame); });
    check_error(ErrorCode::invalid_argument, "frame 0 is not ready", [&] { sequence.forget_before(1); });
    sequence.finish();
    sequence.apply_next(frame, frame);
    check_error(ErrorCode::invalid_argument, "frame 0 is forgotten", [&] { return sequence.grade_of(0); });
    check_error(ErrorCode::invalid_argument, "finished", [&] { sequence.add(frame); });
    check_error(ErrorCode::invalid_argument, "without a reference",
                [&] { SequenceGrader(Grader(), Sequence::smooth).add(frame); });
    check_error(ErrorCode::invalid_argument, "local",
                [&] { return SequenceGrader(Grader({Method::local}), Sequence::pooled); });
}
