// A restart marker resets all of the coder's state. So bands of the picture are encoded at the same time,
// each as a JPEG of its own, and their scans are joined by restart markers under the first band's header. The
// bytes are those that one encoder would write with that restart interval. That needs one scan, the standard
// Huffman tables, and no smoothing across bands.

#include <algorithm>
#include <cmath>
#include <mutex>

#include "codecs.h"
#include "colour_space.h"
#include "converted_rows.h"
#include "jpeg_segments.h"
#include "jpeg_session.h"
#include "parallel.h"
#include "png_text.h"
#include "text.h"

#ifndef JPEG_C_PARAM_SUPPORTED
// mozjpeg can take libjpeg-turbo's place after Bromide is built. Without it, this function's address is null.
extern "C" [[gnu::weak]] void jpeg_c_set_int_param(j_compress_ptr codec, unsigned parameter, int value);
#endif

namespace bromide::io {
namespace {

constexpr uint8_t start_of_frame = 0xc0;
constexpr uint8_t start_of_scan = 0xda;
constexpr std::size_t marker_size = 2;
constexpr std::size_t max_icc_bytes = std::size_t{255} * 65519;

struct Settings {
    PixelFormat format;
    int quality;
    ChromaSubsampling subsampling;
    int band_height;
    int mcus_per_band;
};

/// Bands depend on the picture alone, so the file does not depend on the number of threads.
Settings settings_for(const OutgoingPhoto& photo) {
    constexpr int wanted_mcus = 2048;  // A few milliseconds of work.
    const ChromaSubsampling subsampling = photo.is_grey() ? ChromaSubsampling() : photo.metadata.subsampling;
    const int mcus_across = (photo.pixels().width() - 1) / (DCTSIZE * subsampling.x) + 1;
    const int mcus_down = std::max(1, wanted_mcus / mcus_across);
    return {photo.plain_format(SampleType::uint8, false), photo.options.quality, subsampling,
            mcus_down * DCTSIZE * subsampling.y, mcus_down * mcus_across};
}

/// mozjpeg's own defaults add passes, and give each band Huffman tables of its own.
void ask_mozjpeg_for_plain_defaults(j_compress_ptr codec) {
#ifdef JPEG_C_PARAM_SUPPORTED
    jpeg_c_set_int_param(codec, JINT_COMPRESS_PROFILE, JCP_FASTEST);
#else
    constexpr unsigned compress_profile = 0xE9918625;
    constexpr int fastest = 0x2AEA5CB4;
    if (jpeg_c_set_int_param != nullptr) {
        jpeg_c_set_int_param(codec, compress_profile, fastest);
    }
#endif
}

class BandEncoder final : public JpegSession<jpeg_compress_struct> {
public:
    BandEncoder() {
        destination_.init_destination = [](j_compress_ptr codec) { session_of<BandEncoder>(codec).grow(); };
        destination_.empty_output_buffer = [](j_compress_ptr codec) -> boolean {
            session_of<BandEncoder>(codec).grow();
            return TRUE;
        };
        destination_.term_destination = [](j_compress_ptr) {};
    }

    Bytes encode(ConstPixelView band, const Settings& settings, const Metadata& metadata) {
        ConvertedRows rows(band, settings.format);
        const std::vector<JpegSegment> segments = segments_of(metadata);
        // Room for a detailed photo, so that the bytes seldom move. What is not used is never touched.
        bytes_.reserve(static_cast<std::size_t>(band.height()) * band.width());

        guarded([&] {
            jpeg_create_compress(&codec_);
            configure(band, settings);
            if (metadata.density) {
                set_density(*metadata.density);
            }
            jpeg_start_compress(&codec_, TRUE);
            for (const JpegSegment& segment : segments) {
                jpeg_write_marker(&codec_, segment.marker, segment.data.data(), segment.data.size());
            }
            if (!metadata.icc_profile.empty()) {
                jpeg_write_icc_profile(&codec_, metadata.icc_profile.data(), metadata.icc_profile.size());
            }
            for (const std::string& comment : metadata.comments) {
                jpeg_write_marker(&codec_, JPEG_COM, reinterpret_cast<const JOCTET*>(comment.data()),
                                  comment.size());
            }
            for (int y = 0; y < band.height(); ++y) {
                auto* row = const_cast<JSAMPROW>(rows.row(y));
                jpeg_write_scanlines(&codec_, &row, 1);
            }
            jpeg_finish_compress(&codec_);
        });
        bytes_.resize(bytes_.size() - destination_.free_in_buffer);
        return std::move(bytes_);
    }

private:
    void configure(ConstPixelView band, const Settings& settings) {
        codec_.dest = &destination_;
        codec_.image_width = band.width();
        codec_.image_height = band.height();
        codec_.input_components = settings.format.channel_count();
        codec_.in_color_space = codec_.input_components == 1 ? JCS_GRAYSCALE : JCS_RGB;
        ask_mozjpeg_for_plain_defaults(&codec_);
        jpeg_set_defaults(&codec_);
        // Joining the bands relies on these, whatever the library's defaults are.
        codec_.scan_info = nullptr;
        codec_.num_scans = 0;
        codec_.optimize_coding = FALSE;
        codec_.arith_code = FALSE;
        codec_.smoothing_factor = 0;
        codec_.restart_in_rows = 0;
        jpeg_set_quality(&codec_, settings.quality, TRUE);
        codec_.comp_info[0].h_samp_factor = settings.subsampling.x;
        codec_.comp_info[0].v_samp_factor = settings.subsampling.y;
        codec_.restart_interval = settings.mcus_per_band;
    }

