#pragma once

#include "transfer/fixed_look.h"
#include "transfer/frames.h"
#include "transfer/mask_file.h"
#include "transfer/references.h"

namespace bromide::app {

/// The library's steps for one frame, with the files and the messages that go with them. Any thread may take
/// them, each with a frame of its own.
class FrameSteps {
public:
    /// Opens the device, and reads the mask.
    explicit FrameSteps(const TransferOptions& options);

    const Grader& grader() const { return grader_; }

    /// On the device. The caller shows its warnings.
    Photo load(const Frame& frame, int threads);

    Measurement measure(const Photo& photo, const Frame& frame) const;

    std::shared_ptr<const MeasuredReferences> references_for(const SourceKind& kind) {
        return references_.measured_for(kind, device_);
    }

    /// Reads --lut, or learns the edit from --before and the reference.
    std::unique_ptr<FixedLook> load_fixed_look();

    /// Suggests --method auto, if the photo shows other things than the references do.
    void hint_if_unlike(const Photo& photo, const Frame& frame);

    /// `space` is the colour space that the look works in.
    void write_lut(Look look, const Metadata& space) const;

    /// Grades the photo and writes the frame's output, if it has one.
    void grade_and_write(Photo photo, const Grade& grade, const Frame& frame, bool with_preview, int threads);

private:
    std::unique_ptr<FixedLook> learn_edit();
    void write(const Photo& photo, const Frame& frame, int threads);
    PreviewPanel panel_of(const char* title, const Photo& photo) const;

    const TransferOptions& options_;
    PictureReader reader_;
    References references_;
    Device device_;
    std::optional<MaskFile> mask_;
    Grader grader_;
};

}  // namespace bromide::app
