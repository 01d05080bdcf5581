#pragma once

#include <map>
#include <string>

#include "common/system/process.h"

namespace bromide::app {

/// The files that a command reads. It knows each under any of its names, links included.
class InputFiles {
public:
    /// A name that leads to no file is passed over.
    void add(const std::string& name);

    /// Throws if `output` leads to one of them.
    void refuse_to_overwrite(const std::string& output) const;

private:
    std::map<FileIdentity, std::string> names_;
};

}  // namespace bromide::app
