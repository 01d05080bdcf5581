#pragma once

#include "transfer/frames.h"
#include "transfer/grade.h"
#include "transfer/mask.h"
#include "transfer/references.h"

namespace bromide::app {

/// The steps that one frame goes through. Any thread may take them, each with a frame of its own.
class Darkroom {
public:
    /// Opens the device, and reads the mask.
    explicit Darkroom(const TransferOptions& options);

    /// On the device. The caller shows its warnings.
    Photo load(const Frame& frame, int threads) const;

    /// Warns, and counts nothing, if the photo is all transparent or nodata.
    Colours measure(const Photo& photo, const Frame& frame) const;

    Colours wanted(const Space& space) { return references_.colours_in(space, device_); }

    /// The look that takes `present`, which is in `space`, to the references. Of no pixels, it changes
    /// nothing.
    Look match(const Colours& present, const Space& space);

    /// Grades the photo and writes the frame's output. The extras are the preview and the LUT.
    void print(Photo photo, const Grade& grade, const Frame& frame, bool with_extras, int threads);

private:
    void apply(const Grade& grade, Photo& photo) const;
    PreviewPanel panel_of(const char* title, const Photo& photo) const;
    Colours colours_of(const Photo& photo, Method method) const;

    const TransferOptions& options_;
    References references_;
    Device device_;
    std::optional<Mask> mask_;
    Image<uint8_t> measured_, shares_;
};

}  // namespace bromide::app
