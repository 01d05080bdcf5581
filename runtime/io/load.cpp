#include <bromide/io.h>

#include <utility>

#include "codecs.h"
#include "file_errors.h"
#include "sample_conversion.h"

namespace bromide {
namespace {

Photo read_by_content(const std::filesystem::path& path, const LoadOptions& options) {
    // Each reader checks the rest of its signature.
    constexpr int jpeg_first_byte = 0xff;
    io::InputFile file(path);
    return file.first_byte() == jpeg_first_byte ? io::read_jpeg(file, options) : io::read_png(file, options);
}

template <class To, class From>
Image<To> with_sample_type(Image<From> image, int threads) {
    if constexpr (std::is_same_v<To, From>) {
        return image;
    } else {
        return io::convert_samples<To, From>(image, image.channels(), threads);
    }
}

}  // namespace

Photo load_photo(const std::filesystem::path& path, const LoadOptions& options) {
    Photo photo = io::naming_file(path, [&] { return read_by_content(path, options); });
    io::name_file_in(photo.warnings, path);
    return photo;
}

template <class T>
Image<T> detail::load(const std::filesystem::path& path, const LoadOptions& options) {
    return io::naming_file(path, [&] {
        Photo photo = read_by_content(path, options);
        make_upright(photo, options.threads);
        return std::visit([&](auto& image) { return with_sample_type<T>(std::move(image), options.threads); },
                          photo.pixels);
    });
}

template Image<uint8_t> detail::load(const std::filesystem::path&, const LoadOptions&);
template Image<uint16_t> detail::load(const std::filesystem::path&, const LoadOptions&);
template Image<float> detail::load(const std::filesystem::path&, const LoadOptions&);

}  // namespace bromide
