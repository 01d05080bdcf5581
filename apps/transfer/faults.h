#pragma once

#include <bromide/error.h>
#include <bromide/warnings.h>

#include <mutex>
#include <set>
#include <stdexcept>
#include <string>

// What can go wrong, and how it is worded. A bromide::Error fails one photo, and the others go on.

namespace bromide::app {

/// A photo fails because an option does not suit it. The message does not name the photo, so that it can be
/// shown once for all the photos that fail in the same way.
struct UnsuitedPhoto : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The whole job stops.
struct JobFailure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The library knows no file names, so its messages start with a word such as "source: ". This puts the
/// file's name in that word's place. Other messages, such as a device's, stay as they are.
std::string with_file_name(const std::string& input, const std::string& message);

/// Runs a step of the library on the pixels of a file, and names that file in any Error.
template <class Step>
auto naming_file(const std::string& input, const Step& step) {
    try {
        return step();
    } catch (const Error& error) {
        throw Error(error.code(), with_file_name(input, error.what()));
    }
}

/// Runs a step that no photo can do without, and turns its Error into a JobFailure.
template <class Step>
auto or_stop_the_job(const Step& step) {
    try {
        return step();
    } catch (const Error& error) {
        throw JobFailure(error.what());
    }
}

/// Shows warnings that name their file already.
void warn(const Warnings& warnings);

/// Shows each warning only the first time. Any thread may call it.
class WarningsOnce {
public:
    void add(const std::string& warning);

    /// For the library's warnings about the pixels of a file.
    void about(const std::string& input, const Warnings& warnings);

private:
    std::mutex mutex_;
    std::set<std::string> shown_;
};

}  // namespace bromide::app
