#include "tiff/plan.h"

#include <array>
#include <numeric>

#include "tiff/library.h"

namespace bromide::io::tiff {
namespace {

using Origin = detail::TiffOrigin;

bool is_lossless_for_any_samples(int compression) {
    constexpr std::array kept{COMPRESSION_NONE,          COMPRESSION_PACKBITS, COMPRESSION_LZW,
                              COMPRESSION_ADOBE_DEFLATE, COMPRESSION_DEFLATE,  COMPRESSION_ZSTD,
                              COMPRESSION_LZMA};
    return std::count(kept.begin(), kept.end(), compression) > 0;
}

StoredSamples samples_for(SampleType type, const Metadata& metadata, Warnings& warnings) {
    StoredSamples samples = StoredSamples::plain(type);
    const StoredSamples* old = metadata.tiff ? &metadata.tiff->storage.samples : nullptr;
    if (old != nullptr && old->type == type) {
        if (old->bits >= 8) {
            samples.bits = old->bits;
        } else if (metadata.tiff->storage.photometric != PHOTOMETRIC_PALETTE) {
            warnings.push_back("its " + std::to_string(old->bits) + "-bit samples were widened to " +
                               std::to_string(samples.bits) + " bits, so that they can hold the new tones");
        }
        if (old->bits == 64) {
            warnings.emplace_back("its 64-bit floats now have only the precision of 32-bit ones");
        }
    }
    if (metadata.nodata) {
        // A double may have more digits than the float that stands for it.
        const bool is_old = old != nullptr && old->kind == SAMPLEFORMAT_IEEEFP && old->nodata &&
                            old->level_of(*old->nodata) == metadata.nodata;
        samples.nodata = is_old ? old->nodata : samples.stored_value_of(*metadata.nodata);
    }
    return samples;
}

void choose_compression(Storage& storage, const Origin* origin, const SaveOptions& options,
                        Warnings& warnings) {
    const Storage* old = origin != nullptr ? &origin->storage : nullptr;
    const StoredSamples& samples = storage.samples;
    bool predicts = true;
    if (old != nullptr && is_lossless_for_any_samples(old->compression)) {
        storage.compression = old->compression;
        predicts = old->predictor > PREDICTOR_NONE && old->compression != COMPRESSION_NONE &&
                   old->compression != COMPRESSION_PACKBITS;
    } else if (old != nullptr &&
               (old->compression == COMPRESSION_JPEG || old->compression == COMPRESSION_OJPEG)) {
        if (options.keep_jpeg_in_tiff && samples.type == SampleType::uint8 &&
            storage.samples_per_chunk_pixel() <= 4) {
            storage.compression = COMPRESSION_JPEG;
            predicts = false;
            if (samples.nodata) {
                warnings.emplace_back("JPEG is lossy, so not all nodata pixels keep their value");
            }
            if (old->photometric == PHOTOMETRIC_YCBCR && storage.samples_per_chunk_pixel() == 3) {
                storage.photometric = PHOTOMETRIC_YCBCR;
            }
        }
    } else if (old != nullptr && old->samples.bits > 1) {
        const TIFFCodec* codec = library().TIFFFindCODEC(old->compression);
        warnings.push_back(std::string("it is compressed with Deflate, in place of ") + codec->name);
    }
    if (predicts && samples.bits % 8 == 0) {
        storage.predictor =
            samples.kind == SAMPLEFORMAT_IEEEFP ? PREDICTOR_FLOATINGPOINT : PREDICTOR_HORIZONTAL;
    }
}

/// Keeps the tiles of `old`, if it has any that TIFF allows. Strips get a size that suits threads.
void choose_chunks(Storage& storage, const Storage* old) {
    static constexpr int jpeg_block = 16, largest_tile = 8192;
    storage.is_tiled = old != nullptr && old->is_tiled;
    if (storage.is_tiled) {
        const auto allowed = [](int side) {
            return std::clamp(side / jpeg_block * jpeg_block, jpeg_block, largest_tile);
        };
        storage.chunk_width = allowed(old->chunk_width);
        storage.chunk_height = allowed(old->chunk_height);
        return;
    }
    constexpr uint64_t strip_bytes = 256 << 10;
    storage.chunk_width = storage.width;
    const int step = storage.compression == COMPRESSION_JPEG ? jpeg_block : 1;
    const auto rows = static_cast<int>(strip_bytes / storage.chunk_row_bytes());
    storage.chunk_height = std::min(std::max(rows / step, 1) * step, storage.height);
}

Storage storage_for(const PixelFormat& format, const Metadata& metadata, bool with_mask, Warnings& warnings) {
    const Storage* old = metadata.tiff ? &metadata.tiff->storage : nullptr;
    Storage storage;
    storage.samples_per_pixel = with_mask ? format.colour_count() : format.channel_count();
    storage.samples = samples_for(format.type, metadata, warnings);
    storage.photometric = format.channels == Channels::rgb ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK;
    storage.slots.resize(storage.samples_per_pixel);
    std::iota(storage.slots.begin(), storage.slots.end(), 0);
    if (old == nullptr) {
        return storage;
    }
    storage.is_planar = old->is_planar;
    const bool keeps_model = old->photometric == PHOTOMETRIC_MINISBLACK ||
                             (old->photometric == PHOTOMETRIC_RGB && format.colour_count() >= 3) ||
                             (old->photometric == PHOTOMETRIC_MINISWHITE && !old->samples.white_is_zero);
    if (keeps_model && old->samples_per_pixel == storage.samples_per_pixel) {
        storage.photometric = old->photometric;
        storage.slots = old->slots;
    }
    if (metadata.tiff->tint && storage.samples_per_pixel == 1 && format.type == old->samples.type) {
        storage.photometric = PHOTOMETRIC_PALETTE;
    }
    if (old->photometric == PHOTOMETRIC_SEPARATED) {
        warnings.emplace_back("its CMYK was converted to sRGB");
    }
    return storage;
}

Storage mask_for(const Storage& picture, const PixelFormat& format) {
    Storage mask;
    mask.width = picture.width;
    mask.height = picture.height;
    mask.samples = {1, SAMPLEFORMAT_UINT, format.type};
    mask.photometric = PHOTOMETRIC_MASK;
    mask.slots = {format.colour_count()};
    mask.is_tiled = picture.is_tiled;
    mask.chunk_width = picture.chunk_width;
    mask.chunk_height = picture.chunk_height;
    return mask;
}

}  // namespace

std::vector<Level> plan_levels(int width, int height, const PixelFormat& format, const Metadata& metadata,
                               const SaveOptions& options, Warnings& warnings) {
    const Origin* origin = metadata.tiff.get();
    const bool with_mask = origin != nullptr && origin->alpha_is_mask &&
                           format.alpha == AlphaKind::straight &&
                           (format.type == SampleType::uint8 || format.type == SampleType::uint16);
    Storage storage = storage_for(format, metadata, with_mask, warnings);
    choose_compression(storage, origin, options, warnings);

    std::vector<Level> levels;
    const auto add_level = [&](int level_width, int level_height, const Storage* old) {
        storage.width = level_width;
        storage.height = level_height;
        choose_chunks(storage, old);
        levels.push_back({storage, with_mask ? std::optional(mask_for(storage, format)) : std::nullopt});
    };
    add_level(width, height, origin != nullptr ? &origin->storage : nullptr);
    if (origin == nullptr) {
        return levels;
    }
    bool dropped_any = false;
    for (const Storage& overview : origin->overviews) {
        const bool fits = width == origin->storage.width && height == origin->storage.height &&
                          overview.width >= 1 && overview.width <= storage.width && overview.height >= 1 &&
                          overview.height <= storage.height &&
                          overview.width + overview.height < storage.width + storage.height;
        if (fits && format.type != SampleType::float16) {
            add_level(overview.width, overview.height, &overview);
        } else {
            dropped_any = true;
        }
    }
    if (dropped_any) {
        warnings.emplace_back("overviews that could not be made anew were dropped");
    }
    return levels;
}

}  // namespace bromide::io::tiff
