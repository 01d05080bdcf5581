// The library's side of video. tests/formats/ judges the clips themselves, with ffprobe.

#include <bromide/clips.h>

#include "fixtures.h"
#include "support/catch.h"
#include "support/errors.h"

using namespace bromide;
using namespace bromide::test;

TEST_CASE("a clip is written once for each frame that is read, and appears only when it is whole") {
    const ScratchFolder folder;
    REQUIRE(run_program(
                "ffmpeg", folder,
                {"-f", "lavfi", "-i", "testsrc=s=32x18", "-frames:v", "3", "-pix_fmt", "yuv420p", "in.mp4"})
                .status == 0);
    CHECK((is_clip(folder.file("in.mp4")) && !is_clip(folder.file("absent.mp4"))));
    ClipReader reader(folder.file("in.mp4"));
    CHECK(reader.expected_frames() == 3);
    check_error(ErrorCode::file_format, "must end in", [&] { ClipWriter(reader, folder.file("out.gif")); });
    check_error(ErrorCode::invalid_argument, "name=value", [&] {
        ClipWriter(reader, folder.file("out.mkv"), {"", {}, {"-y x"}});
    });

    ClipWriter writer(reader, folder.file("out.mkv"), {"ffv1"});
    Image<uint16_t> white(32, 18, 1);
    fill(white, 65535);
    check_error(ErrorCode::invalid_argument, "straight after", [&] { writer.write(white); });
    while (reader.next()) {
        check_error(ErrorCode::shape_mismatch, "size", [&] { writer.write(white.region({0, 0, 2, 2})); });
        writer.write(white);
        check_error(ErrorCode::invalid_argument, "straight after", [&] { writer.write(white); });
        check_error(ErrorCode::invalid_argument, "all its frames", [&] { writer.commit(); });
    }
    CHECK(folder.file_names().size() == 1);
    CHECK(writer.commit().empty());

    int frames = 0;
    for (ClipReader written(folder.file("out.mkv")); std::optional<Page> frame = written.next(); ++frames) {
        CHECK(measure(frame->pixels()).levels.count(255, 2) == 32 * 18);
    }
    CHECK(frames == 3);
}
