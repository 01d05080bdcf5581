#include "common/picture_files.h"

#include <bromide/clips.h>
#include <bromide/cube.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <functional>
#include <system_error>

#include "common/system/process.h"
#include "io/system/files.h"

namespace bromide::app {

namespace {

constexpr std::size_t chunk_bytes = 1 << 16;

[[noreturn]] void fail_to(const char* action, const std::string& name) {
    throw Error(ErrorCode::file_access,
                name + ": cannot " + action + ": " + std::generic_category().message(errno));
}

void refuse_a_terminal_as_stdin() {
    if (is_terminal(stdin)) {
        throw Error(ErrorCode::file_access, "stdin: it is a terminal; pipe a file into it");
    }
}

/// Reads to the end, or until `wants_more` has seen enough.
Bytes read_bytes(const std::string& name, const std::function<bool(const Bytes&)>& wants_more) {
    const bool is_stdin = name == standard_stream;
    if (is_stdin) {
        refuse_a_terminal_as_stdin();
    }
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(
        is_stdin ? nullptr : io::open_to_read(std::filesystem::u8path(name)), std::fclose);
    std::FILE* file = is_stdin ? stdin : opened.get();
    if (file == nullptr) {
        fail_to("open", name);
    }
    Bytes bytes;
    do {
        const std::size_t before = bytes.size();
        bytes.resize(before + chunk_bytes);
        bytes.resize(before + std::fread(&bytes[before], 1, chunk_bytes, file));
        if (std::ferror(file) != 0) {
            fail_to("read", shown_name(name));
        }
    } while (std::feof(file) == 0 && wants_more(bytes));
    return bytes;
}

bool is_pipe(const std::string& name) {
    std::error_code reported_on_loading;
    return name == standard_stream ||
           std::filesystem::is_other(std::filesystem::u8path(name), reported_on_loading);
}

}  // namespace

std::string shown_name(const std::string& input) {
    return input == standard_stream ? "stdin" : input;
}

bool names_clip(const std::string& input) {
    return input != standard_stream && is_clip(std::filesystem::u8path(input));
}

std::shared_ptr<const PictureReader::Pipe> PictureReader::contents_of_pipe(const std::string& name) {
    if (!is_pipe(name)) {
        return nullptr;
    }
    std::shared_ptr<Pipe> pipe;
    {
        const std::lock_guard lock(mutex_);
        pipe = pipes_.try_emplace(name, std::make_shared<Pipe>()).first->second;
    }
    const std::lock_guard lock(pipe->reading);
    if (!pipe->is_read) {
        // What is no picture may never end, so its first bytes are all that is read.
        pipe->bytes = read_bytes(
            name, [](const Bytes& start) { return format_of(start.data(), start.size()).has_value(); });
        pipe->is_read = true;
    }
    return pipe;
}

Photo PictureReader::load(const std::string& name, int threads) {
    LoadOptions options = options_;
    options.threads = threads;
    const std::shared_ptr<const Pipe> pipe = contents_of_pipe(name);
    return pipe ? decode_photo(pipe->bytes.data(), pipe->bytes.size(), shown_name(name), options)
                : load_photo(std::filesystem::u8path(name), options);
}

std::shared_ptr<PageReader> PictureReader::open(const std::string& name, int threads) {
    LoadOptions options = options_;
    options.threads = threads;
    const std::shared_ptr<const Pipe> pipe = contents_of_pipe(name);
    if (!pipe) {
        return std::make_shared<PageReader>(std::filesystem::u8path(name), options);
    }
    const auto both = std::make_shared<std::pair<std::shared_ptr<const Pipe>, PageReader>>(
        pipe, PageReader(pipe->bytes.data(), pipe->bytes.size(), shown_name(name), options));
    return {both, &both->second};
}

FileFormat PictureReader::format_found_in(const std::string& name) {
    const std::shared_ptr<const Pipe> pipe = contents_of_pipe(name);
    const Bytes start_of_file = pipe ? Bytes() : read_bytes(name, [](const Bytes&) { return false; });
    const Bytes& bytes = pipe ? pipe->bytes : start_of_file;
    return format_of(bytes.data(), bytes.size()).value_or(FileFormat::png);
}

void PictureReader::forget(const std::string& name) {
    const std::lock_guard lock(mutex_);
    pipes_.erase(name);
}

Look load_table(const std::string& name) {
    if (name == standard_stream) {
        refuse_a_terminal_as_stdin();
    }
    if (name == standard_stream && path_of_stdin == nullptr) {
        // What is no text may never end.
        const Bytes text = read_bytes(name, [](const Bytes& start) {
            return std::count(start.end() - chunk_bytes, start.end(), 0) == 0;
        });
        return parse_cube({reinterpret_cast<const char*>(text.data()), text.size()}, shown_name(name));
    }
    // The table is parsed as it arrives, so a stream of something else is refused at its first line.
    return load_cube(std::filesystem::u8path(name == standard_stream ? path_of_stdin : name));
}

void write_to_stdout(const Bytes& bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() || std::fflush(stdout) != 0) {
        fail_to("write", "stdout");
    }
}

}  // namespace bromide::app
