#include "commands.h"
#include "common/command.h"

int main(int argc, char** argv) {
    using namespace bromide::app;
    return run_command("bromide", "Bromide's devices, benchmarks and filters.", argc, argv,
                       [](CLI::App& app) {
                           app.require_subcommand(1);
                           app.set_help_all_flag("--help-all", "Print the help of every subcommand and exit");
                           add_devices_command(app);
                           add_verify_command(app);
                           add_compare_command(app);
                           add_bench_command(app);
                           add_tune_command(app, {});
                           add_smooth_command(app);
                           add_blur_command(app);
                       });
}
