// A restart marker resets all of the coder's state. So bands of the picture are encoded at the same time,
// each as a JPEG of its own, and their scans are joined by restart markers under the first band's header. The
// bytes are those that one encoder would write with that restart interval. That needs libjpeg's defaults:
// one scan, the standard Huffman tables, and no smoothing across bands.

#include <algorithm>
#include <cmath>
#include <mutex>

#include "codecs.h"
#include "jpeg_segments.h"
#include "jpeg_session.h"
#include "parallel.h"

namespace bromide::io {
namespace {

constexpr uint8_t start_of_frame = 0xc0;
constexpr uint8_t start_of_scan = 0xda;
constexpr std::size_t marker_size = 2;
constexpr std::size_t max_icc_bytes = std::size_t{255} * 65519;

struct Settings {
    int quality;
    ChromaSubsampling subsampling;
    int band_height;
    int mcus_per_band;
};

/// Bands depend on the picture alone, so the file does not depend on the number of threads.
Settings settings_for(View<const uint8_t> pixels, const Metadata& metadata, int quality) {
    constexpr int wanted_mcus = 2048;  // A few milliseconds of work.
    const ChromaSubsampling subsampling = pixels.channels() == 1 ? ChromaSubsampling() : metadata.subsampling;
    const int mcus_across = (pixels.width() - 1) / (DCTSIZE * subsampling.x) + 1;
    const int mcus_down = std::max(1, wanted_mcus / mcus_across);
    return {quality, subsampling, mcus_down * DCTSIZE * subsampling.y, mcus_down * mcus_across};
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

    Bytes encode(View<const uint8_t> band, const Settings& settings, const Metadata& metadata) {
        std::vector<JSAMPROW> rows(band.height());
        for (int y = 0; y < band.height(); ++y) {
            rows[y] = const_cast<JSAMPROW>(band.row(y));
        }
        const std::vector<JpegSegment> segments = segments_of(metadata);
        // Room for a detailed photo, so that the bytes seldom move. What is not used is never touched.
        bytes_.reserve(rows.size() * band.width());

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
            jpeg_write_scanlines(&codec_, rows.data(), rows.size());
            jpeg_finish_compress(&codec_);
        });
        bytes_.resize(bytes_.size() - destination_.free_in_buffer);
        return std::move(bytes_);
    }

private:
    void configure(View<const uint8_t> band, const Settings& settings) {
        codec_.dest = &destination_;
        codec_.image_width = band.width();
        codec_.image_height = band.height();
        codec_.input_components = band.channels();
        codec_.in_color_space = band.channels() == 1 ? JCS_GRAYSCALE : JCS_RGB;
        jpeg_set_defaults(&codec_);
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
        try {
            bytes_.resize(used + (std::size_t{16} << 10));
        } catch (const std::bad_alloc&) {
            errors_.msg_code = JERR_OUT_OF_MEMORY;
        }
        if (bytes_.size() == used) {  // Outside the handler, which longjmp must not leave.
            ERREXIT(&codec_, JERR_OUT_OF_MEMORY);
        }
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

std::size_t find_segment(const Bytes& jpeg, uint8_t marker) {
    std::size_t segment = marker_size;
    while (jpeg.at(segment + 1) != marker) {
        segment = segment_end(jpeg, segment);
    }
    return segment;
}

/// Takes bands from any thread, and writes each as soon as those above it are written.
class BandJoiner {
public:
    BandJoiner(AtomicFile& file, int bands, int height) : file_(file), waiting_(bands), height_(height) {}

    void add(int index, Bytes jpeg) {
        const std::lock_guard lock(mutex_);
        waiting_[index] = std::move(jpeg);
        for (; next_ < waiting_.size() && !waiting_[next_].empty(); ++next_) {
            write(std::move(waiting_[next_]));
        }
    }

private:
    void write(Bytes jpeg) {
        std::size_t start = 0;
        if (next_ == 0) {
            const std::size_t height_field = find_segment(jpeg, start_of_frame) + 5;
            jpeg[height_field] = static_cast<uint8_t>(height_ >> 8);
            jpeg[height_field + 1] = static_cast<uint8_t>(height_);
        } else {
            start = segment_end(jpeg, find_segment(jpeg, start_of_scan));
        }
        if (next_ + 1 < waiting_.size()) {
            jpeg.back() = JPEG_RST0 + next_ % 8;  // In place of the end marker.
        }
        file_.write(&jpeg[start], jpeg.size() - start);
    }

    AtomicFile& file_;
    std::mutex mutex_;
    std::vector<Bytes> waiting_;
    std::size_t next_ = 0;
    int height_;
};

void check_fits(View<const uint8_t> pixels, const Metadata& metadata) {
    if (std::max(pixels.width(), pixels.height()) > JPEG_MAX_DIMENSION) {
        throw Error(ErrorCode::too_large, std::to_string(pixels.width()) + " x " +
                                              std::to_string(pixels.height()) +
                                              " pixels is over JPEG's limit of 65500 a side");
    }
    if (metadata.icc_profile.size() > max_icc_bytes) {
        throw Error(ErrorCode::too_large, "the colour profile is too large for JPEG");
    }
    if (!metadata.subsampling.valid()) {
        throw Error(ErrorCode::invalid_argument, "JPEG has no chroma subsampling of " +
                                                     std::to_string(metadata.subsampling.x) + " x " +
                                                     std::to_string(metadata.subsampling.y));
    }
}

}  // namespace

void write_jpeg(AtomicFile& file, View<const uint8_t> pixels, const Metadata& metadata,
                const SaveOptions& options) {
    check_fits(pixels, metadata);
    const Settings settings = settings_for(pixels, metadata, options.quality);
    const int bands = (pixels.height() - 1) / settings.band_height + 1;
    const Metadata none;
    BandJoiner joiner(file, bands, pixels.height());
    parallel_for(bands, options.threads, [&](int index) {
        const int top = index * settings.band_height;
        const Box band{0, top, pixels.width(), std::min(settings.band_height, pixels.height() - top)};
        joiner.add(index, BandEncoder().encode(pixels.region(band), settings, index == 0 ? metadata : none));
    });
}

}  // namespace bromide::io
