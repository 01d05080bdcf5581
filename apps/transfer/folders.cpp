#include "transfer/folders.h"

#include <bromide/clips.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "common/messages.h"
#include "common/picture_files.h"
#include "common/system/names.h"
#include "transfer/options.h"

namespace bromide::app {

namespace fs = std::filesystem;

namespace {

/// Pictures and clips that someone may expect a result for, unlike the notes and sidecars that lie among
/// them.
bool is_named_as_other_picture(const fs::path& name) {
    static const std::set<std::string> extensions{
        ".3fr",  ".apng", ".arw", ".avi",  ".avif", ".bmp",  ".cr2", ".cr3", ".crw", ".dng",  ".dpx", ".exr",
        ".fits", ".gif",  ".hdr", ".heic", ".heif", ".hif",  ".ico", ".iiq", ".j2k", ".jfif", ".jpe", ".jxr",
        ".psb",  ".jp2",  ".jxl", ".m4v",  ".mkv",  ".mov",  ".mp4", ".mpo", ".mts", ".nef",  ".nrw", ".orf",
        ".pam",  ".pbm",  ".pef", ".pfm",  ".pgm",  ".pnm",  ".ppm", ".psd", ".qoi", ".raf",  ".raw", ".rw2",
        ".srw",  ".tga",  ".tif", ".tiff", ".webm", ".webp", ".x3f", ".xcf"};
    return extensions.count(in_lower_case(name.extension().u8string())) > 0;
}

/// Reads only a header. A file that is damaged does not count, since it is to be reported.
bool is_unavailable(const fs::path& file, uint64_t max_pixels) {
    try {
        PageReader(file, {max_pixels}).next();
    } catch (const Error& error) {
        return error.code() == ErrorCode::unavailable;
    }
    return false;
}

/// False if the format's library is absent, and for a TIFF of a kind that Bromide does not read.
bool can_be_read(const fs::directory_entry& entry) {
    const std::optional<FileFormat> format = named_format(entry.path());
    std::error_code reported_on_loading;
    if (!format || format == FileFormat::png || format == FileFormat::jpeg ||
        !entry.is_regular_file(reported_on_loading)) {
        return format.has_value();
    }
    if (format == FileFormat::tiff) {
        return !is_unavailable(entry.path(), UINT64_MAX);
    }
    // One file tells for all of its format. With a limit of no pixels, none are decoded.
    static std::map<FileFormat, bool> readable;
    if (readable.count(*format) == 0) {
        readable[*format] = !is_unavailable(entry.path(), 0);
    }
    return readable[*format];
}

struct Listing {
    std::vector<std::string> photos;
    std::vector<std::string> other_formats;
    std::vector<std::string> subfolders;
    std::vector<std::string> special_files;  ///< Pipes, sockets and devices: reading one may never end.
};

/// Hidden files are passed over: macOS leaves a "._" file beside each photo on a card.
Listing list_folder(const std::string& folder) {
    Listing listing;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(fs::u8path(folder), error)) {
        const fs::path name = entry.path().filename();
        std::error_code reported_on_loading;
        if (name.u8string()[0] == '.') {
            continue;
        }
        if (entry.is_directory(reported_on_loading)) {
            listing.subfolders.push_back(entry.path().u8string());
        } else if (!can_be_read(entry)) {
            if (is_named_as_other_picture(name)) {
                listing.other_formats.push_back(name.u8string());
            }
        } else if (entry.is_other(reported_on_loading)) {
            listing.special_files.push_back(name.u8string());
        } else {
            listing.photos.push_back(entry.path().u8string());
        }
    }
    if (error) {
        throw Error(ErrorCode::file_access, folder + ": cannot open: " + error.message());
    }
    return listing;
}

/// Empty if nothing was skipped.
std::string what_was_skipped(const Listing& listing) {
    std::string text;
    if (!listing.other_formats.empty()) {
        text =
            "skipped " + counted(listing.other_formats, "file in another format", "files in other formats");
        const auto names_a_clip = [](const std::string& name) { return can_write_clip(fs::u8path(name)); };
        if (std::any_of(listing.other_formats.begin(), listing.other_formats.end(), names_a_clip)) {
            text += " (a clip is read only if it is named)";
        }
    }
    if (!listing.special_files.empty()) {
        text += (text.empty() ? "skipped " : "; and ") + counted(listing.special_files,
                                                                 "entry that is not a regular file",
                                                                 "entries that are not regular files");
    }
    return text;
}

std::vector<std::string> photos_in(const std::string& folder) {
    Listing listing = list_folder(folder);
    const std::string skipped = what_was_skipped(listing);
    if (listing.photos.empty()) {
        // A camera's card keeps its photos two folders down.
        const std::string inside =
            listing.subfolders.empty()
                ? ""
                : "; did not look into " + counted(listing.subfolders, "folder", "folders");
        throw Error(ErrorCode::file_access,
                    folder + ": the folder has no PNG or JPEG files, nor other pictures that can be read" +
                        (skipped.empty() ? "" : "; " + skipped) + inside);
    }
    if (!skipped.empty()) {
        report_warnings(transfer_name, {folder + ": " + skipped});
    }
    std::sort(listing.photos.begin(), listing.photos.end(), in_natural_order);
    return listing.photos;
}

}  // namespace

std::string in_lower_case(std::string text) {
    std::transform(text.begin(), text.end(), text.begin(),
                   [](unsigned char letter) { return std::tolower(letter); });
    return text;
}

std::string counted(const std::vector<std::string>& names, const char* what_one_is,
                    const char* what_many_are) {
    const std::string& first = *std::min_element(names.begin(), names.end(), in_natural_order);
    return names.size() == 1 ? std::string("1 ") + what_one_is + ", " + first
                             : std::to_string(names.size()) + " " + what_many_are + ", such as " + first;
}

bool is_folder(const std::string& name) {
    std::error_code reported_on_opening;
    return !name.empty() && name != standard_stream &&
           (!fs::u8path(name).has_filename() || fs::is_directory(fs::u8path(name), reported_on_opening));
}

std::vector<std::string> with_folders_opened(const std::vector<std::string>& names) {
    std::vector<std::string> files;
    for (const std::string& name : names) {
        const std::vector<std::string> inside = is_folder(name) ? photos_in(name) : std::vector{name};
        files.insert(files.end(), inside.begin(), inside.end());
    }
    return files;
}

}  // namespace bromide::app
