#pragma once

#include <deque>
#include <future>
#include <mutex>

#include "common/picture_files.h"
#include "transfer/options.h"
#include "transfer/preview.h"

namespace bromide::app {

/// How a source is stored. The references are converted to the same before they are measured.
struct SourceKind {
    Metadata metadata;  ///< For its colour space and its orientation.
    bool is_grey = false;
    std::string example;  ///< The name of a source of this kind, for warnings.

    static SourceKind of(const Photo& photo, const std::string& name) {
        return {photo.metadata, photo.is_grey(), shown_name(name)};
    }
};

/// The references, measured for one kind of source.
struct MeasuredReferences {
    Reference pooled;
    Reference for_hint;                  ///< Measured for `automatic`, if the options allow a hint.
    std::vector<Histogram> previewed{};  ///< Of each reference that the preview shows.
};

/// The -r files. Only their colours are kept, so they are read again for each kind of source.
class References {
public:
    /// Starts to read the first in the background.
    References(const TransferOptions& options, PictureReader& reader);

    /// Any thread may call it. Throws a JobFailure if a reference cannot be used.
    std::shared_ptr<const MeasuredReferences> measured_for(const SourceKind& kind, const Device& device);

    /// The first few, for --preview.
    std::vector<PreviewPanel> panels_for(const SourceKind& kind, const Device& device);

private:
    bool are_measured_alike(const SourceKind& a, const SourceKind& b) const;
    MeasuredReferences measure_all(const SourceKind& kind, const Device& device);
    void measure_one(Photo photo, std::size_t index, const SourceKind& kind, const Device& device,
                     MeasuredReferences& all);
    std::optional<Mask> mask_for(Photo& photo, std::size_t index);
    void convert_for(const SourceKind& kind, Photo& photo, const std::string& name);
    std::future<Photo> start_reading(std::size_t index) const;
    void warn_once(const std::string& warning);

    const TransferOptions& options_;
    PictureReader& reader_;
    std::future<Photo> first_;
    std::mutex mutex_;
    std::deque<std::pair<SourceKind, std::shared_ptr<const MeasuredReferences>>> measured_;
    std::vector<Image<uint8_t>> thumbnails_;
    std::string failure_;
    Warnings warned_;
};

}  // namespace bromide::app
