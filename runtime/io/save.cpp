#include <bromide/pages.h>

namespace bromide {
namespace {

Warnings write_whole(PageWriter writer, ConstPixelView pixels, const Metadata& metadata) {
    writer.begin_page(pixels.height(), metadata);
    writer.write_rows(pixels);
    return writer.commit();
}

}  // namespace

Warnings save(ConstPixelView pixels, const Metadata& metadata, const std::filesystem::path& path,
              const SaveOptions& options) {
    return write_whole(PageWriter(path, options), pixels, metadata);
}

Warnings save(const Photo& photo, const std::filesystem::path& path, const SaveOptions& options) {
    return save(photo.view(), photo.metadata, path, options);
}

Warnings encode_photo(ConstPixelView pixels, const Metadata& metadata, FileFormat format, Bytes& out,
                      const std::string& name, const SaveOptions& options) {
    return write_whole(PageWriter(format, out, name, options), pixels, metadata);
}

Warnings encode_photo(const Photo& photo, FileFormat format, Bytes& out, const std::string& name,
                      const SaveOptions& options) {
    return encode_photo(photo.view(), photo.metadata, format, out, name, options);
}

}  // namespace bromide
