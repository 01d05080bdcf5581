// Files in memory are the same as files on a disk, and every format in the table behaves alike.

#include <sys/stat.h>

#include <thread>

#include "resaving.h"
#include "support/errors.h"

using namespace bromide;
using namespace bromide::test;

TEST_CASE("every format gives the same bytes, photo and warnings in memory as in a file") {
    const FileFormat format = GENERATE(from_range(writable_formats()));
    CAPTURE(format_name(format));
    const ScratchFolder folder;
    const Path path = folder.file("a" + format_extensions(format).at(0));
    REQUIRE(output_format(path) == format);
    Photo photo{noise_image<uint16_t>(300, 200, 4), with_profile(display_p3_profile()), {}};
    photo.metadata.not_kept = {"a tune"};

    Bytes bytes{1, 2, 3};
    const Warnings warnings = encode_photo(photo, format, bytes, path);
    CHECK_FALSE(warnings.empty());
    CHECK(warnings == save(photo, path));
    CHECK((bytes == read_file(path)));
    CHECK(format_of(bytes.data(), 16) == format);

    const Photo from_memory = decoded(bytes), from_file = load_photo(path);
    CHECK(from_memory.metadata.icc_profile == photo.metadata.icc_profile);
    std::visit(
        [&](const auto& pixels) {
            CHECK(largest_difference(pixels, std::get<std::decay_t<decltype(pixels)>>(from_file.pixels)) ==
                  0);
        },
        from_memory.pixels);
}

TEST_CASE("every format can be read from a pipe") {
    const FileFormat format = GENERATE(from_range(writable_formats()));
    Bytes bytes;
    encode_photo(noise_image<uint8_t>(400, 300, 3), {}, format, bytes, "a");
    const ScratchFolder folder;
    const Path pipe = folder.file("pipe");
    REQUIRE(mkfifo(pipe.c_str(), 0600) == 0);
    std::thread writer([&] { write_file(pipe, bytes); });
    const Image<uint8_t> piped = load<uint8_t>(pipe);
    writer.join();
    CHECK(largest_difference(piped, std::get<0>(decoded(bytes).pixels)) == 0);
}

TEST_CASE("bad bytes in memory are refused under the name that the caller gave") {
    const FileFormat format = GENERATE(from_range(writable_formats()));
    Bytes bytes;
    encode_photo(smooth_image(30, 20, 3), {}, format, bytes, "a");
    check_error(ErrorCode::too_large, "input: 30 x 20", [&] { decoded(bytes, {599}); });
    bytes.resize(bytes.size() - 20);
    check_error(ErrorCode::file_format, "input: the file is truncated", [&] { decoded(bytes); });
    check_error(ErrorCode::file_format, "input: the file is empty", [] { decoded({}); });
    check_error(ErrorCode::file_format, "input: not a PNG, JPEG", [] { decoded(bytes_of("GIF89a")); });
    check_error(ErrorCode::invalid_argument, "null", [] { decode_photo(nullptr, 9, "input"); });
    CHECK_FALSE(format_of(bytes.data(), 1));
    CHECK_FALSE(format_of(nullptr, 0));
}

TEST_CASE("a failed encoding leaves the caller's bytes") {
    Bytes bytes{1, 2, 3};
    check_error(ErrorCode::too_large, "tall: 1 x 65501",
                [&] { encode_photo(Image<uint8_t>(1, 65501), {}, FileFormat::jpeg, bytes, "tall"); });
    check_error(ErrorCode::invalid_argument, "no file format number 99",
                [&] { encode_photo(photo_with({}), static_cast<FileFormat>(99), bytes, "a"); });
    CHECK(bytes == Bytes{1, 2, 3});
}
