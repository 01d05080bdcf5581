#pragma once

#include <bromide/clips.h>
#include <bromide/colours.h>

#include <set>

#include "common/picture_files.h"

namespace bromide::app {

/// The pictures in one input: a photo, the pages of a stack, or the frames of a clip. All count as pages.
class Input {
public:
    Input(const std::string& name, PictureReader& reader, int threads = 0);

    /// Another reading of the same input.
    Input from_start() const;

    /// Whether it is a clip or a stack.
    bool is_sequence() const { return clip_ || pages_->size() > 1; }

    /// Null for pictures.
    const ClipReader* clip() const { return clip_ ? &*clip_ : nullptr; }

    /// Gives the pages in turn, and then nothing. A large one stays in its file. `used` is the page before,
    /// whose memory is used again or freed first.
    std::optional<Page> next(std::optional<Page> used = {});

    /// Says that the pages are only to be pooled for this method. One that works from thumbnails keeps a
    /// small sample of their pixels in any case, so `next` then passes over most frames of a long clip.
    void pool_for(Method method);

    /// Shares the progress out among the pages, and gives the share of the one that `next` gave last.
    Progress progress_of_page(const Progress& whole) const;

    /// The warnings since the last call, without any that an earlier page has had.
    Warnings new_warnings();

private:
    Input(const Input& other, ClipReader clip);

    void note(const Warnings& warnings);

    std::string name_;
    PictureReader* reader_;
    int threads_;
    std::shared_ptr<PageReader> pages_;
    std::optional<ClipReader> clip_;
    int64_t pages_read_ = 0;
    int step_ = 1;
    std::set<std::string> known_warnings_;
    Warnings new_warnings_;
};

/// An input, with the first page that it gave.
struct OpenedInput {
    Input input;
    std::optional<Page> page;
};

/// For a step that takes the work from the share `from` to the share `to`.
Progress part_of(const Progress& whole, double from, double to);

}  // namespace bromide::app
