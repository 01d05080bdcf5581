#include <bromide/io.h>

#include "atomic_file.h"
#include "codecs.h"
#include "file_errors.h"

namespace bromide {

Warnings save(ConstPixelView pixels, const Metadata& metadata, const std::filesystem::path& path,
              const SaveOptions& options) {
    Warnings warnings = io::naming_file(path, [&] {
        const io::Codec& codec = io::codec_to_write(path);
        io::OutgoingPhoto photo(pixels, metadata, options);
        io::AtomicFile file(path);
        codec.write(file, photo);
        file.commit();
        return photo.warnings;
    });
    io::name_file_in(warnings, path);
    return warnings;
}

Warnings save(const Photo& photo, const std::filesystem::path& path, const SaveOptions& options) {
    return save(photo.view(), photo.metadata, path, options);
}

Warnings encode_photo(ConstPixelView pixels, const Metadata& metadata, FileFormat format, Bytes& out,
                      const std::string& name, const SaveOptions& options) {
    Warnings warnings = io::naming_file(name, [&] {
        const io::Codec& codec = io::codec_to_write(format);
        io::OutgoingPhoto photo(pixels, metadata, options);
        io::MemorySink sink;
        codec.write(sink, photo);
        out = std::move(sink.written);
        return photo.warnings;
    });
    io::name_file_in(warnings, name);
    return warnings;
}

Warnings encode_photo(const Photo& photo, FileFormat format, Bytes& out, const std::string& name,
                      const SaveOptions& options) {
    return encode_photo(photo.view(), photo.metadata, format, out, name, options);
}

}  // namespace bromide
