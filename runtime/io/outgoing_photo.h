#pragma once

#include <bromide/io.h>

namespace bromide::io {

void check_options(const SaveOptions& options);

/// The pixels themselves if they are on the host, and otherwise a view of `copy`, which it fills.
ConstPixelView on_host(ConstPixelView pixels, PixelBuffer& copy);

/// Removes the metadata that a new file would make untrue, and warns of what is not kept.
void remove_outdated_metadata(Metadata& metadata, Warnings& warnings);

/// A grey or colour photo on its way to a file, which a writer adapts to its format.
class OutgoingPhoto {
public:
    /// Removes outdated metadata. Host pixels are borrowed, and others are copied to the host.
    OutgoingPhoto(ConstPixelView pixels, Metadata metadata, const SaveOptions& options);

    /// In the caller's layout. A writer reads them through ConvertedRows.
    ConstPixelView pixels() const { return pixels_; }

    bool is_grey() const { return pixels_.format().colour_count() == 1; }
    bool has_alpha() const;
    bool has_8_bit_samples() const { return pixels_.format().type == SampleType::uint8; }

    /// The layout that most files have: sRGB-encoded grey or RGB, and then any straight alpha.
    PixelFormat plain_format(SampleType type, bool keep_alpha) const;

    /// Applies the orientation to the view of the pixels, and resets it.
    void turn_upright();

    Metadata metadata;
    const SaveOptions options;
    Warnings warnings;

private:
    ConstPixelView pixels_;
    PixelBuffer copy_on_host_;
};

}  // namespace bromide::io
