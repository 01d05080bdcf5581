#include "common/device_option.h"

#include "common/number_option.h"

namespace bromide::app {
namespace {

bool is_device_name(const std::string& name) {
    const std::size_t colon = name.find(':');
    const std::string backend = name.substr(0, colon);
    const bool takes_index = backend == "cuda" || backend == "opencl";
    if (colon == std::string::npos) {
        return takes_index || name == "auto" || name == "host";
    }
    return takes_index && colon + 1 < name.size() &&
           name.find_first_not_of("0123456789", colon + 1) == std::string::npos;
}

}  // namespace

CLI::Option* add_device_option(CLI::App& command, std::string& name) {
    return command.add_option("--device", name, "auto, host, cuda or opencl; cuda:1 chooses by index")
        ->type_name("DEVICE")
        ->capture_default_str()
        ->check([](const std::string& value) {
            return is_device_name(value) ? "" : "'" + value + "' is not auto, host, cuda[:N] or opencl[:N]";
        });
}

void add_threads_option(CLI::App& command) {
    const NumberRange range{1, most_threads, true};
    command
        .add_option_function<int>("--threads", set_host_threads,
                                  "Threads to work with, " + range.text() + " (one for each CPU at hand)")
        ->type_name("N")
        ->transform(range.validator());
}

Device open_for_files(const std::string& name) {
    return name == "auto" ? Device() : Device::open(name);
}

}  // namespace bromide::app
