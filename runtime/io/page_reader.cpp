#include <bromide/pages.h>

#include <utility>

#include "codecs.h"
#include "file_errors.h"
#include "streamed_rows.h"

namespace bromide {

struct PageReader::State {
    State(std::shared_ptr<io::ByteSource> bytes, std::filesystem::path file_name,
          const LoadOptions& load_options)
        : source(std::move(bytes)),
          name(std::move(file_name)),
          options(load_options),
          codec(io::codec_to_read(*source)),
          stack(codec.open_stack ? codec.open_stack(source, options) : io::StackInFile{1, nullptr}) {}

    std::shared_ptr<io::ByteSource> source;
    std::filesystem::path name;
    LoadOptions options;
    const io::Codec& codec;
    io::StackInFile stack;
    int next = 0;
};

PageReader::PageReader(const std::filesystem::path& path, const LoadOptions& options)
    : state_(io::naming_file(path, [&] {
          return std::make_shared<State>(std::make_shared<io::FileSource>(path), path, options);
      })) {}

PageReader::PageReader(const uint8_t* bytes, std::size_t size, const std::string& name,
                       const LoadOptions& options)
    : state_(io::naming_file(std::filesystem::u8path(name), [&] {
          return std::make_shared<State>(std::make_shared<io::MemorySource>(bytes, size),
                                         std::filesystem::u8path(name), options);
      })) {}

FileFormat PageReader::format() const {
    return state_->codec.format;
}

int PageReader::size() const {
    return state_->stack.size;
}

std::optional<Page> PageReader::next() {
    State& state = *state_;
    if (state.next == size()) {
        return {};
    }
    const int index = state.next++;
    Page page;
    io::naming_file(state.name, [&] {
        if (!state.stack.open_page) {
            page = Page(state.codec.read(*state.source, state.options));
            return;
        }
        io::PageInFile in_file = state.stack.open_page(index);
        page.metadata = std::move(in_file.metadata);
        page.warnings = std::move(in_file.warnings);
        page.in_file_ = std::make_shared<io::StreamedRows>(std::move(in_file), state.name);
    });
    io::apply_load_options(state.options, page.metadata);
    io::name_file_in(page.warnings, state.name);
    return page;
}

}  // namespace bromide
