#include <algorithm>
#include <cstdlib>
#include <memory>
#include <utility>

#include "cmyk.h"
#include "codecs.h"
#include "colour_space.h"
#include "exif.h"
#include "jpeg_segments.h"
#include "jpeg_session.h"
#include "not_kept.h"

namespace bromide::io {
namespace {

/// Real files have about ten. Each may cost a pass over the whole picture, for a few bytes of the file.
constexpr int most_scans = 500;

/// libjpeg walks its list of saved segments to add each one, which would take hours for a million.
constexpr int most_segments = 5000;

class JpegReader final : public JpegSession<jpeg_decompress_struct> {
public:
    explicit JpegReader(ByteSource& file) : file_(file) {
        errors_.emit_message = [](j_common_ptr codec, int level) {
            if (level < 0) {
                session_of<JpegReader>(codec).judge_warning(codec);
            }
        };
        progress_.progress_monitor = [](j_common_ptr codec) {
            auto& reader = session_of<JpegReader>(codec);
            reader.limit(reader.codec_.input_scan_number, most_scans, " scans");
        };
        source_.init_source = source_.term_source = [](j_decompress_ptr) {};
        source_.resync_to_restart = jpeg_resync_to_restart;
        source_.fill_input_buffer = [](j_decompress_ptr codec) -> boolean {
            session_of<JpegReader>(codec).refill();
            return TRUE;
        };
        source_.skip_input_data = [](j_decompress_ptr codec, long count) {
            session_of<JpegReader>(codec).skip(count);
        };
    }

    Photo read(const LoadOptions& options) {
        read_header();
        check_pixel_limit(codec_.image_width, codec_.image_height, options);
        if (codec_.out_color_space == JCS_UNKNOWN) {
            throw Error(ErrorCode::file_format, "a JPEG of " + std::to_string(codec_.num_components) +
                                                    " components is not supported");
        }
        if (codec_.data_precision != 8) {  // From version 3, libjpeg-turbo gives fewer bits unscaled.
            throw Error(ErrorCode::file_format, "a JPEG of " + std::to_string(codec_.data_precision) +
                                                    " bits a sample is not supported");
        }
        check_length();

        Photo photo;
        photo.metadata = {icc_profile(), {}, {}, subsampling(), density()};
        photo.metadata.is_lossy = true;
        const std::vector<JpegSegment> segments = saved_segments();
        read_segments(segments, photo.metadata);
        if (photo.metadata.icc_profile.empty() && codec_.num_components == 3 &&
            exif_says_adobe_rgb(photo.metadata.exif)) {
            photo.metadata.icc_profile = adobe_rgb_profile();
        }
        if (profile_damaged_) {
            photo.warnings.emplace_back("the colour profile is damaged, and was ignored");
        }
        Image<uint8_t> pixels = read_pixels();
        const bool cmyk = codec_.out_color_space == JCS_CMYK;
        if (lacks_scans()) {
            photo.warnings.emplace_back("the JPEG lacks some of its scans, so the picture may be incomplete");
        }
        note_trailer(read_to_end(), further_pictures(segments), photo.metadata);
        if (too_many_comments_) {
            note_not_kept("the comments after the first " + std::to_string(most_texts), photo.metadata);
        }
        photo.metadata.comments = std::move(comments_);
        if (stray_bytes_) {
            photo.warnings.emplace_back("the JPEG data has stray bytes, so the picture may be damaged");
        }
        if (cmyk) {
            pixels = cmyk_to_srgb(pixels, std::exchange(photo.metadata.icc_profile, {}), options.threads,
                                  photo.warnings);
        }
        photo.pixels = std::move(pixels);
        return photo;
    }

private:
    void save_segments(bool saving) {
        saving_segments_ = saving;
        for (const int marker : {exif_and_xmp_marker, icc_and_mpf_marker, jumbf_marker, photoshop_marker}) {
            jpeg_save_markers(&codec_, marker, saving ? 0xffff : 0);
        }
    }

    void read_header() {
        guarded([&] {
            jpeg_create_decompress(&codec_);
            codec_.src = &source_;
            codec_.progress = &progress_;
            jpeg_set_marker_processor(&codec_, JPEG_COM, [](j_decompress_ptr codec) -> boolean {
                session_of<JpegReader>(codec).read_comment();
                return TRUE;
            });
            save_segments(true);
            jpeg_read_header(&codec_, TRUE);
            save_segments(false);
            // In a single Huffman scan libjpeg notices missing pixels, so a missing end marker is harmless.
            end_marker_optional_ = !codec_.arith_code && !jpeg_has_multiple_scans(&codec_);
        });
        stray_bytes_ = false;  // Between the header's segments they are only padding.
    }

