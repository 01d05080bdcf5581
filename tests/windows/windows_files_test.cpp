// How files are named and replaced on Windows.

#include <windows.h>

#include <fstream>

#include "atomic_file.h"
#include "io/fixtures.h"
#include "support/errors.h"

using namespace bromide;
using namespace bromide::test;

namespace {

using Names = std::vector<std::string>;

struct FolderWithPhoto : ScratchFolder {
    FolderWithPhoto() { write_file(photo, earlier); }

    void check_untouched() const {
        CHECK((read_file(photo) == earlier));
        CHECK(file_names() == Names{"żółw 写真 📷.png"});
    }

    Path photo = file("") / L"żółw 写真 📷.png";
    Bytes earlier = bytes_of("earlier");
    Image<uint8_t> pixels = noise_image<uint8_t>(700, 600, 3);
};

}  // namespace

TEST_CASE_METHOD(FolderWithPhoto,
                 "a file with any letters in its name is replaced, read and named in errors") {
    check_error(ErrorCode::file_format, "żółw 写真 📷.png: ", [&] { load<uint8_t>(photo); });
    check_error(ErrorCode::file_format,
                "żółw: ", [&] { decode_photo(earlier.data(), earlier.size(), "żółw"); });
    save(pixels, photo);
    CHECK(largest_difference(load<uint8_t>(photo), pixels) == 0);
    CHECK(file_names() == Names{"żółw 写真 📷.png"});
}

TEST_CASE_METHOD(FolderWithPhoto, "a file that is not committed changes nothing") {
    {
        io::AtomicFile replacement(photo);
        const Bytes half(3 << 20, 7);
        replacement.write(half.data(), half.size());
        CHECK((read_file(photo) == earlier));
    }
    check_untouched();
}

TEST_CASE_METHOD(FolderWithPhoto, "a file that another program holds is left as it is") {
    std::ifstream viewer;
    {
        io::AtomicFile replacement(photo);
        replacement.write("new", 3);
        viewer.open(photo);
        check_error(ErrorCode::file_access, "another program has it open", [&] { replacement.commit(); });
    }
    check_error(ErrorCode::file_access, "another program has it open", [&] { save(pixels, photo); });
    check_untouched();
}

TEST_CASE_METHOD(FolderWithPhoto, "a read-only file is left as it is") {
    REQUIRE(SetFileAttributesW(photo.c_str(), FILE_ATTRIBUTE_READONLY) != 0);
    check_error(ErrorCode::file_access, "cannot write: Permission denied", [&] { save(pixels, photo); });
    SetFileAttributesW(photo.c_str(), FILE_ATTRIBUTE_NORMAL);
    check_untouched();
}

TEST_CASE_METHOD(FolderWithPhoto, "a place where no file can be is refused with the cause") {
    check_error(ErrorCode::file_access, "No such file", [&] { save(pixels, file("absent/a.png")); });
    check_error(ErrorCode::file_access, "does not allow this name", [&] { save(pixels, file("a?.png")); });
    check_untouched();
    std::filesystem::create_directory(file("folder.png"));
    check_error(ErrorCode::file_access, "not a regular file", [&] { save(pixels, file("folder.png")); });
    check_error(ErrorCode::file_access, "Is a directory", [&] { load<uint8_t>(file("folder.png")); });
}
