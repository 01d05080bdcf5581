#pragma once

#include "transfer/frames.h"
#include "transfer/mask.h"
#include "transfer/references.h"

namespace bromide::app {

/// The steps that one frame goes through. Any thread may take them, each with a frame of its own.
class Darkroom {
public:
    /// Opens the device, and reads the mask.
    explicit Darkroom(const TransferOptions& options);

    /// On the device. `quiet` is for a second reading, whose warnings have been shown.
    Photo load(const Frame& frame, bool quiet = false) const;

    /// Counts nothing if the photo is all transparent or nodata.
    Colours measure(const Photo& photo, const Frame& frame) const;

    Colours wanted(const Space& space) { return references_.colours_in(space, device_); }

    /// An empty Look if no pixel is present.
    Look match(const Colours& present, const Colours& wanted) const;

    /// Applies the look with the options' strength, and writes the frame's output. The extras are the preview
    /// and the LUT.
    void print(Photo photo, Look look, const Frame& frame, bool with_extras);

private:
    void apply(const Look& look, Photo& photo) const;
    PreviewPanel panel_of(const char* title, const Photo& photo) const;
    Colours colours_of(const Photo& photo, Method method) const;

    const TransferOptions& options_;
    References references_;
    Device device_;
    std::optional<Mask> mask_;
    Image<uint8_t> measured_, shares_;
};

}  // namespace bromide::app
