#include <bromide/io.h>

#include <utility>

#include "codecs.h"
#include "converted_rows.h"
#include "file_errors.h"

namespace bromide {
namespace {

Photo read_photo(io::ByteSource&& source, const LoadOptions& options) {
    Photo photo = io::codec_to_read(source).read(source, options);
    if (options.ignore_colour_tags) {
        photo.metadata.icc_profile.clear();
        photo.metadata.png_colour_chunks.clear();
    }
    return photo;
}

template <class To, class From>
Image<To> with_sample_type(Image<From> image, int threads) {
    if constexpr (std::is_same_v<To, From>) {
        return image;
    } else {
        Image<To> converted(image.width(), image.height(), image.channels(), Device(), uninitialized);
        io::convert_on_threads(image, converted, threads);
        return converted;
    }
}

}  // namespace

Photo load_photo(const std::filesystem::path& path, const LoadOptions& options) {
    Photo photo = io::naming_file(path, [&] { return read_photo(io::FileSource(path), options); });
    io::name_file_in(photo.warnings, path);
    return photo;
}

Photo decode_photo(const uint8_t* bytes, std::size_t size, const std::string& name,
                   const LoadOptions& options) {
    Photo photo = io::naming_file(name, [&] { return read_photo(io::MemorySource(bytes, size), options); });
    io::name_file_in(photo.warnings, name);
    return photo;
}

template <class T>
Image<T> detail::load(const std::filesystem::path& path, const LoadOptions& options) {
    return io::naming_file(path, [&] {
        Photo photo = read_photo(io::FileSource(path), options);
        make_upright(photo, options.threads);
        return std::visit([&](auto& image) { return with_sample_type<T>(std::move(image), options.threads); },
                          photo.pixels);
    });
}

template Image<uint8_t> detail::load(const std::filesystem::path&, const LoadOptions&);
template Image<uint16_t> detail::load(const std::filesystem::path&, const LoadOptions&);
template Image<float> detail::load(const std::filesystem::path&, const LoadOptions&);

}  // namespace bromide
