#include "transfer/frames.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "common/input_files.h"
#include "common/picture_files.h"
#include "transfer/folders.h"

namespace bromide::app {

namespace fs = std::filesystem;

namespace {

std::string output_of(const std::string& source, const TransferOptions& options) {
    fs::path name = fs::path(shown_name(source)).filename();
    if (!options.format.empty() || !output_format(name)) {
        name.replace_extension(options.format.empty() ? "png" : options.format);
    }
    return options.output / name;
}

/// An empty file is what a power cut leaves of one whose name reached the disk before its data.
bool is_done(const std::string& output) {
    std::error_code absent;
    return output != standard_stream && fs::is_regular_file(output, absent) && !fs::is_empty(output, absent);
}

/// A camera counts to IMG_9999, and goes on with IMG_0001. If the sorted frames run from such a first name to
/// such a last one, the sequence really starts after the widest gap in their numbers.
void undo_counter_rollover(std::vector<Frame>& frames) {
    constexpr std::size_t digits = 4;
    std::vector<int> numbers;
    std::set<std::string> prefixes;
    for (const Frame& frame : frames) {
        const std::string name = fs::path(frame.source).replace_extension();
        if (name.size() - (name.find_last_not_of("0123456789") + 1) != digits) {
            return;
        }
        prefixes.insert(name.substr(0, name.size() - digits));
        numbers.push_back(std::stoi(name.substr(name.size() - digits)));
    }
    if (prefixes.size() != 1 || numbers.front() > 1 || numbers.back() != 9999) {
        return;
    }
    std::adjacent_difference(numbers.begin(), numbers.end(), numbers.begin());
    // A narrow gap is only some frames that were deleted.
    if (const auto widest = std::max_element(numbers.begin(), numbers.end()); *widest > 1000) {
        std::rotate(frames.begin(), frames.begin() + (widest - numbers.begin()), frames.end());
    }
}

void refuse_clashes(std::vector<Frame> writes, const TransferOptions& options) {
    InputFiles inputs;
    for (const Frame& frame : writes) {
        inputs.add(frame.source);
    }
    for (const auto& names :
         {options.references, options.reference_masks, {options.mask, options.lut, options.before}}) {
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
    return options.sources.size() > 1 ||
           std::any_of(options.sources.begin(), options.sources.end(), is_folder) ||
           is_folder(options.output);
}

std::vector<Frame> list_frames(const TransferOptions& options) {
    const bool into_folder = is_batch(options) && !options.output.empty();
    std::vector<Frame> frames;
    for (const std::string& source : with_folders_opened(options.sources)) {
        frames.push_back({source, into_folder ? output_of(source, options) : options.output});
    }
    std::sort(frames.begin(), frames.end(),
              [](const Frame& a, const Frame& b) { return in_natural_order(a.source, b.source); });
    if (options.sequence == Sequence::smooth || options.sequence == Sequence::deflicker) {
        undo_counter_rollover(frames);
    }
    refuse_clashes(frames, options);

    for (Frame& frame : frames) {
        if (options.skip_existing && is_done(frame.output)) {
            frame.output.clear();
        }
    }
    return frames;
}

}  // namespace bromide::app
