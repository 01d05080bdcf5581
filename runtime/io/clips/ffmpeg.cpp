#include "clips/ffmpeg.h"

#include <bromide/io.h>

#include <sstream>
#include <thread>

#include "clips/containers.h"
#include "text.h"

namespace bromide::io {

void append(Arguments& arguments, const Arguments& more) {
    arguments.insert(arguments.end(), more.begin(), more.end());
}

std::unique_ptr<ChildProcess> start_ffmpeg(const char* program, const Arguments& arguments) {
    Arguments all{program, "-hide_banner", "-loglevel", "error"};
    append(all, arguments);
    try {
        return std::make_unique<ChildProcess>(all);
    } catch (const Error& error) {
        throw Error(error.code(), std::string("video needs FFmpeg on the PATH: ") + error.what());
    }
}

std::string file_argument(const std::filesystem::path& path) {
    return "file:" + path.u8string();
}

Arguments input_arguments(const std::filesystem::path& path) {
    return {"-protocol_whitelist", "file", "-format_whitelist",
            readable_containers,   "-i",   file_argument(path)};
}

Arguments thread_arguments() {
    const bool is_held_back = host_threads() < static_cast<int>(std::thread::hardware_concurrency());
    return is_held_back ? Arguments{"-threads", std::to_string(host_threads())} : Arguments();
}

std::string first_message(const ChildProcess::Ending& ending) {
    std::istringstream lines(ending.messages);
    for (std::string line; std::getline(lines, line);) {
        // A line may start with the parts of FFmpeg that wrote it, as in "[mov,mp4 @ 0x55d0] ".
        while (starts_with(line, "[") && line.find("] ") != std::string::npos) {
            line.erase(0, line.find("] ") + 2);
        }
        if (starts_with(line, "file:") && line.rfind(": ") != std::string::npos) {
            line.erase(0, line.rfind(": ") + 2);
        }
        line.erase(line.find_last_not_of(" .\r") + 1);
        // Some encoders write their notes whatever FFmpeg's level of logging is.
        if (!line.empty() && line.find("[info]") == std::string::npos &&
            line.find("[warn") == std::string::npos) {
            return plain_text(line.substr(0, 200));
        }
    }
    return "";
}

std::string cause_of(const ChildProcess::Ending& ending) {
    std::string message = first_message(ending);
    if (ending.was_killed || message.empty()) {
        return ending.failure.empty() ? "it stopped early" : ending.failure;
    }
    return message;
}

}  // namespace bromide::io
