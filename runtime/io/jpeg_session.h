#pragma once

#include <bromide/error.h>

#include <array>
#include <csetjmp>
#include <cstdio>
#include <new>
#include <string>

// This needs FILE and size_t, so it follows <cstdio>.
#include <jpeglib.h>

// This numbers its messages by the configuration in jpeglib.h, so it comes last.
#include <jerror.h>

namespace bromide::io {

/// Owns a jpeg_compress_struct or a jpeg_decompress_struct, and turns libjpeg's errors into exceptions.
template <class Codec>
class JpegSession {
public:
    JpegSession(const JpegSession&) = delete;
    JpegSession& operator=(const JpegSession&) = delete;

protected:
    JpegSession() {
        codec_.err = jpeg_std_error(&errors_);
        codec_.client_data = this;
        errors_.error_exit = [](j_common_ptr codec) {
            std::longjmp(static_cast<JpegSession*>(codec->client_data)->escape_, 1);
        };
        errors_.emit_message = [](j_common_ptr, int) {};
    }

    virtual ~JpegSession() { jpeg_destroy(common()); }

    /// Every libjpeg call that can fail goes through here. libjpeg leaves `calls` by longjmp, so no object
    /// with a destructor may be alive inside it at such a call.
    template <class Calls>
    void guarded(const Calls& calls) {
        if (setjmp(escape_) != 0) {
            throw errors_.msg_code == JERR_OUT_OF_MEMORY ? Error(ErrorCode::out_of_memory, "out of memory")
                                                         : failure();
        }
        calls();
    }

    /// Runs a callback's work, and carries its lack of memory round libjpeg's C frames.
    template <class Work>
    void allocating(const Work& work) {
        try {
            work();
            return;
        } catch (const std::bad_alloc&) {
            errors_.msg_code = JERR_OUT_OF_MEMORY;
        }
        errors_.error_exit(common());  // Outside the handler, which longjmp must not leave.
    }

    virtual Error failure() = 0;

    std::string last_message() {
        std::array<char, JMSG_LENGTH_MAX> text{};
        errors_.format_message(common(), text.data());
        return text.data();
    }

    /// The session that a callback belongs to.
    template <class Session, class AnyCodec>
    static Session& session_of(AnyCodec* codec) {
        return static_cast<Session&>(*static_cast<JpegSession*>(codec->client_data));
    }

    Codec codec_{};
    jpeg_error_mgr errors_{};

private:
    j_common_ptr common() { return reinterpret_cast<j_common_ptr>(&codec_); }

    std::jmp_buf escape_{};
};

}  // namespace bromide::io
