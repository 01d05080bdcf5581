#include "transfer/mask_file.h"

#include "common/pictures.h"
#include "transfer/faults.h"

namespace bromide::app {

namespace {

Mask load_mask(const std::string& name, PictureReader& reader) {
    Photo photo = reader.load(name);
    warn(photo.warnings);
    make_upright(photo);
    return naming_file(name, [&] { return Mask(photo.view()); });
}

}  // namespace

MaskFile::MaskFile(const std::string& name, PictureReader& reader)
    : name_(shown_name(name)), mask_(load_mask(name, reader)) {}

void MaskFile::align(Page& page) const {
    const bool turned = page.metadata.orientation() != Orientation::upright;
    make_upright(page);
    if (size_of(page) != size_of(mask_)) {
        throw UnsuitedPhoto("its size is " + size_of(page) + (turned ? ", turned as its EXIF says" : "") +
                            ", but the mask " + name_ + " is " + size_of(mask_));
    }
}

}  // namespace bromide::app
