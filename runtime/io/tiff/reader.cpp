#include <charconv>
#include <set>

#include "codecs.h"
#include "text.h"
#include "tiff/page.h"

namespace bromide::io {
namespace tiff {
namespace {

[[noreturn]] void refuse_as_raw() {
    throw Error(ErrorCode::unavailable,
                "it is a camera's raw file, or holds only a preview; develop it first");
}

/// Beyond 4 GiB, ImageJ writes a directory for the first page alone, and tifffile can be told to. The rest
/// would be lost unseen.
void require_all_pages_listed(const std::string& description, std::size_t pages) {
    constexpr std::string_view key = "\nimages=";
    const std::size_t at = description.find(key);
    std::size_t claimed = 0;
    if (starts_with(description, "ImageJ=") && at != std::string::npos) {
        std::from_chars(&description[at + key.size()], description.data() + description.size(), claimed);
    }
    if (pages == 1 && (claimed > 1 || description.find("\"truncated\": true") != std::string::npos)) {
        throw Error(
            ErrorCode::unavailable,
            "it is a stack that lists only the first of its pictures; save it as BigTIFF or OME-TIFF");
    }
}

/// Overviews and masks belong to the page before them.
std::vector<PageDirectories> list_pages(ByteSource& source) {
    constexpr uint16_t canon_raw_slices = 50752;
    const DirectoryReader reader(source);
    std::vector<PageDirectories> pages;
    std::set<uint64_t> seen;
    for (uint64_t offset = reader.first(); offset != 0;) {
        if (!seen.insert(offset).second) {
            throw Error(ErrorCode::file_format, "the TIFF is damaged: its pages run in a circle");
        }
        const DirectoryReader::Directory directory = reader.read(offset, sizeof(uint64_t));
        const Tags& tags = directory.tags;
        if (tags.count(TIFFTAG_DNGVERSION) + tags.count(canon_raw_slices) > 0) {
            refuse_as_raw();
        }
        const uint64_t role = integer_of(tags, TIFFTAG_SUBFILETYPE);
        const bool is_reduced = (role & FILETYPE_REDUCEDIMAGE) != 0 ||
                                integer_of(tags, TIFFTAG_OSUBFILETYPE) == OFILETYPE_REDUCEDIMAGE;
        const bool is_mask = (role & FILETYPE_MASK) != 0;
        if (!is_reduced && !is_mask) {
            pages.push_back({offset});
        } else if (!pages.empty() && !is_mask) {
            pages.back().overviews.push_back(offset);
        } else if (!pages.empty() && !is_reduced) {
            pages.back().mask = offset;
        }
        offset = directory.next;
    }
    if (seen.empty()) {
        throw Error(ErrorCode::file_format, "the file is truncated: it lists no picture");
    }
    if (pages.empty()) {
        refuse_as_raw();
    }
    constexpr uint64_t longest_description = 4096;
    require_all_pages_listed(
        text_of(reader.read(pages[0].picture, longest_description).tags, TIFFTAG_IMAGEDESCRIPTION),
        pages.size());
    return pages;
}

}  // namespace
}  // namespace tiff

StackInFile open_tiff(const std::shared_ptr<ByteSource>& source, const LoadOptions& options) {
    source->allow_random_access();
    std::vector<tiff::PageDirectories> pages = tiff::list_pages(*source);
    const auto count = static_cast<int>(pages.size());
    return {count, [source, options, pages = std::move(pages)](int index) {
                return tiff::open_page(source, pages.at(index), options);
            }};
}

Photo read_tiff(ByteSource& source, const LoadOptions& options) {
    const std::shared_ptr<ByteSource> borrowed(&source, [](ByteSource*) {});
    return first_page_as_photo(open_tiff(borrowed, options), options.threads);
}

}  // namespace bromide::io
