// The pixels come first in the file and the directories last. So a page can be written as it arrives, the
// choice of BigTIFF can wait until the size is known, and the pages of a stack lie one after another, as
// ImageJ needs.

#include <bromide/convert.h>

#include <deque>

#include "codecs.h"
#include "converted_rows.h"
#include "tiff/chunk_writer.h"
#include "tiff/metadata.h"
#include "tiff/plan.h"
#include "tiff/reducer.h"

namespace bromide::io {
namespace tiff {
namespace {

constexpr std::size_t room_for_header = 16;

/// The nearest format that TIFF stores.
PixelFormat format_to_store(PixelFormat format) {
    if (const int colours = format.colour_count(); colours == 1 || colours == 3) {
        format.channels = colours == 1 ? Channels::grey : Channels::rgb;
        format.bands = 0;
    }
    format.alpha = format.alpha == AlphaKind::padding ? AlphaKind::none : format.alpha;
    format.alpha_first = false;
    format.encoding = Encoding::srgb;
    return format;
}

/// Says of each sample beyond the grey or the RGB whether it is alpha.
void add_extra_samples(Tags& tags, const Storage& storage, const PixelFormat& format) {
    const int colours =
        storage.photometric == PHOTOMETRIC_RGB || storage.photometric == PHOTOMETRIC_YCBCR ? 3 : 1;
    const int alpha =
        format.alpha == AlphaKind::premultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
    std::vector<uint64_t> kinds;
    for (int sample = colours; sample < storage.samples_per_pixel; ++sample) {
        kinds.push_back(storage.slots[sample] == format.colour_count() ? alpha : EXTRASAMPLE_UNSPECIFIED);
    }
    if (!kinds.empty()) {
        tags[TIFFTAG_EXTRASAMPLES] = integers_tag(TIFF_SHORT, kinds);
    }
}

void narrow_to_32_bits(Tags& tags) {
    for (auto& [number, tag] : tags) {
        if (tag.type == TIFF_LONG8) {
            std::vector<uint64_t> values(tag.value.size() / sizeof(uint64_t));
            for (std::size_t i = 0; i < values.size(); ++i) {
                values[i] = tag.integer(i);
            }
            tag = integers_tag(TIFF_LONG, values);
        }
    }
}

class TiffWriter final : public StackWriter {
public:
    TiffWriter(ByteSink& sink, const SaveOptions& options)
        : options_(options),
          file_{sink, options.quality, options.threads > 0 ? options.threads : host_threads()} {
        file_.append(Bytes(room_for_header));
    }

    void begin_page(int width, int height, const PixelFormat& format, const Metadata& metadata,
                    Warnings& warnings) override {
        end_page();
        if (directories_.empty()) {
            // Maker notes and ImageJ's tags are bytes that go by the order of the file around them.
            file_.dialect = metadata.tiff ? metadata.tiff->dialect
                                          : Dialect{!metadata.exif.empty() && metadata.exif[0] == 'M'};
        }
        format_ = format_to_store(format);
        tint_ = metadata.tiff ? metadata.tiff->tint : std::nullopt;
        page_tags_ = tags_for(metadata, format_.channels != Channels::rgb, warnings);
        for (const Level& level : plan_levels(width, height, format_, metadata, options_, warnings)) {
            LevelWriter writer{level.picture, ChunkWriter(file_, level.picture)};
            if (level.mask) {
                writer.mask.emplace(file_, *level.mask);
            }
            if (!levels_.empty()) {
                const Storage& larger = levels_.back().storage;
                writer.reducer.emplace(larger.width, larger.height, level.picture.width, level.picture.height,
                                       format_, metadata.nodata);
            }
            levels_.push_back(std::move(writer));
        }
    }

    void write_rows(ConstPixelView rows) override {
        if (rows.format() == format_ && is_interleaved(rows) && rows.strides().row > 0) {
            write_levels(rows);
            return;
        }
        constexpr int rows_at_once = 64;
        for (int top = 0; top < rows.height(); top += rows_at_once) {
            PixelBuffer converted(rows.width(), std::min(rows_at_once, rows.height() - top), format_);
            convert_on_threads(rows.region({0, top, rows.width(), converted.height()}), converted,
                               file_.threads);
            write_levels(converted);
        }
    }

    void finish() override {
        end_page();
        if (file_.size % 2 != 0) {
            file_.append({0});
        }
        const uint64_t first = file_.size;
        uint64_t end = first;
        for (const Tags& tags : directories_) {
            end += directory_bytes(tags, {false, true}, end, true).size();
        }
        file_.dialect.big_tiff = file_.dialect.big_tiff || end > UINT32_MAX;
        for (Tags& tags : directories_) {
            if (!file_.dialect.big_tiff) {
                narrow_to_32_bits(tags);
            }
            file_.append(directory_bytes(tags, file_.dialect, file_.size, &tags == &directories_.back()));
        }
        const Bytes header = header_bytes(file_.dialect, first);
        file_.sink.rewrite_start(header.data(), header.size());
    }

private:
    struct LevelWriter {
        Storage storage;
        ChunkWriter picture;
        std::optional<ChunkWriter> mask{};
        std::optional<Reducer> reducer{};  ///< Makes an overview from the level before it.
    };

    void write_levels(ConstPixelView rows) {
        PixelBuffer reduced;
        for (LevelWriter& level : levels_) {
            if (level.reducer) {
                reduced = level.reducer->add(rows);
                rows = reduced;
            }
            if (rows.empty()) {
                return;
            }
            level.picture.write(rows);
            if (level.mask) {
                level.mask->write(rows);
            }
        }
    }

    void end_page() {
        for (const LevelWriter& level : levels_) {
            const uint64_t role = level.reducer ? FILETYPE_REDUCEDIMAGE : 0;
            Tags& tags = directories_.emplace_back(level.picture.tags());
            add_extra_samples(tags, level.storage, format_);
            if (tint_ && level.storage.photometric == PHOTOMETRIC_PALETTE) {
                tags[TIFFTAG_COLORMAP] = *tint_;
            }
            if (level.storage.samples.nodata) {
                tags[gdal_nodata_tag] = nodata_tag(*level.storage.samples.nodata);
            }
            if (level.reducer) {
                tags[TIFFTAG_SUBFILETYPE] = integers_tag(TIFF_LONG, {role});
            } else {
                tags.merge(page_tags_);
            }
            if (level.mask) {
                directories_.emplace_back(level.mask->tags())[TIFFTAG_SUBFILETYPE] =
                    integers_tag(TIFF_LONG, {role | FILETYPE_MASK});
            }
        }
        levels_.clear();
    }

    SaveOptions options_;
    Destination file_;
    std::vector<Tags> directories_;

    // Of the current page.
    PixelFormat format_;
    Tags page_tags_;
    std::optional<Tag> tint_;
    std::deque<LevelWriter> levels_;
};

}  // namespace
}  // namespace tiff

std::unique_ptr<StackWriter> start_tiff(ByteSink& sink, const SaveOptions& options) {
    return std::make_unique<tiff::TiffWriter>(sink, options);
}

}  // namespace bromide::io
