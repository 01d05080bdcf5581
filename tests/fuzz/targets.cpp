// Each target checks what must hold for any input. A refusal is fine, but only as a bromide::Error.

#include <bromide/cube.h>
#include <bromide/io.h>
#include <zlib.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>

namespace bromide::fuzz {
namespace {

void require(bool holds, const char* what) {
    if (!holds) {
        std::fprintf(stderr, "untrue: %s\n", what);
        std::abort();
    }
}

template <class Read>
auto unless_refused(const Read& read) -> std::optional<decltype(read())> {
    try {
        return read();
    } catch (const Error& error) {
        const std::string_view message = error.what();
        require(std::all_of(message.begin(), message.end(), [](char c) { return c >= ' ' && c <= '~'; }),
                "a message is plain text");
        return {};
    }
}

Photo resaved(const Photo& photo, FileFormat format, Warnings& warnings) {
    Bytes file;
    warnings = encode_photo(photo, format, file, "saved", {95, 1});
    return decode_photo(file.data(), file.size(), "saved");
}

void cube_target(const Bytes& bytes) {
    const std::string text(bytes.begin(), bytes.end());
    if (const auto look = unless_refused([&] { return parse_cube(text, "input"); })) {
        validate(*look);
        for (const float value : (*look)({0, 0.3F, 1})) {
            require(value >= 0 && value <= 1, "a look gives a colour");
        }
    }
}

void check_resaved(const Photo& photo) {
    const bool turned = photo.metadata.orientation() >= Orientation::transpose;
    for (const FileFormat format : file_formats()) {
        if (!can_write(format)) {
            continue;
        }
        Warnings warnings;
        Photo back = resaved(photo, format, warnings);
        make_upright(back, 1);
        require(back.width() == (turned ? photo.height() : photo.width()),
                "the picture stays the same way up");
        require(back.metadata.orientation() == Orientation::upright, "a picture is turned once");
    }
}

void check_file(const Bytes& bytes) {
    if (auto photo = unless_refused([&] {
            return decode_photo(bytes.data(), bytes.size(), "input", {4096, 1});
        })) {
        check_resaved(*photo);
        convert_colour_space(*photo, Metadata(), 1);
    }
}

/// Mends the checksums of critical chunks, and of most others, or few changes would get past them.
void png_target(const Bytes& bytes) {
    Bytes png = bytes;
    for (std::size_t at = 8; at + 12 <= png.size();) {
        const std::size_t size = std::size_t{png[at + 2]} << 8 | png[at + 3], end = at + 8 + size;
        if (end + 4 <= png.size() && png[end] % 16 != 0) {
            const uLong checksum = crc32(0, &png[at + 4], size + 4);
            for (int i = 0; i < 4; ++i) {
                png[end + i] = static_cast<uint8_t>(checksum >> (24 - 8 * i));
            }
        }
        at = end + 4;
    }
    check_file(png);
}

void exif_target(const Bytes& bytes) {
    Photo photo{Image<uint8_t>(2, 1), {}, {}};
    photo.metadata.exif = bytes;
    check_resaved(photo);
}

void xmp_target(const Bytes& bytes) {
    Photo photo{Image<uint8_t>(2, 1), {}, {}};
    photo.metadata.xmp.assign(bytes.begin(), bytes.end());
    Warnings warnings;
    const Photo back = resaved(photo, FileFormat::png, warnings);
    require(back.metadata.xmp.size() <= bytes.size(), "saving only removes XMP");
    require(resaved(back, FileFormat::jpeg, warnings).metadata.xmp == back.metadata.xmp,
            "XMP passes from PNG to JPEG");
    require(warnings.empty(), "what is kept of XMP is sound");
}

void (*chosen_target)(const Bytes&) = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    const std::map<std::string, void (*)(const Bytes&)> targets{
        {"--target=cube", cube_target}, {"--target=jpeg", check_file},  {"--target=png", png_target},
        {"--target=tiff", check_file},  {"--target=exif", exif_target}, {"--target=xmp", xmp_target}};
    require(*count > 1 && targets.count((*arguments)[1]) == 1, "the first argument names a target");
    chosen_target = targets.at((*arguments)[1]);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, std::size_t count) {
    chosen_target({bytes, bytes + count});
    return 0;
}

}  // namespace bromide::fuzz
