#include "tiff/library.h"

#include <bromide/error.h>

#include <array>
#include <cstring>

namespace bromide::io::tiff {

const Library& library() {
    static const Library loaded;
    return loaded;
}

namespace {

Handle& handle_of(void* client) {
    return *static_cast<Handle*>(client);
}

std::string formatted(const char* format, va_list values) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, values);
    return plain_ascii(text.data());
}

}  // namespace

Handle::Handle(ByteSource& source, uint64_t directory) : source_(&source) {
    // Only the header is read, and the file is not mapped, since mapped pages would count as memory in use.
    open("rhm");
    check(library().TIFFSetSubDirectory(get(), directory) != 0);
    failure_.clear();  // libtiff also reports faults in tags that it can do without.
}

Handle::Handle(bool big_endian) {
    open(big_endian ? "wb" : "wl");
}

void Handle::open(const char* mode) {
    const auto on_error = [](TIFF*, void* client, const char*, const char* format, va_list values) {
        if (std::string& failure = handle_of(client).failure_; failure.empty()) {
            failure = formatted(format, values);
        }
        return 1;  // Handled, so that libtiff prints nothing.
    };
    const auto on_warning = [](TIFF*, void* client, const char* module, const char* format, va_list values) {
        if (module != nullptr && std::strcmp(module, "JPEGLib") == 0) {
            const std::string text = formatted(format, values);
            if (in_lower_case(text).find("premature end") != std::string::npos) {
                handle_of(client).has_damaged_jpeg_ = true;
                handle_of(client).failure_ = text;
            }
        }
        return 1;
    };
    const auto read = [](thandle_t client, void* bytes, tmsize_t count) -> tmsize_t {
        Handle& handle = handle_of(client);
        const std::size_t done = handle.source_ ? handle.source_->read_at(handle.position_, bytes, count) : 0;
        handle.position_ += done;
        return done;
    };
    const auto write = [](thandle_t client, void* bytes, tmsize_t count) -> tmsize_t {
        Handle& handle = handle_of(client);
        try {
            handle.written_.resize(std::max<std::size_t>(handle.written_.size(), handle.position_ + count));
        } catch (const std::bad_alloc&) {
            return 0;
        }
        std::memcpy(handle.written_.data() + handle.position_, bytes, count);
        handle.position_ += count;
        return count;
    };
    const TIFFSizeProc size = [](thandle_t client) -> toff_t {
        const Handle& handle = handle_of(client);
        return handle.source_ ? handle.source_->size() : handle.written_.size();
    };
    const auto seek = [](thandle_t client, toff_t offset, int from) -> toff_t {
        Handle& handle = handle_of(client);
        const uint64_t end = handle.source_ ? handle.source_->size() : handle.written_.size();
        return handle.position_ = offset + (from == SEEK_SET ? 0 : from == SEEK_CUR ? handle.position_ : end);
    };

    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(
        library().TIFFOpenOptionsAlloc(), library().TIFFOpenOptionsFree);
    if (!options) {
        throw std::bad_alloc();
    }
    library().TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
    library().TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
    tiff_.reset(library().TIFFClientOpenExt(
        "TIFF", mode, this, read, write, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr,
        options.get()));
    check(tiff_ != nullptr);
}

void Handle::check(bool succeeded) {
    if (succeeded && !has_damaged_jpeg_) {
        return;
    }
    if (source_ != nullptr) {
        source_->check();
    }
    throw Error(ErrorCode::file_format, (source_ ? "the TIFF is damaged" : "cannot encode the TIFF") +
                                            (failure_.empty() ? "" : ": " + failure_));
}

}  // namespace bromide::io::tiff
