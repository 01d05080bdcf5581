#include <bromide/io.h>

#include <locale>

#include "codecs.h"
#include "colour_space.h"
#include "exif.h"
#include "file_errors.h"
#include "jpeg_segments.h"
#include "orientation.h"
#include "sample_conversion.h"
#include "xmp.h"

namespace bromide {
namespace io {
namespace {

FileFormat checked_format(const detail::RawView& pixels, const std::filesystem::path& path,
                          const SaveOptions& options) {
    const std::optional<FileFormat> format = output_format(path);
    if (!format) {
        throw Error(ErrorCode::file_format, "the name must end in .png, .jpg or .jpeg");
    }
    if (pixels.empty()) {
        throw Error(ErrorCode::invalid_argument, "cannot save an empty image");
    }
    if (pixels.channels > 4) {
        throw Error(ErrorCode::invalid_argument,
                    "cannot save " + std::to_string(pixels.channels) + " channels, only 1 to 4");
    }
    if (options.quality < 1 || options.quality > 100) {
        throw Error(ErrorCode::invalid_argument,
                    "the quality must be 1 to 100, not " + std::to_string(options.quality));
    }
    return *format;
}

template <class Block>
void drop_if_over(std::size_t jpeg_limit, Block& block, const std::string& name, Warnings& warnings) {
    if (block.size() > jpeg_limit) {
        block.clear();
        warnings.push_back("JPEG cannot hold over 64 KiB of " + name + ", so it was dropped");
    }
}

/// Pixels on their way to a file. They are borrowed, until some step has to make a copy.
template <class T>
class Export {
public:
    Export(View<const T> pixels, Metadata metadata, const SaveOptions& options, Warnings& warnings)
        : pixels_(pixels), metadata_(std::move(metadata)), options_(options) {
        if (pixels.device().backend() != Backend::host) {
            adopt(Image<T>(pixels, Device()));
        }
        remove_exif_thumbnail(metadata_.exif);
        remove_xmp_attachments(metadata_.xmp, warnings);
    }

    void as_png(AtomicFile& file, Warnings& warnings) {
        turn_upright();  // Many viewers ignore a PNG's orientation.
        if (!metadata_.iptc.empty()) {
            warnings.emplace_back("PNG cannot hold IPTC records, so they were dropped");
        }
        if constexpr (std::is_floating_point_v<T>) {
            write_png(file,
                      convert_samples<uint16_t>(pixels_, pixels_.channels(), options_.threads).view().raw(),
                      metadata_, warnings);
        } else {
            write_png(file, pixels_.raw(), metadata_, warnings);
        }
    }

    void as_jpeg(AtomicFile& file, Warnings& warnings) {
        const int colours = pixels_.channels() < 3 ? 1 : 3;
        if (colours != pixels_.channels()) {
            warnings.emplace_back("JPEG cannot hold alpha, so it was dropped");
        }
        if (sizeof(T) > 1) {
            warnings.emplace_back("JPEG holds 8 bits a sample, so the depth was reduced");
        }
        if (relies_on_cicp(metadata_)) {
            warnings.emplace_back("JPEG cannot hold the cICP colour space, so the colours will look wrong");
        }
        if (metadata_.exif.size() > max_jpeg_exif_bytes) {
            turn_upright();
        }
        drop_if_over(max_jpeg_exif_bytes, metadata_.exif, "EXIF", warnings);
        drop_if_over(max_jpeg_xmp_bytes, metadata_.xmp, "XMP", warnings);
        drop_if_over(max_jpeg_iptc_bytes, metadata_.iptc, "IPTC", warnings);
        metadata_.icc_profile = effective_icc_profile(metadata_, colours == 1);

        if constexpr (std::is_same_v<T, uint8_t>) {
            if (colours == pixels_.channels()) {
                return write_jpeg(file, pixels_, metadata_, options_);
            }
        }
        write_jpeg(file, convert_samples<uint8_t>(pixels_, colours, options_.threads), metadata_, options_);
    }

private:
    void adopt(Image<T> image) {
        copy_ = std::move(image);
        pixels_ = copy_.view();
    }

    void turn_upright() {
        if (metadata_.orientation() != Orientation::upright) {
            adopt(turned_upright(pixels_, metadata_.orientation(), options_.threads));
            mark_upright(metadata_);
        }
    }

    View<const T> pixels_;
    Image<T> copy_;
    Metadata metadata_;
    SaveOptions options_;
};

}  // namespace
}  // namespace io

std::optional<FileFormat> output_format(const std::filesystem::path& path) {
    std::string extension = path.extension().string();
    for (char& c : extension) {
        c = std::tolower(c, std::locale::classic());
    }
    if (extension == ".png") {
        return FileFormat::png;
    }
    if (extension == ".jpg" || extension == ".jpeg" || extension == ".jpe" || extension == ".jfif") {
        return FileFormat::jpeg;
    }
    return {};
}

template <class T>
Warnings detail::save(View<const T> pixels, const Metadata& metadata, const std::filesystem::path& path,
                      const SaveOptions& options) {
    Warnings warnings;
    io::naming_file(path, [&] {
        const FileFormat format = io::checked_format(pixels.raw(), path, options);
        io::AtomicFile file(path);
        io::Export<T> photo(pixels, metadata, options, warnings);
        if (format == FileFormat::png) {
            photo.as_png(file, warnings);
        } else {
            photo.as_jpeg(file, warnings);
        }
        file.commit();
    });
    io::name_file_in(warnings, path);
    return warnings;
}

template Warnings detail::save(View<const uint8_t>, const Metadata&, const std::filesystem::path&,
                               const SaveOptions&);
template Warnings detail::save(View<const uint16_t>, const Metadata&, const std::filesystem::path&,
                               const SaveOptions&);
template Warnings detail::save(View<const float>, const Metadata&, const std::filesystem::path&,
                               const SaveOptions&);

Warnings save(const Photo& photo, const std::filesystem::path& path, const SaveOptions& options) {
    return std::visit(
        [&](const auto& image) { return detail::save(image.view(), photo.metadata, path, options); },
        photo.pixels);
}

}  // namespace bromide
