#include <bromide/io.h>

#include <utility>

#include "codecs.h"
#include "converted_rows.h"
#include "file_errors.h"

namespace bromide {
namespace {

Photo read_photo(io::ByteSource&& source, const LoadOptions& options) {
    Photo photo = io::codec_to_read(source).read(source, options);
    io::apply_load_options(options, photo.metadata);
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

template <class T>
Image<T> read_upright(const io::PageInFile& page, int threads) {
    io::require_grey_or_rgb(page.format);
    const PixelBuffer stored = page.read_all();
    const ConstPixelView upright = reoriented(stored, page.metadata.orientation());
    Image<T> image(upright.width(), upright.height(), page.format.channel_count(), Device(), uninitialized);
    io::convert_on_threads(upright, image, threads);
    return image;
}

}  // namespace

Photo load_photo(const std::filesystem::path& path, const LoadOptions& options) {
    Photo photo = io::naming_file(path, [&] { return read_photo(io::FileSource(path), options); });
    io::name_file_in(photo.warnings, path);
    return photo;
}

Photo decode_photo(const uint8_t* bytes, std::size_t size, const std::string& name,
                   const LoadOptions& options) {
    Photo photo = io::naming_file(std::filesystem::u8path(name),
                                  [&] { return read_photo(io::MemorySource(bytes, size), options); });
    io::name_file_in(photo.warnings, std::filesystem::u8path(name));
    return photo;
}

template <class T>
Image<T> detail::load(const std::filesystem::path& path, const LoadOptions& options) {
    return io::naming_file(path, [&] {
        const auto source = std::make_shared<io::FileSource>(path);
        // A Photo would clamp the floats that a TIFF may have.
        if (const io::Codec& codec = io::codec_to_read(*source);
            codec.open_stack && std::is_same_v<T, float>) {
            return read_upright<T>(codec.open_stack(source, options).open_page(0), options.threads);
        }
        Photo photo = read_photo(std::move(*source), options);
        make_upright(photo, options.threads);
        return std::visit([&](auto& image) { return with_sample_type<T>(std::move(image), options.threads); },
                          photo.pixels);
    });
}

template Image<uint8_t> detail::load(const std::filesystem::path&, const LoadOptions&);
template Image<uint16_t> detail::load(const std::filesystem::path&, const LoadOptions&);
template Image<float> detail::load(const std::filesystem::path&, const LoadOptions&);

}  // namespace bromide