    void set_density(const PixelDensity& density) {
        const auto whole = [](double value) {
            return static_cast<UINT16>(std::clamp(std::lround(value), 1L, 65535L));
        };
        codec_.density_unit = density.per_inch ? 1 : 0;
        codec_.X_density = whole(density.x);
        codec_.Y_density = whole(density.y);
    }

    void grow() {
        const std::size_t used = bytes_.size();
        allocating([&] { bytes_.resize(used + (std::size_t{16} << 10)); });
        destination_.next_output_byte = &bytes_[used];
        destination_.free_in_buffer = bytes_.size() - used;
    }

    Error failure() override { return {ErrorCode::file_format, "cannot encode the JPEG: " + last_message()}; }

    jpeg_destination_mgr destination_{};
    Bytes bytes_;
};

std::size_t segment_end(const Bytes& jpeg, std::size_t segment) {
    return segment + marker_size + (jpeg.at(segment + 2) << 8 | jpeg.at(segment + 3));
}

[[noreturn]] void refuse_library() {
    throw Error(ErrorCode::file_format,
                "cannot encode the JPEG: this libjpeg overrules the settings for a plain baseline file");
}

std::size_t find_segment(const Bytes& jpeg, uint8_t marker) {
    std::size_t segment = marker_size;
    while (jpeg.at(segment + 1) != marker) {
        if (jpeg[segment + 1] == start_of_scan) {
            refuse_library();
        }
        segment = segment_end(jpeg, segment);
    }
    return segment;
}

/// Takes bands from any thread, and writes each as soon as those above it are written.
class BandJoiner {
public:
    BandJoiner(ByteSink& sink, int bands, int height) : sink_(sink), waiting_(bands), height_(height) {}

    void add(int index, Bytes jpeg) {
        const std::lock_guard lock(mutex_);
        waiting_[index] = std::move(jpeg);
        for (; next_ < waiting_.size() && !waiting_[next_].empty(); ++next_) {
            write(std::move(waiting_[next_]));
        }
    }

private:
    void write(Bytes jpeg) {
        const std::size_t frame = find_segment(jpeg, start_of_frame);
        const std::size_t scan = segment_end(jpeg, find_segment(jpeg, start_of_scan));
        const Bytes tables(&jpeg[segment_end(jpeg, frame)], &jpeg[scan]);
        if (next_ == 0) {
            first_tables_ = tables;
            const std::size_t height_field = frame + 5;
            jpeg[height_field] = static_cast<uint8_t>(height_ >> 8);
            jpeg[height_field + 1] = static_cast<uint8_t>(height_);
        } else if (tables != first_tables_) {
            refuse_library();
        }
        if (next_ + 1 < waiting_.size()) {
            jpeg.back() = JPEG_RST0 + next_ % 8;  // In place of the end marker.
        }
        const std::size_t start = next_ == 0 ? 0 : scan;
        sink_.write(&jpeg[start], jpeg.size() - start);
    }

