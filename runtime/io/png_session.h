#pragma once

#include <bromide/error.h>
#include <png.h>

#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <set>
#include <string>
#include <string_view>

#include "png_text.h"

namespace bromide::io {

inline constexpr double inches_per_metre = 1 / 0.0254;

/// What reading and writing a PNG share: libpng's errors become exceptions, and its warnings stay unprinted.
class PngSession {
public:
    PngSession(const PngSession&) = delete;
    PngSession& operator=(const PngSession&) = delete;

protected:
    using ChunkNames = std::set<std::string, std::less<>>;

    /// `create` is png_create_read_struct or png_create_write_struct. The subclass destroys the result.
    PngSession(decltype(&png_create_read_struct) create, const char* failure) : failure_(failure) {
        png_ = create(PNG_LIBPNG_VER_STRING, this, on_error, on_warning);
        png_set_mem_fn(png_, nullptr, on_malloc, nullptr);
        info_ = png_create_info_struct(png_);
        out_of_memory_ = info_ == nullptr;
    }
    ~PngSession() = default;

    /// Every libpng call that can fail goes through here. libpng leaves `calls` by longjmp, so no object
    /// with a destructor may be alive inside it at such a call.
    template <class Calls>
    void guarded(const Calls& calls) {
        check_memory();
        if (setjmp(png_jmpbuf(png_)) != 0) {
            check_memory();
            if (file_error_) {
                std::rethrow_exception(file_error_);
            }
            throw Error(ErrorCode::file_format, std::string(failure_) + ": " + message_.data());
        }
        calls();
        check_memory();
    }

    /// Runs a callback's work, and carries its exception round libpng's C frames.
    template <class Access>
    void in_callback(const Access& access) {
        try {
            access();
            return;
        } catch (...) {
            file_error_ = std::current_exception();
        }
        png_longjmp(png_, 1);
    }

    void set_common_options() {
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        png_set_chunk_malloc_max(png_, most_png_chunk_bytes);
        png_set_benign_errors(png_, 1);
        // Otherwise libpng rejects some widespread sRGB profiles, and adds chunks for the others.
        png_set_option(png_, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    }

    /// libpng's only sign that an optional chunk is damaged or too large is a warning that starts with its
    /// name.
    bool warned_of(std::string_view chunk) const { return faulty_chunks_.count(chunk) != 0; }
    const ChunkNames& faulty_chunks() const { return faulty_chunks_; }

    png_structp png_ = nullptr;
    png_infop info_ = nullptr;
    bool warned_lately_ = false;  ///< Every warning sets this, and only the subclass clears it.

private:
    static PngSession& session_of(png_structp png) {
        return *static_cast<PngSession*>(png_get_error_ptr(png));
    }

    /// libpng reports a lack of memory as it does damage, and may just leave a chunk out.
    void check_memory() const {
        if (out_of_memory_) {
            throw std::bad_alloc();
        }
    }

    static png_voidp on_malloc(png_structp png, png_alloc_size_t size) {
        // libpng 1.6.39 would clear as much memory as a damaged chunk claims, whatever its own limit.
        constexpr png_uint_32 optional_chunk_bit = 1U << 29;
        if ((png_get_io_state(png) & PNG_IO_READING) != 0 &&
            (png_get_io_chunk_type(png) & optional_chunk_bit) != 0 && size > most_png_chunk_bytes) {
            return nullptr;
        }
        void* memory = std::malloc(size);
        session_of(png).out_of_memory_ |= memory == nullptr;
        return memory;
    }

    static void on_error(png_structp png, png_const_charp message) {
        auto& kept = session_of(png).message_;
        std::snprintf(kept.data(), kept.size(), "%s", message);
        png_longjmp(png, 1);
    }

    static void on_warning(png_structp png, png_const_charp message) {
        PngSession& session = session_of(png);
        const std::string_view chunk = std::string_view(message).substr(0, 4);
        session.warned_lately_ = true;
        session.in_callback([&] { session.faulty_chunks_.emplace(chunk); });
    }

    ChunkNames faulty_chunks_;
    const char* failure_;
    std::array<char, 256> message_{};
    std::exception_ptr file_error_;
    bool out_of_memory_ = false;
};

}  // namespace bromide::io
