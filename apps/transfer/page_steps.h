#pragma once

#include "transfer/fixed_look.h"
#include "transfer/mask_file.h"
#include "transfer/output.h"
#include "transfer/references.h"

namespace bromide::app {

/// The library's steps for one page, with the files and the messages that go with them. Any thread may take
/// them, each with a source of its own.
class PageSteps {
public:
    /// Opens the device, and reads the mask.
    explicit PageSteps(const TransferOptions& options);

    const Grader& grader() const { return grader_; }
    const Device& device() const { return device_; }
    PictureReader& reader() { return reader_; }
    References& references() { return references_; }

    /// The input's next page, ready for the other steps. The caller shows the input's warnings.
    std::optional<Page> next_page(Input& input, std::optional<Page> used = {});

    SourceKind kind_of(const Page& page, const std::string& name);

    Measurement measure(Page& page, const std::string& name, const Progress& progress = {});

    std::shared_ptr<const MeasuredReferences> references_for(const SourceKind& kind) {
        return references_.measured_for(kind, device_);
    }

    /// Reads --lut, or learns the edit from --before and the reference.
    std::unique_ptr<FixedLook> load_fixed_look();

    /// Suggests --method auto, if the page shows other things than the references do.
    void hint_if_unlike(Page& page, const std::string& name);

    /// `space` is the colour space that the look works in.
    void write_lut(Look look, const Metadata& space) const;

    void write_preview(Page& page, const Grade& grade, const std::string& name);

    /// The page's pixels may change.
    void grade_and_write(Page& page, const Grade& grade, const std::string& name, Output& output,
                         const Progress& progress);

private:
    /// How many of the page's bands are matched.
    int colours_of(const Page& page);

    Grader grader_for(const Page& page) const;
    bool is_graded_in_place(const Page& page);
    Measurement measure_with(const Grader& grader, Page& page, int colours, const Progress& progress = {});
    std::unique_ptr<FixedLook> learn_edit();

    const TransferOptions& options_;
    PictureReader reader_;
    References references_;
    Device device_;
    std::optional<MaskFile> mask_;
    Grader grader_;
    WarningsOnce warnings_;  ///< The pages of a clip would each give the same.
};

}  // namespace bromide::app
