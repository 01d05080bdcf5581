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

    static Space of(const Photo& photo) { return {photo.metadata, photo.is_grey()}; }
};

/// The -r files. Only their colours are kept, so they are read again for a source in another colour space.
class References {
public:
    /// Starts to read the first in the background.
    explicit References(const TransferOptions& options);

    /// All of them, pooled. Any thread may call it. Throws a JobFailure if one cannot be used.
    Colours colours_in(const Space& space, const Device& device);

    /// The first few, for --preview.
    std::vector<PreviewPanel> panels_in(const Space& space, const Device& device);

private:
    struct Measured {
        Space space;
        Colours pooled;
        std::vector<Histogram> shown;  ///< One for each thumbnail.
    };

    const Measured& measured_in(const Space& space, const Device& device);
    Measured measure_all(const Space& space, const Device& device);
    Colours measure_one(Photo photo, std::size_t index, const Space& space, const Device& device);
    std::optional<Image<uint8_t>> chosen_pixels(Photo& photo, std::size_t index) const;
    std::future<Photo> start_reading(std::size_t index) const;
    void warn_once(const std::string& warning);

    const TransferOptions& options_;
    std::future<Photo> first_;
    std::mutex mutex_;
    std::deque<Measured> measured_;
    std::vector<Image<uint8_t>> thumbnails_;
    std::string failure_;
    Warnings warned_;
};

}  // namespace bromide::app
