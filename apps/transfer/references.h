#pragma once

#include <deque>
#include <future>
#include <mutex>

#include "transfer/faults.h"
#include "transfer/input.h"
#include "transfer/mask_file.h"
#include "transfer/options.h"
#include "transfer/preview.h"

namespace bromide::app {

/// How a source is stored. The references are converted to the same before they are measured.
struct SourceKind {
    Metadata metadata;  ///< For its colour space and its orientation.
    int colours = 3;    ///< How many of its bands are matched.
    SampleType type = SampleType::uint8;
    std::string example{};  ///< The name of a source of this kind, for warnings.
};

/// The value that is left out of that page: that of --nodata, or else the file's own.
std::optional<float> nodata_of(const Page& page, const TransferOptions& options);

/// Puts the value of --nodata, if there is one, in place of the page's own, and returns it.
std::optional<float> replace_nodata(Page& page, const TransferOptions& options);

bool holds_value(SampleType type, float value);

/// The references, measured for one kind of source.
struct MeasuredReferences {
    Reference pooled;
    Reference for_hint;                  ///< Measured for `automatic`, if the options allow a hint.
    std::vector<Histogram> previewed{};  ///< Of each reference that the preview shows.
    std::size_t hinted_pages = 0;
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

    /// Of the first reference.
    int colour_count();

    /// One page of the first reference alone, for a method that compares it with one page of a source.
    Reference measure_alone(Page page, const SourceKind& kind, const Device& device);

private:
    bool are_measured_alike(const SourceKind& a, const SourceKind& b) const;
    MeasuredReferences none_yet(const SourceKind& kind) const;
    MeasuredReferences measure_all(const SourceKind& kind, const Device& device);
    void measure_file(OpenedInput opened, std::size_t index, const SourceKind& kind, const Device& device,
                      MeasuredReferences& all);
    Histogram measure_page(Page& page, std::size_t index, const std::optional<MaskFile>& mask,
                           const SourceKind& kind, const Device& device, MeasuredReferences& all);
    int colours_to_take(const Page& page, const SourceKind& kind, const std::string& name);
    void warn_of_range(const Colours& colours, const SourceKind& kind, const std::string& name);
    std::optional<MaskFile> mask_of(std::size_t index);
    void convert_for(const SourceKind& kind, Page& page, const std::string& name);
    std::future<OpenedInput> start_reading(std::size_t index) const;

    /// Throws a JobFailure in place of the step's Error, and the same one at every later call.
    template <class Step>
    auto or_fail_for_good(const Step& step);

    const TransferOptions& options_;
    PictureReader& reader_;
    std::future<OpenedInput> first_;
    std::optional<int> colour_count_;
    std::mutex mutex_;
    std::deque<std::pair<SourceKind, std::shared_ptr<const MeasuredReferences>>> measured_;
    std::vector<Image<uint8_t>> thumbnails_;
    std::string failure_;
    WarningsOnce warnings_;
};

}  // namespace bromide::app
