#include "common/command.h"

#include <new>

#include "common/messages.h"
#include "common/system/process.h"

namespace bromide::app {

int run_command(const char* name, const char* description, int argc, const char* const* argv,
                const std::function<void(CLI::App&)>& define) {
    CLI::App command(description, name);
    try {
        const std::vector<std::string> arguments = prepare_process(argc, argv);
        // On Windows, CLI11 would take the path /photos for an option.
        command.allow_windows_style_options(false);
        define(command);
        // It wants the arguments last first, and without the program's name.
        command.parse(std::vector(arguments.rbegin(), arguments.rend() - (arguments.empty() ? 0 : 1)));
        return exit_done;
    } catch (const CLI::Success& help) {
        return command.exit(help);
    } catch (const CLI::RuntimeError& reported) {
        return reported.get_exit_code();
    } catch (const CLI::ParseError& error) {
        report(name, std::string(error.what()) + " (see " + name + " --help)");
        return exit_wrong_usage;
    } catch (const std::bad_alloc&) {
        report(name, "out of memory");
    } catch (const std::exception& error) {
        report(name, error.what());
    }
    return exit_failed;
}

}  // namespace bromide::app