    /// Huffman coding takes at least a bit for each block. Arithmetic coding has no such floor.
    void check_length() {
        uint64_t blocks = UINT64_MAX;
        for (int c = 0; c < codec_.num_components; ++c) {
            blocks = std::min(
                blocks, uint64_t{codec_.comp_info[c].width_in_blocks} * codec_.comp_info[c].height_in_blocks);
        }
        if (!codec_.arith_code && blocks / 8 > source_.bytes_in_buffer) {
            require_pixel_data(file_, blocks / 8 - source_.bytes_in_buffer, codec_.image_width,
                               codec_.image_height);
        }
    }

    /// A comment may stand anywhere, even after the pixels, where other segments are no longer saved.
    void read_comment() {
        constexpr int length_bytes = 2;
        const int high = next_byte();
        const int size = (high << 8 | next_byte()) - length_bytes;
        if (size <= 0 || comments_.size() == most_texts) {
            too_many_comments_ = too_many_comments_ || size > 0;
            return skip(size);
        }
        allocating([&] { comments_.emplace_back(size, '\0'); });
        for (char& byte : comments_.back()) {
            byte = static_cast<char>(next_byte());
        }
    }

    uint8_t next_byte() {
        if (source_.bytes_in_buffer == 0) {
            refill();
        }
        --source_.bytes_in_buffer;
        return *source_.next_input_byte++;
    }

    Bytes icc_profile() {
        JOCTET* bytes = nullptr;
        unsigned size = 0;
        guarded([&] { jpeg_read_icc_profile(&codec_, &bytes, &size); });
        const std::unique_ptr<JOCTET, decltype(&std::free)> owner(bytes, std::free);
        return {bytes, bytes + size};
    }

    std::vector<JpegSegment> saved_segments() const {
        std::vector<JpegSegment> segments;
        for (jpeg_saved_marker_ptr saved = codec_.marker_list; saved != nullptr; saved = saved->next) {
            segments.push_back({saved->marker, {saved->data, saved->data + saved->data_length}});
        }
        return segments;
    }

    ChromaSubsampling subsampling() const {
        if (codec_.num_components < 3) {
            return {};
        }
        const jpeg_component_info& chroma = codec_.comp_info[1];
        const ChromaSubsampling found{codec_.max_h_samp_factor / chroma.h_samp_factor,
                                      codec_.max_v_samp_factor / chroma.v_samp_factor};
        return found.valid() ? found : ChromaSubsampling{2, 2};
    }

    std::optional<PixelDensity> density() const {
        const bool has_unit = codec_.density_unit == 1 || codec_.density_unit == 2;
        if (codec_.X_density == 0 || codec_.Y_density == 0 ||
            (!has_unit && codec_.X_density == codec_.Y_density)) {
            return {};
        }
        const double scale = codec_.density_unit == 2 ? 2.54 : 1;  // 2 means per centimetre.
        return PixelDensity{codec_.X_density * scale, codec_.Y_density * scale, has_unit};
    }

    Image<uint8_t> read_pixels() {
        Image<uint8_t> pixels(static_cast<int>(codec_.image_width), static_cast<int>(codec_.image_height),
                              codec_.num_components, Device(), uninitialized);
        std::vector<JSAMPROW> rows(pixels.height());
        for (int y = 0; y < pixels.height(); ++y) {
            rows[y] = pixels.row(y);
        }
        guarded([&] {
            jpeg_start_decompress(&codec_);
            while (codec_.output_scanline < codec_.output_height) {
                jpeg_read_scanlines(&codec_, &rows[codec_.output_scanline],
                                    codec_.output_height - codec_.output_scanline);
            }
        });
        return pixels;
    }

    /// libjpeg takes an end marker as the end, whatever has come before it.
    bool lacks_scans() const {
        for (int c = 0; c < codec_.num_components; ++c) {
            const auto unfinished = [](int bits_to_come) { return bits_to_come != 0; };
            // A component's first scan gives it its table. A lossless JPEG has no tables.
            if ((codec_.comp_info[c].quant_table == nullptr && codec_.quant_tbl_ptrs[0] != nullptr) ||
                (codec_.coef_bits != nullptr &&
                 std::any_of(codec_.coef_bits[c], codec_.coef_bits[c] + DCTSIZE2, unfinished))) {
                return true;
            }
        }
        return false;
    }

