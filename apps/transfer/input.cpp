#include "transfer/input.h"

#include <algorithm>
#include <utility>

namespace bromide::app {

namespace {

/// A page in memory is decoded once, and one in its file at least twice. A source and a reference of this
/// size still fit in 256 MiB.
constexpr uint64_t largest_page_in_memory = 96 << 20;

}  // namespace

Input::Input(const std::string& name, PictureReader& reader, int threads)
    : name_(name), reader_(&reader), threads_(threads) {
    if (names_clip(name)) {
        clip_.emplace(std::filesystem::u8path(name), reader.options());
    } else {
        pages_ = reader.open(name, threads);
    }
}

Input::Input(const Input& other, ClipReader clip)
    : name_(other.name_), reader_(other.reader_), threads_(other.threads_), clip_(std::move(clip)) {}

Input Input::from_start() const {
    return clip_ ? Input(*this, clip_->from_start()) : Input(name_, *reader_, threads_);
}

void Input::pool_for(Method method) {
    constexpr int64_t fewest_frames = 48, longest_step = 12;
    if (clip_ && (method == Method::light || method == Method::natural || method == Method::automatic)) {
        step_ =
            static_cast<int>(std::clamp<int64_t>(clip_->expected_frames() / fewest_frames, 1, longest_step));
    }
}

std::optional<Page> Input::next(std::optional<Page> used) {
    std::optional<Page> page = std::move(used);
    if (clip_) {
        do {
            page = clip_->next(std::move(page));
        } while (page && pages_read_++ % step_ != 0);
        note(clip_->warnings());
    } else {
        page.reset();
        page = pages_->next();
        ++pages_read_;
    }
    if (page) {
        note(page->warnings);
        const uint64_t pixel_bytes = sample_bytes(page->format().type) * page->format().channel_count();
        if (static_cast<uint64_t>(page->width()) * page->height() <= largest_page_in_memory / pixel_bytes) {
            page->pixels();
        }
    }
    return page;
}

Progress Input::progress_of_page(const Progress& whole) const {
    const auto read = static_cast<double>(pages_read_);
    const double count = std::max<double>(clip_ ? clip_->expected_frames() : pages_->size(), read);
    return part_of(whole, (read - 1) / count, read / count);
}

void Input::note(const Warnings& warnings) {
    for (const std::string& warning : warnings) {
        if (known_warnings_.insert(warning).second) {
            new_warnings_.push_back(warning);
        }
    }
}

Warnings Input::new_warnings() {
    return std::exchange(new_warnings_, {});
}

Progress part_of(const Progress& whole, double from, double to) {
    return whole ? [=](double share) { return whole(from + (to - from) * share); } : Progress();
}

}  // namespace bromide::app
