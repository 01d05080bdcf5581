// The `bromide` command for a machine that is to be tuned: with the candidates, and with no photo library.

#include "commands.h"
#include "common/command.h"
#include "tune/candidates.h"

int main(int argc, char** argv) {
    using namespace bromide::app;
    return run_command("bromide", "Finds Bromide's best schedules for a GPU.", argc, argv, [](CLI::App& app) {
        app.require_subcommand(1);
        add_devices_command(app);
        add_tune_command(app, bromide::tune::compiled_candidates());
    });
}
