#include <bromide/io.h>

#include "common/command.h"
#include "draw_examples/landscape.h"

namespace bromide::app {
namespace {

Landscape hazy_noon() {
    Landscape scene{};
    scene.seed = 11;
    scene.shore_y = 0.68F;
    scene.sun_x = 0.64F;
    scene.sun_y = 0.25F;
    scene.sun_radius = 0.055F;
    scene.zenith = {112, 146, 184};
    scene.mid_sky = {164, 188, 208};
    scene.horizon = {212, 220, 224};
    scene.sun = {250, 250, 246};
    scene.cloud = {222, 226, 232};
    scene.far_ridge = {148, 168, 190};
    scene.near_ridge = {58, 84, 88};
    return scene;
}

Landscape sunset() {
    Landscape scene{};
    scene.seed = 40;
    scene.shore_y = 0.72F;
    scene.sun_x = 0.36F;
    scene.sun_y = 0.41F;
    scene.sun_radius = 0.045F;
    scene.zenith = {72, 52, 116};
    scene.mid_sky = {216, 98, 112};
    scene.horizon = {255, 176, 96};
    scene.sun = {255, 240, 190};
    scene.cloud = {252, 150, 122};
    scene.far_ridge = {176, 78, 108};
    scene.near_ridge = {24, 16, 46};
    return scene;
}

}  // namespace
}  // namespace bromide::app

int main(int argc, char** argv) {
    using namespace bromide::app;
    std::string folder;
    return run_command("draw_examples", "Draws source.png and reference.png, the manual's example pictures.",
                       argc, argv, [&](CLI::App& command) {
                           command.add_option("FOLDER", folder, "Where to write them")->required();
                           command.callback([&] {
                               std::filesystem::create_directories(folder);
                               bromide::save(draw(hazy_noon(), 480, 320), folder + "/source.png");
                               bromide::save(draw(sunset(), 480, 320), folder + "/reference.png");
                           });
                       });
}