    /// Reads from the last pixel to the end marker, and returns the start of the trailer after that.
    std::string read_to_end() {
        if (ran_out_) {
            return {};
        }
        std::string after_pixels = jpeg_input_complete(&codec_) ? "" : unread_bytes();
        const bool stray_bytes_among_pixels = stray_bytes_;
        const std::size_t comment_count = comments_.size();
        bool has_end_marker = false;
        try {
            guarded([&] { jpeg_finish_decompress(&codec_); });
            has_end_marker = !ran_out_;
        } catch (const Error& error) {
            if (error.code() != ErrorCode::file_format) {
                throw;
            }
        }
        if (has_end_marker) {
            return unread_bytes();
        }
        // Some phones put a trailer in place of the end marker. What libjpeg made of those bytes means
        // nothing.
        stray_bytes_ = stray_bytes_among_pixels;
        comments_.resize(comment_count);
        return after_pixels;
    }

    /// At most `most_trailer_bytes` of them.
    std::string unread_bytes() {
        std::string bytes;
        if (codec_.unread_marker != 0) {
            bytes = {'\xff', static_cast<char>(codec_.unread_marker)};
        }
        bytes.append(reinterpret_cast<const char*>(source_.next_input_byte), source_.bytes_in_buffer);
        return bytes.append(file_.peek(most_trailer_bytes - bytes.size()));
    }

    void refill() {
        int segments = 0;
        for (jpeg_saved_marker_ptr saved = codec_.marker_list; saved != nullptr; saved = saved->next) {
            limit(++segments, most_segments, " metadata segments");
        }
        source_.next_input_byte = buffer_.data();
        // Small steps through the header keep that count up to date.
        source_.bytes_in_buffer = file_.read(buffer_.data(), saving_segments_ ? 16384 : buffer_.size());
        if (source_.bytes_in_buffer == 0) {
            ran_out_ = true;
            if (!end_marker_optional_) {
                ERREXIT(&codec_, JERR_INPUT_EOF);
            }
            buffer_[0] = 0xff;
            buffer_[1] = JPEG_EOI;
            source_.bytes_in_buffer = 2;
        }
    }

    void skip(long count) {
        auto remaining = static_cast<std::size_t>(std::max(count, 0L));
        while (remaining > source_.bytes_in_buffer) {
            remaining -= source_.bytes_in_buffer;
            refill();
        }
        source_.next_input_byte += remaining;
        source_.bytes_in_buffer -= remaining;
    }

    /// Judges the bytes that libjpeg has just passed over. JPEG has no checksum, so data left over after the
    /// last pixel is often the only sign of damage. But some cameras pad a scan, with a few bytes or with
    /// many zeros.
    bool is_padding(std::ptrdiff_t count) const {
        constexpr std::ptrdiff_t few = 16;
        const JOCTET* const end = source_.next_input_byte;
        const std::ptrdiff_t at_hand = std::min(count - few, end - buffer_.data());
        return count <= few ||
               (at_hand > 0 && std::all_of(end - at_hand, end, [](JOCTET byte) { return byte == 0; }));
    }

    /// libjpeg only warns when it makes pixels up.
    void judge_warning(j_common_ptr codec) {
        switch (errors_.msg_code) {
            case JWRN_ADOBE_XFORM:
            case JWRN_BOGUS_PROGRESSION:
            case JWRN_JFIF_MAJOR:
            case JWRN_NOT_SEQUENTIAL:
                break;
            case JWRN_EXTRANEOUS_DATA:
                stray_bytes_ = stray_bytes_ || !is_padding(errors_.msg_parm.i[0]);
                break;
            case JWRN_BOGUS_ICC:
                profile_damaged_ = true;
                break;
            default:
                errors_.error_exit(codec);
        }
    }

    void limit(int count, int most, const char* parts) {
        if (count > most) {
            passed_limit_ = {most, parts};
            ERREXIT(&codec_, JERR_BAD_LENGTH);
        }
    }

    Error failure() override {
        if (const auto [most, parts] = passed_limit_; parts != nullptr) {
            return {ErrorCode::too_large, "the JPEG has over " + std::to_string(most) + parts};
        }
        if (ran_out_) {
            file_.refuse_as_incomplete();
        }
        return {ErrorCode::file_format, "cannot decode the JPEG: " + last_message()};
    }

    ByteSource& file_;
    jpeg_source_mgr source_{};
    jpeg_progress_mgr progress_{};
    // libjpeg-turbo's fast Huffman decoder needs 3 KiB in hand, which jpeg_stdio_src's 4 KiB seldom leaves.
    Bytes buffer_ = Bytes(std::size_t{256} << 10);
    std::pair<int, const char*> passed_limit_{};
    bool saving_segments_ = false;
    bool end_marker_optional_ = false;
    bool ran_out_ = false;
    bool stray_bytes_ = false;
    bool profile_damaged_ = false;
    std::vector<std::string> comments_;
    bool too_many_comments_ = false;
};

}  // namespace

Photo read_jpeg(ByteSource& file, const LoadOptions& options) {
    return JpegReader(file).read(options);
}

}  // namespace bromide::io
