#include "common/command.h"

#include <csignal>
#include <new>

#include "common/messages.h"

namespace bromide::app {

int run_command(const char* name, const char* description, int argc, const char* const* argv,
                const std::function<void(CLI::App&)>& define) {
    // A file size limit then fails the write, rather than killing the process with a file half written.
    std::signal(SIGXFSZ, SIG_IGN);

    CLI::App command(description, name);
    try {
        define(command);
        command.parse(argc, argv);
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
