#include "transfer/frames.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "common/input_files.h"

namespace bromide::app {

namespace fs = std::filesystem;

namespace {

/// Hidden files are passed over: macOS leaves a "._" file beside each photo on a card.
std::vector<std::string> photos_in(const std::string& folder) {
    std::vector<std::string> photos;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        std::error_code reported_on_loading;
        if (output_format(entry.path()) && entry.path().filename().string()[0] != '.' &&
            !entry.is_directory(reported_on_loading)) {
            photos.push_back(entry.path());
        }
    }
    if (photos.empty()) {
        throw Error(ErrorCode::file_access, folder + (error ? ": cannot open: " + error.message()
                                                            : ": the folder has no PNG or JPEG files"));
    }
    return photos;
}

bool is_folder(const std::string& name) {
    std::error_code reported_on_opening;
    return (!name.empty() && name.back() == '/') || fs::is_directory(name, reported_on_opening);
}

std::string output_of(const std::string& source, const TransferOptions& options) {
    fs::path name = fs::path(source).filename();
    if (!options.format.empty() || !output_format(name)) {
        name.replace_extension(options.format.empty() ? "png" : options.format);
    }
    return options.output / name;
}

void refuse_clashes(std::vector<Frame> writes, const TransferOptions& options) {
    InputFiles inputs;
    for (const Frame& frame : writes) {
        inputs.add(frame.source);
    }
    for (const auto& names : {options.references, options.reference_masks, {options.mask, options.lut}}) {
        for (const std::string& name : names) {
            inputs.add(name);
        }
    }

    writes.push_back({"--save-lut", options.save_lut});
    writes.push_back({"--preview", options.preview});
    std::map<fs::path, std::string> writers;
    for (const auto& [source, output] : writes) {
        if (output.empty()) {
            continue;
        }
        inputs.refuse_to_overwrite(output);
        const auto [first, is_new] = writers.emplace(fs::absolute(output).lexically_normal(), source);
        if (!is_new) {
            throw Error(ErrorCode::file_access, std::string(output)
                                                    .append(": both ")
                                                    .append(first->second)
                                                    .append(" and ")
                                                    .append(source)
                                                    .append(" would be written there"));
        }
    }
}

}  // namespace

bool is_batch(const TransferOptions& options) {
    return options.sources.size() > 1 || is_folder(options.sources.at(0)) || is_folder(options.output);
}

std::vector<Frame> list_frames(const TransferOptions& options) {
    const bool into_folder = is_batch(options) && !options.output.empty();
    std::vector<Frame> frames;
    for (const std::string& named : options.sources) {
        for (const std::string& source : is_folder(named) ? photos_in(named) : std::vector{named}) {
            frames.push_back({source, into_folder ? output_of(source, options) : options.output});
        }
    }
    std::sort(frames.begin(), frames.end(), [](const Frame& a, const Frame& b) {
        return strverscmp(a.source.c_str(), b.source.c_str()) < 0;
    });
    refuse_clashes(frames, options);

    for (Frame& frame : frames) {
        std::error_code absent;
        if (options.skip_existing && fs::is_regular_file(frame.output, absent)) {
            frame.output.clear();
        }
    }
    return frames;
}

}  // namespace bromide::app
