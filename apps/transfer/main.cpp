#include "common/command.h"
#include "common/device_option.h"
#include "common/file_options.h"
#include "common/messages.h"
#include "transfer/job.h"

namespace bromide::app {
namespace {

constexpr const char* command_name = "transfer";

void define_options(CLI::App& command, TransferJob& job) {
    command.add_option("SOURCE", job.source, "The PNG or JPEG to change")->type_name("FILE")->required();
    command.add_option("-r,--reference", job.reference, "The PNG or JPEG whose look to take")
        ->type_name("FILE")
        ->required();
    add_file_options(command, job.output, job.loading, job.saving);
    add_device_option(command, job.device);
    command.callback([&job] { report_warnings(command_name, run(job)); });
}

}  // namespace
}  // namespace bromide::app

int main(int argc, char** argv) {
    using namespace bromide::app;
    TransferJob job;
    return run_command(command_name, "Gives a photo the colours and tones of another.", argc, argv,
                       [&](CLI::App& command) { define_options(command, job); });
}
