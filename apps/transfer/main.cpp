#include "common/command.h"
#include "common/device_option.h"
#include "common/messages.h"
#include "transfer/job.h"

namespace bromide::app {
namespace {

constexpr const char* command_name = "transfer";

std::string check_output_name(const std::string& name) {
    return output_format(name) ? "" : "'" + name + "' must end in .png, .jpg or .jpeg";
}

void define_options(CLI::App& command, TransferJob& job) {
    command.add_option("SOURCE", job.source, "The PNG or JPEG to change")->type_name("FILE")->required();
    command.add_option("-r,--reference", job.reference, "The PNG or JPEG whose look to take")
        ->type_name("FILE")
        ->required();
    command.add_option("-o,--output", job.output, "The .png or .jpg to write")
        ->type_name("FILE")
        ->required()
        ->check(check_output_name);
    add_device_option(command, job.device);
    command.add_option("--quality", job.saving.quality, "JPEG quality, 1 to 100")
        ->type_name("N")
        ->capture_default_str()
        ->check(CLI::Range(1, 100).description(""));
    command.add_option("--max-pixels", job.loading.max_pixels, "Refuse an input with more pixels")
        ->type_name("N")
        ->capture_default_str()
        ->check(CLI::Range(int64_t{1}, std::numeric_limits<int64_t>::max()).description(""));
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
