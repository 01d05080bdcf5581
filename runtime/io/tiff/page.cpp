#include "tiff/page.h"

#include <utility>

#include "codecs.h"
#include "not_kept.h"
#include "parallel.h"
#include "tiff/chunk_reader.h"
#include "tiff/colours.h"
#include "tiff/metadata.h"

namespace bromide::io::tiff {
namespace {

/// What the samples of a pixel stand for.
enum class Model { as_stored, palette, inks, converted_by_libtiff };

Model model_of(const Storage& storage) {
    const bool is_unsigned = storage.samples.kind == SAMPLEFORMAT_UINT;
    switch (storage.photometric) {
        case PHOTOMETRIC_MINISBLACK:
        case PHOTOMETRIC_MINISWHITE:
        case PHOTOMETRIC_RGB:
            return Model::as_stored;
        case PHOTOMETRIC_YCBCR:
            return storage.compression == COMPRESSION_JPEG && !storage.is_planar
                       ? Model::as_stored
                       : Model::converted_by_libtiff;
        case PHOTOMETRIC_CIELAB:
        case PHOTOMETRIC_LOGL:
        case PHOTOMETRIC_LOGLUV:
            return Model::converted_by_libtiff;
        case PHOTOMETRIC_PALETTE:
            if (is_unsigned) {
                return Model::palette;
            }
            break;
        case PHOTOMETRIC_SEPARATED:
            if (is_unsigned && storage.samples_per_pixel >= 4) {
                return Model::inks;
            }
            break;
        default:
            break;
    }
    throw Error(ErrorCode::unavailable, "Bromide cannot read its colour model (photometric interpretation " +
                                            std::to_string(storage.photometric) + ")");
}

/// In ImageJ's and OME's files, which say so on their first page, a palette's indices are intensities.
std::optional<Tag> tint_of(const Storage& storage, const Tags& tags, const DirectoryReader& reader) {
    if (storage.photometric != PHOTOMETRIC_PALETTE || !storage.samples.is_plain() ||
        storage.samples_per_pixel != 1 || tags.count(TIFFTAG_COLORMAP) == 0) {
        return {};
    }
    const std::string description = text_of(reader.read(reader.first()).tags, TIFFTAG_IMAGEDESCRIPTION);
    const bool is_microscopy =
        starts_with(description, "ImageJ=") || description.find("<OME") != std::string::npos;
    return is_microscopy ? std::optional(tags.at(TIFFTAG_COLORMAP)) : std::nullopt;
}

/// Finds the first extra sample that the file calls alpha, and gives it the last slot.
AlphaKind move_alpha_last(const Handle& handle, Storage& storage) {
    uint16_t count = 0;
    uint16_t* kinds = nullptr;
    library().TIFFGetField(handle.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    for (int extra = 0; extra < count && count < storage.samples_per_pixel; ++extra) {
        if (kinds[extra] == EXTRASAMPLE_ASSOCALPHA || kinds[extra] == EXTRASAMPLE_UNASSALPHA) {
            std::rotate(storage.slots.end() - count + extra, storage.slots.end() - 1, storage.slots.end());
            return kinds[extra] == EXTRASAMPLE_ASSOCALPHA ? AlphaKind::premultiplied : AlphaKind::straight;
        }
    }
    return AlphaKind::none;
}

PixelFormat format_with(SampleType type, int colours, AlphaKind alpha) {
    const Channels channels = colours == 1 ? Channels::grey : colours == 3 ? Channels::rgb : Channels::bands;
    return {type, channels, alpha, Encoding::srgb, false, channels == Channels::bands ? colours : 0};
}

/// Gives a page's rows in its final format.
struct PageDecoder {
    void read(int top, PixelView rows) {
        if (model == Model::converted_by_libtiff) {
            chunks.value().read_as_rgb(top, rows);
        } else if (model == Model::as_stored) {
            chunks.value().read(top, rows);
        } else {
            read_through_rgb(top, rows);
        }
        if (mask) {
            mask->read(top, rows);
        } else if (alpha_is_inverted) {
            invert_alpha(rows);
        }
    }

    static void invert_alpha(PixelView rows) {
        const std::size_t size = sample_bytes(rows.format().type);
        for (int y = 0; y < rows.height(); ++y) {
            auto* alpha = static_cast<uint8_t*>(rows.address(0, y, rows.format().colour_count()));
            for (int x = 0; x < rows.width(); ++x, alpha += rows.strides().pixel) {
                std::transform(alpha, alpha + size, alpha, std::bit_not<uint8_t>());
            }
        }
    }

    void read_through_rgb(int top, PixelView rows) {
        PixelBuffer stored(rows.width(), rows.height(), stored_format);
        chunks.value().read(top, stored);
        const int channels = stored_format.channel_count();
        parallel_for(rows.height(), threads, [&](int y) {
            const Box row{0, y, rows.width(), 1};
            to_rgb(stored.region(row), rows.region(row));
            if (stored_format.alpha != AlphaKind::none) {
                copy_samples(stored.view().address(0, y, channels - 1), channels, rows.address(0, y, 3), 4,
                             rows.width(), sample_bytes(stored_format.type));
            }
        });
    }

    std::shared_ptr<ByteSource> source;
    int threads = 0;
    Model model = Model::as_stored;
    PixelFormat stored_format{};
    bool alpha_is_inverted = false;  ///< Where 0 is white, all samples are inverted as they are unpacked.
    RowToRgb to_rgb{};
    std::optional<ChunkReader> chunks{};
    std::optional<ChunkReader> mask{};
};

/// For a palette, inks and the like: sets the page's format, and removes what described the stored samples.
void become_rgb(PageDecoder& decoder, const Handle& handle, const Storage& storage, PageInFile& page) {
    Metadata& metadata = page.metadata;
    const PixelFormat& stored = decoder.stored_format;
    page.format = {stored.type, Channels::rgb, stored.alpha};
    int colours = 3;
    if (decoder.model == Model::palette) {
        colours = 1;
        decoder.to_rgb = palette_to_rgb(handle, storage.samples);
        if (metadata.nodata && stored.alpha == AlphaKind::none) {
            page.format.alpha = AlphaKind::straight;
        }
        metadata.nodata.reset();
    } else if (decoder.model == Model::inks) {
        colours = 4;
        decoder.to_rgb = inks_to_rgb(std::exchange(metadata.icc_profile, {}), stored.type, page.warnings);
        metadata.nodata.reset();
    } else {
        page.format = {};
        if (storage.photometric != PHOTOMETRIC_YCBCR) {
            page.warnings.emplace_back(
                "its Lab or LogLuv colours were converted to 8-bit RGB, approximately");
            metadata.icc_profile.clear();
            metadata.nodata.reset();
        }
    }
    if (stored.colour_count() < colours && decoder.to_rgb) {
        throw Error(ErrorCode::file_format, "the TIFF is damaged: it calls one of its inks alpha");
    }
    if (stored.colour_count() > colours || (stored.alpha != AlphaKind::none && !decoder.to_rgb)) {
        note_not_kept("extra channels", metadata);
    }
}

/// Makes the mask the page's alpha, if the page can take it.
bool open_mask(PageDecoder& decoder, uint64_t directory, const Storage& picture, PageInFile& page) {
    auto handle = std::make_unique<Handle>(*decoder.source, directory);
    Storage mask = storage_of(*handle);
    const SampleType type = page.format.type;
    if (page.format.alpha != AlphaKind::none || (type != SampleType::uint8 && type != SampleType::uint16) ||
        mask.width != picture.width || mask.height != picture.height || mask.samples_per_pixel != 1 ||
        mask.samples.type != SampleType::uint8) {
        page.warnings.emplace_back(
            "its mask cannot be used with these samples, so it was ignored and dropped");
        return false;
    }
    page.format.alpha = AlphaKind::straight;
    mask.samples.type = type;
    mask.slots = {page.format.colour_count()};
    decoder.mask.emplace(*decoder.source, directory, std::move(handle), std::move(mask), decoder.threads);
    return true;
}

/// Only their sizes and their tiles count, since they are made anew.
std::vector<Storage> overviews_at(const std::vector<uint64_t>& directories, const DirectoryReader& reader) {
    std::vector<Storage> overviews;
    for (const uint64_t directory : directories) {
        const Tags tags = reader.read(directory, sizeof(uint64_t)).tags;
        const auto side = [&](uint16_t number) {
            return static_cast<int>(std::min<uint64_t>(integer_of(tags, number), INT32_MAX));
        };
        Storage& overview = overviews.emplace_back();
        overview.width = side(TIFFTAG_IMAGEWIDTH);
        overview.height = side(TIFFTAG_IMAGELENGTH);
        overview.chunk_width = side(TIFFTAG_TILEWIDTH);
        overview.chunk_height = side(TIFFTAG_TILELENGTH);
        overview.is_tiled = overview.chunk_width > 0;
    }
    std::stable_sort(overviews.begin(), overviews.end(),
                     [](const Storage& a, const Storage& b) { return a.width > b.width; });
    return overviews;
}

}  // namespace

PageInFile open_page(const std::shared_ptr<ByteSource>& source, const PageDirectories& directories,
                     const LoadOptions& options) {
    const DirectoryReader reader(*source);
    DirectoryReader::Directory directory = reader.read(directories.picture);
    check_pixel_limit(integer_of(directory.tags, TIFFTAG_IMAGEWIDTH) & UINT32_MAX,
                      integer_of(directory.tags, TIFFTAG_IMAGELENGTH) & UINT32_MAX, options);
    auto handle = std::make_unique<Handle>(*source, directories.picture);
    Storage storage = storage_of(*handle);
    check_pixel_limit(storage.width, storage.height, options);
    storage.predictor = static_cast<int>(integer_of(directory.tags, TIFFTAG_PREDICTOR) & UINT16_MAX);
    storage.samples.nodata = nodata_in(directory.tags);

    const auto decoder = std::make_shared<PageDecoder>();
    decoder->source = source;
    decoder->threads = options.threads;
    const std::optional<Tag> tint = tint_of(storage, directory.tags, reader);
    decoder->model = tint ? Model::as_stored : model_of(storage);
    const AlphaKind alpha = move_alpha_last(*handle, storage);
    const int colours = storage.samples_per_pixel - (alpha == AlphaKind::none ? 0 : 1);
    decoder->stored_format = format_with(storage.samples.type, colours, alpha);
    storage.samples.white_is_zero =
        storage.samples.kind == SAMPLEFORMAT_UINT &&
        (storage.photometric == PHOTOMETRIC_MINISWHITE || decoder->model == Model::inks);
    decoder->alpha_is_inverted = storage.samples.white_is_zero && alpha != AlphaKind::none;

    PageInFile page{storage.width, storage.height};
    page.format = decoder->stored_format;
    if (storage.samples.nodata) {
        page.metadata.nodata = storage.samples.level_of(*storage.samples.nodata);
    }
    if (decoder->model == Model::as_stored && storage.samples.kind != SAMPLEFORMAT_IEEEFP) {
        page.metadata.level_step = storage.samples.level_step();
    }
    if (directory.has_damaged_tag) {
        page.warnings.emplace_back("some of its tags are damaged, and were left out");
    }
    // tifffile's description holds the array's shape, which is wrong once the channels change.
    if (decoder->model != Model::as_stored &&
        starts_with(text_of(directory.tags, TIFFTAG_IMAGEDESCRIPTION), "{\"shape\"")) {
        directory.tags.erase(TIFFTAG_IMAGEDESCRIPTION);
    }
    detail::TiffOrigin origin{
        reader.dialect(), storage,
        read_metadata(std::move(directory.tags), reader.dialect().big_endian, page.metadata),
        overviews_at(directories.overviews, reader)};
    if (decoder->model != Model::as_stored) {
        become_rgb(*decoder, *handle, storage, page);
    }
    origin.tint = tint;
    origin.alpha_is_mask = directories.mask != 0 && open_mask(*decoder, directories.mask, storage, page);
    constexpr uint16_t geo_key_directory = 34735, model_tie_point = 33922;
    page.metadata.is_on_map = origin.tags.count(geo_key_directory) + origin.tags.count(model_tie_point) > 0;
    page.metadata.is_lossy =
        storage.compression == COMPRESSION_JPEG || storage.compression == COMPRESSION_OJPEG;
    page.metadata.tiff = std::make_shared<const detail::TiffOrigin>(std::move(origin));

    decoder->chunks.emplace(*source, directories.picture, std::move(handle), storage, options.threads);
    page.row_step =
        decoder->model == Model::converted_by_libtiff ? storage.chunk_height : decoder->chunks->row_step();
    page.read_rows = [decoder](int top, PixelView rows) { decoder->read(top, rows); };
    return page;
}

}  // namespace bromide::io::tiff
