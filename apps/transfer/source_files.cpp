#include "transfer/source_files.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "common/input_files.h"
#include "common/messages.h"
#include "common/picture_files.h"
#include "common/system/names.h"
#include "transfer/faults.h"
#include "transfer/folders.h"

namespace bromide::app {

namespace fs = std::filesystem;

namespace {

std::string output_of(const std::string& source, const TransferOptions& options) {
    fs::path name = fs::u8path(shown_name(source)).filename();
    if (names_clip(source)) {
        name.replace_extension(can_write_clip(name) ? name.extension() : ".mp4");
    } else if (!options.format.empty() || !output_format(name)) {
        name.replace_extension(options.format.empty() ? "png" : options.format);
    }
    return (fs::u8path(options.output) / name).u8string();
}

/// Says what becomes of the files in formats that are only read.
void report_new_formats(const std::vector<SourceFile>& files, const TransferOptions& options) {
    std::vector<std::string> pictures, clips;
    for (const SourceFile& file : files) {
        const std::optional<FileFormat> format = named_format(file.source);
        if (can_write_clip(file.output) && !can_write_clip(file.source)) {
            clips.push_back(file.source);
        } else if (format && !can_write(*format) && options.format.empty()) {
            pictures.push_back(file.source);
        }
    }
    if (!pictures.empty()) {
        report(transfer_name, "HEIC and AVIF cannot be written, so PNG is written for " +
                                  counted(pictures, "photo", "photos") + "; --format chooses another");
    }
    if (!clips.empty()) {
        report(transfer_name, "MP4 is written for " +
                                  counted(clips, "clip in another container", "clips in other containers"));
    }
}

/// Letter case does not count, since a camera's IMG_1.JPG and IMG_1.HEIC are one photo, and memory cards
/// take IMG_1.JPG and IMG_1.jpg for one name.
void skip_those_that_give_way(std::vector<SourceFile>& files, const TransferOptions& options) {
    const auto key_of = [](const std::string& name) {
        return in_lower_case(fs::absolute(fs::u8path(name)).lexically_normal().u8string());
    };
    std::set<std::string> taken;
    for (const auto& names :
         {options.references, options.reference_masks, {options.mask, options.before, options.preview}}) {
        for (const std::string& name : names) {
            taken.insert(name.empty() ? "" : key_of(name));
        }
    }
    for (const SourceFile& file : files) {
        taken.insert(key_of(file.source));
        taken.insert(file.gives_way ? "" : key_of(file.output));
    }
    std::vector<SourceFile> kept;
    std::vector<std::string> skipped;
    for (const SourceFile& file : files) {
        // One that would replace itself is refused later, as any source is.
        if (!file.gives_way || key_of(file.source) == key_of(file.output) ||
            taken.insert(key_of(file.output)).second) {
            kept.push_back(file);
        } else {
            skipped.push_back(file.source);
        }
    }
    if (!skipped.empty()) {
        warn({"skipped " + counted(skipped, "file whose result would have another's name",
                                   "files whose results would have others' names")});
    }
    files = std::move(kept);
}

/// An empty file is what a power cut leaves of one whose name reached the disk before its data.
bool is_done(const std::string& output) {
    std::error_code absent;
    return output != standard_stream && fs::is_regular_file(fs::u8path(output), absent) &&
           !fs::is_empty(fs::u8path(output), absent);
}

/// A camera counts to IMG_9999, and goes on with IMG_0001. If the sorted files run from such a first name to
/// such a last one, the sequence really starts after the widest gap in their numbers.
void undo_counter_rollover(std::vector<SourceFile>& files) {
    constexpr std::size_t digits = 4;
    std::vector<int> numbers;
    std::set<std::string> prefixes;
    for (const SourceFile& file : files) {
        const std::string name = fs::u8path(file.source).replace_extension().u8string();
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
        std::rotate(files.begin(), files.begin() + (widest - numbers.begin()), files.end());
    }
}

void refuse_clashes(std::vector<SourceFile> writes, const TransferOptions& options) {
    InputFiles inputs;
    for (const SourceFile& file : writes) {
        inputs.add(file.source);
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
    for (const SourceFile& file : writes) {
        const std::string &source = file.source, &output = file.output;
        if (output.empty()) {
            continue;
        }
        inputs.refuse_to_overwrite(output);
        const auto [first, is_new] =
            writers.emplace(as_compared(fs::absolute(fs::u8path(output)).lexically_normal()), source);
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

std::vector<SourceFile> list_source_files(const TransferOptions& options) {
    const bool into_folder = is_batch(options) && !options.output.empty();
    std::vector<SourceFile> files;
    for (const std::string& given : options.sources) {
        for (const std::string& source : with_folders_opened({given})) {
            const std::optional<FileFormat> format = named_format(source);
            files.push_back({source, into_folder ? output_of(source, options) : options.output,
                             source != given && format != FileFormat::png && format != FileFormat::jpeg});
        }
    }
    std::sort(files.begin(), files.end(),
              [](const SourceFile& a, const SourceFile& b) { return in_natural_order(a.source, b.source); });
    if (into_folder) {
        skip_those_that_give_way(files, options);
    }
    if (options.sequence == Sequence::smooth || options.sequence == Sequence::deflicker) {
        undo_counter_rollover(files);
    }
    refuse_clashes(files, options);
    if (into_folder) {
        report_new_formats(files, options);
    }

    for (SourceFile& file : files) {
        if (options.skip_existing && is_done(file.output)) {
            file.output.clear();
        }
    }
    return files;
}

}  // namespace bromide::app
