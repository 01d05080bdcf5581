// ffmpeg reads a saved look as Bromide means it.

#include <bromide/cube.h>

#include "cube_looks.h"
#include "fixtures.h"
#include "support/catch.h"

using namespace bromide;
using namespace bromide::test;

TEST_CASE("ffmpeg applies a saved table to within the level that it truncates") {
    const ScratchFolder folder;
    if (run_program("ffmpeg", folder, {"-version"}).status != 0) {
        return skip("ffmpeg is not installed");
    }
    const Image<uint8_t> colours = noise_image<uint8_t>(200, 100, 3);
    save(colours, folder.file("in.png"));
    for (const Look& look :
         {twisting_look(33), steep_linear_look(), stepped_look(256), stepped_look(65536)}) {
        save_cube(look, folder.file("a.cube"), {0, look.is_per_channel(), std::string(600, '1')});
        const std::string filter = look.is_per_channel() ? "lut1d=a.cube" : "lut3d=a.cube";
        const Outcome outcome =
            run_program("ffmpeg", folder, {"-y", "-i", "in.png", "-vf", filter, "out.png"});
        INFO(outcome.output);
        REQUIRE(outcome.status == 0);

        Image<uint8_t> wanted = colours.to(Device());
        for (uint8_t* pixel = wanted.data(); pixel != wanted.data() + 200 * 100 * 3; pixel += 3) {
            const Colour result = look({pixel[0] / 255.0F, pixel[1] / 255.0F, pixel[2] / 255.0F});
            std::transform(result.begin(), result.end(), pixel,
                           [](float value) { return static_cast<uint8_t>(std::lround(255 * value)); });
        }
        CHECK(largest_difference(load<uint8_t>(folder.file("out.png")), wanted) <= 1);
    }
}
