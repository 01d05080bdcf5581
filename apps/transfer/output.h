#pragma once

#include "transfer/input.h"
#include "transfer/source_files.h"

namespace bromide::app {

/// Where the pages of one source go: a picture, a stack, a clip or stdout. Nothing appears before `commit`.
/// A failure that every later file would have too is thrown as a JobFailure.
class Output {
public:
    Output(const SourceFile& file, const Input& input, const TransferOptions& options, PictureReader& reader,
           int threads);

    /// False for a format that holds one picture.
    bool takes_several() const { return !format_ || format_ == FileFormat::tiff; }

    void begin_page(const Page& page);

    /// A clip takes all the rows of a frame at once.
    void write_rows(ConstPixelView rows);

    /// Shows the warnings.
    void commit();

private:
    template <class Step>
    void or_stop_the_batch(const Step& step) const;

    void warn_of_losses(const Page& page);

    const SourceFile& file_;
    const TransferOptions& options_;
    std::string name_;
    std::optional<FileFormat> format_;  ///< None for a clip.
    Bytes for_stdout_;
    std::optional<PageWriter> pages_;
    std::optional<ClipWriter> clip_;
    Orientation frames_as_graded_ = Orientation::upright;  ///< A mask turns a clip's frames upright.
    Orientation frames_as_stored_ = Orientation::upright;
    Warnings warnings_;
};

}  // namespace bromide::app
