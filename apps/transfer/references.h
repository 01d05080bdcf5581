#pragma once

#include <deque>
#include <future>
#include <mutex>

#include "transfer/options.h"
#include "transfer/preview.h"

namespace bromide::app {

/// What a reference is converted to before it is measured.
struct Space {
    Metadata metadata;
    bool grey = false;
};

/// The -r files. Only their colours are kept, so they are read again for a source in another colour space.
class References {
public:
    /// Starts to read the first in the background.
    explicit References(const TransferOptions& options);

    /// All of them, pooled. Any thread may call it.
    Colours colours_in(const Space& space, const Device& device);

    /// For --preview, once they have been measured.
    std::vector<PreviewPanel> take_panels();

private:
    std::future<Photo> start_reading(std::size_t index) const;
    Colours measure_one(Photo photo, std::size_t index, const Space& space, const Device& device);
    void warn_once(const std::string& warning);

    const TransferOptions& options_;
    std::future<Photo> first_;
    std::mutex mutex_;
    std::deque<std::pair<Space, Colours>> measured_;
    std::vector<PreviewPanel> panels_;
    Warnings warned_;
};

}  // namespace bromide::app