    ByteSink& sink_;
    std::mutex mutex_;
    std::vector<Bytes> waiting_;
    Bytes first_tables_;  ///< The Huffman tables, and the rest of the header after the frame's size.
    std::size_t next_ = 0;
    int height_;
};

void check_fits(ConstPixelView pixels, const Metadata& metadata) {
    if (std::max(pixels.width(), pixels.height()) > JPEG_MAX_DIMENSION) {
        throw Error(ErrorCode::too_large, std::to_string(pixels.width()) + " x " +
                                              std::to_string(pixels.height()) +
                                              " pixels is over JPEG's limit of 65500 a side");
    }
    if (metadata.icc_profile.size() > max_icc_bytes) {
        throw Error(ErrorCode::too_large, "the colour profile takes " +
                                              in_megabytes(metadata.icc_profile.size()) +
                                              ", which is too large for JPEG");
    }
    if (!metadata.subsampling.valid()) {
        throw Error(ErrorCode::invalid_argument, "JPEG has no chroma subsampling of " +
                                                     std::to_string(metadata.subsampling.x) + " x " +
                                                     std::to_string(metadata.subsampling.y));
    }
}

template <class Block>
void drop_if_over(std::size_t limit, Block& block, const std::string& name, Warnings& warnings) {
    if (block.size() > limit) {
        block.clear();
        warnings.push_back("JPEG cannot hold over 64 KiB of " + name + ", so it was dropped");
    }
}

/// Makes a comment of each PNG text, and names in one warning whatever no comment can hold.
void fit_comments(Metadata& metadata, Warnings& warnings) {
    std::vector<std::string>& comments = metadata.comments;
    const auto too_long = std::remove_if(comments.begin(), comments.end(), [](const std::string& comment) {
        return comment.size() > max_jpeg_comment_bytes;
    });
    std::vector<std::string> dropped(comments.end() - too_long, "a comment");
    comments.erase(too_long, comments.end());
    for (const PngChunk& chunk : metadata.png_text_chunks) {
        if (std::optional<std::string> comment = as_comment(chunk, max_jpeg_comment_bytes)) {
            comments.push_back(std::move(*comment));
        } else {
            dropped.push_back('"' + plain_ascii(keyword_of(chunk)) + '"');
        }
    }
    constexpr std::size_t most_named = 5;
    if (const std::size_t count = dropped.size(); count > most_named) {
        dropped.resize(most_named);
        dropped.push_back(std::to_string(count - most_named) + " more");
    }
    if (!dropped.empty()) {
        warnings.push_back("text that is damaged or over JPEG's limit of 64 KiB was dropped: " +
                           listed(dropped, "and"));
    }
}

void fit_to_jpeg(OutgoingPhoto& photo) {
    Metadata& metadata = photo.metadata;
    Warnings& warnings = photo.warnings;
    if (photo.has_alpha()) {
        warnings.emplace_back("JPEG cannot hold alpha, so it was dropped");
    }
    if (!photo.has_8_bit_samples()) {
        warnings.emplace_back("JPEG holds 8 bits a sample, so the depth was reduced");
    }
    if (relies_on_cicp(metadata)) {
        // A profile beside the cICP stays, as the author's choice for viewers that know no better.
        warnings.emplace_back("JPEG cannot hold the cICP colour space, so the colours will look wrong");
    } else {
        metadata.icc_profile = effective_icc_profile(metadata, photo.is_grey());
    }
    if (metadata.exif.size() > max_jpeg_exif_bytes) {
        photo.turn_upright();  // The orientation is about to go with the rest of the EXIF.
    }
    drop_if_over(max_jpeg_exif_bytes, metadata.exif, "EXIF", warnings);
    drop_if_over(max_jpeg_xmp_bytes, metadata.xmp, "XMP", warnings);
    drop_if_over(max_jpeg_iptc_bytes, metadata.iptc, "IPTC", warnings);
    fit_comments(metadata, warnings);
}

}  // namespace

void write_jpeg(ByteSink& sink, OutgoingPhoto& photo) {
    fit_to_jpeg(photo);
    const ConstPixelView pixels = photo.pixels();
    const Metadata& metadata = photo.metadata;
    check_fits(pixels, metadata);
    const Settings settings = settings_for(photo);
    const int bands = (pixels.height() - 1) / settings.band_height + 1;
    const Metadata none;
    BandJoiner joiner(sink, bands, pixels.height());
    parallel_for(bands, photo.options.threads, [&](int index) {
        const int top = index * settings.band_height;
        const Box band{0, top, pixels.width(), std::min(settings.band_height, pixels.height() - top)};
        joiner.add(index, BandEncoder().encode(pixels.region(band), settings, index == 0 ? metadata : none));
    });
}

}  // namespace bromide::io
