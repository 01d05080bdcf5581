#include <bromide/convert.h>
#include <bromide/pages.h>

#include <algorithm>

#include "atomic_file.h"
#include "codecs.h"
#include "file_errors.h"

namespace bromide {
namespace {

void require(bool holds, const char* otherwise) {
    if (!holds) {
        throw Error(ErrorCode::invalid_argument, otherwise);
    }
}

}  // namespace

struct PageWriter::State {
    State(const io::Codec& chosen, std::filesystem::path file_name, Bytes* bytes,
          const SaveOptions& save_options)
        : codec(chosen), name(std::move(file_name)), out(bytes), options(save_options) {
        io::check_options(options);
        if (out == nullptr) {
            file.emplace(name);
        }
        if (codec.start_stack != nullptr) {
            stack = codec.start_stack(sink(), options);
        }
    }

    io::ByteSink& sink() { return file ? static_cast<io::ByteSink&>(*file) : memory; }

    void write_to_stack(ConstPixelView rows) {
        if (rows_written == 0) {
            io::remove_outdated_metadata(metadata, warnings);
            stack->begin_page(width, height, format, metadata, warnings);
        }
        PixelBuffer copy;
        stack->write_rows(io::on_host(rows, copy));
    }

    void write_as_photo(ConstPixelView rows) {
        if (rows.height() < height) {
            if (rows_written == 0) {
                gathered = PixelBuffer(width, height, format);
            }
            convert(rows, gathered.region({0, rows_written, width, rows.height()}));
        }
        if (rows_written + rows.height() == height) {
            io::OutgoingPhoto photo(gathered.empty() ? rows : gathered, std::move(metadata), options);
            codec.write(sink(), photo);
            warnings = std::move(photo.warnings);
        }
    }

    const io::Codec& codec;
    std::filesystem::path name;
    Bytes* out;  ///< Null when writing to a file.
    SaveOptions options;
    std::optional<io::AtomicFile> file{};
    io::MemorySink memory{};
    std::unique_ptr<io::StackWriter> stack{};
    Warnings warnings{};
    bool is_closed = false;  ///< By `commit`, or by a failure that may have left the file incomplete.

    // Of the current page.
    int width = 0;
    int height = 0;
    int rows_written = 0;
    PixelFormat format{};
    Metadata metadata{};
    PixelBuffer gathered{};
};

PageWriter::PageWriter(const std::filesystem::path& path, const SaveOptions& options)
    : state_(io::naming_file(
          path, [&] { return std::make_shared<State>(io::codec_to_write(path), path, nullptr, options); })) {}

PageWriter::PageWriter(FileFormat format, Bytes& out, const std::string& name, const SaveOptions& options)
    : state_(io::naming_file(std::filesystem::u8path(name), [&] {
          return std::make_shared<State>(io::codec_to_write(format), std::filesystem::u8path(name), &out,
                                         options);
      })) {}

void PageWriter::begin_page(int height, const Metadata& metadata) {
    State& state = *state_;
    io::naming_file(state.name, [&] {
        require(!state.is_closed, "the file has been closed");
        require(height > 0, "cannot save an empty image");
        require(state.rows_written == state.height, "the page before has not had all its rows");
        require(state.stack || state.height == 0, "only a TIFF can hold several pages");
        state.metadata = metadata;
        state.height = height;
        state.rows_written = 0;
    });
}

void PageWriter::write_rows(ConstPixelView rows) {
    State& state = *state_;
    io::naming_file(state.name, [&] {
        require(!state.is_closed, "the file has been closed");
        require(!rows.empty(), "cannot save an empty image");
        require(rows.height() <= state.height - state.rows_written, "there are more rows than the page has");
        if (state.rows_written == 0) {
            state.width = rows.width();
            state.format = rows.format();
        }
        require(rows.width() == state.width && rows.format() == state.format,
                "the rows of a page must have one width and one format");
        state.is_closed = true;
        state.stack ? state.write_to_stack(rows) : state.write_as_photo(rows);
        state.is_closed = false;
        state.rows_written += rows.height();
    });
}

Warnings PageWriter::commit() {
    State& state = *state_;
    io::naming_file(state.name, [&] {
        require(!state.is_closed, "the file has been closed");
        require(state.height > 0 && state.rows_written == state.height, "a page has not had all its rows");
        state.is_closed = true;
        if (state.stack) {
            state.stack->finish();
        }
        if (state.file) {
            state.file->commit();
        } else {
            *state.out = std::move(state.memory.written);
        }
    });
    Warnings distinct;
    for (const std::string& warning : state.warnings) {
        if (std::count(distinct.begin(), distinct.end(), warning) == 0) {
            distinct.push_back(warning);
        }
    }
    io::name_file_in(distinct, state.name);
    return distinct;
}

}  // namespace bromide
