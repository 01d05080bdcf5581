#include "input_file.h"

#include "file_errors.h"

namespace bromide::io {

InputFile::InputFile(const std::filesystem::path& path)
    : file_(std::fopen(path.c_str(), "rbe"), std::fclose) {
    if (!file_) {
        throw access_error("open");
    }
    first_byte_ = std::getc(file_.get());
    if (first_byte_ == EOF) {
        throw std::ferror(file_.get()) ? access_error("read")
                                       : Error(ErrorCode::file_format, "the file is empty");
    }
    std::ungetc(first_byte_, file_.get());
}

std::size_t InputFile::read(void* bytes, std::size_t count) noexcept {
    const std::size_t done = std::fread(bytes, 1, count, file_.get());
    if (done < count && std::ferror(file_.get())) {
        error_number_ = errno;
    }
    return done;
}

Error InputFile::shortfall() const {
    return failed() ? access_error("read", error_number_)
                    : Error(ErrorCode::file_format, "the file is truncated");
}

}  // namespace bromide::io
