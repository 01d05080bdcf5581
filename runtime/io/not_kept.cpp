#include "not_kept.h"

#include <algorithm>

#include "text.h"

namespace bromide::io {

void note_trailer(std::string_view trailer, FurtherPictures listed_pictures, Metadata& metadata) {
    using namespace std::string_view_literals;
    const std::size_t first = trailer.find_first_not_of("\0\xff \t\r\n"sv);
    if (first == std::string_view::npos) {
        return;
    }
    // The 0xff of a JPEG's start marker has been passed over as padding.
    const bool has_picture =
        listed_pictures != FurtherPictures::none || starts_with(trailer.substr(first), "\xd8\xff");
    if (has_picture && listed_pictures != FurtherPictures::only_previews) {
        note_not_kept(
            listed_pictures == FurtherPictures::some ? "a second picture (MPF)" : "a second picture",
            metadata);
    }
    // An MP4 file opens with the size of a small box, in four bytes, and that box's name.
    const std::size_t box_name = trailer.find("ftyp");
    if (box_name != std::string_view::npos && box_name >= 4 &&
        trailer.substr(box_name - 4, 3) == "\0\0\0"sv) {
        note_not_kept("an MP4 video", metadata);
    } else if (trailer.size() >= most_trailer_bytes) {
        note_not_kept("over " + in_megabytes(most_trailer_bytes) + " of data after the picture", metadata);
    } else if (!has_picture) {
        note_not_kept(std::to_string(trailer.size()) + " bytes after the picture", metadata);
    }
}

void note_not_kept(const std::string& what, Metadata& metadata) {
    if (std::count(metadata.not_kept.begin(), metadata.not_kept.end(), what) == 0) {
        metadata.not_kept.push_back(what);
    }
}

}  // namespace bromide::io
