#pragma once

#include <bromide/look.h>
#include <bromide/pages.h>

#include <map>
#include <memory>
#include <mutex>
#include <string>

// Pictures by the names that a command line gives them: files, pipes, and "-" for stdin or stdout.

namespace bromide::app {

inline constexpr const char* standard_stream = "-";

/// An input's name as a message shows it: "stdin" for "-".
std::string shown_name(const std::string& input);

bool names_clip(const std::string& input);

/// Reads pictures, from any thread. A pipe gives its bytes only once, so they are kept for a later reading.
class PictureReader {
public:
    explicit PictureReader(const LoadOptions& options) : options_(options) {}

    const LoadOptions& options() const { return options_; }

    Photo load(const std::string& name, int threads = 0);

    /// The pages must not outlast it.
    std::shared_ptr<PageReader> open(const std::string& name, int threads = 0);

    /// What an input that has been loaded, and not forgotten, turned out to hold.
    FileFormat format_found_in(const std::string& name);

    /// Frees what was kept of an input that will not be read again.
    void forget(const std::string& name);

private:
    struct Pipe {
        std::mutex reading;
        bool is_read = false;
        Bytes bytes;
    };

    /// Null for a file on disk.
    std::shared_ptr<const Pipe> contents_of_pipe(const std::string& name);

    LoadOptions options_;
    std::mutex mutex_;
    std::map<std::string, std::shared_ptr<Pipe>> pipes_;
};

/// A .cube file.
Look load_table(const std::string& name);

void write_to_stdout(const Bytes& bytes);

}  // namespace bromide::app
