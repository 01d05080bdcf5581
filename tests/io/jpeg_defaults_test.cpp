// Another libjpeg, such as mozjpeg, has other defaults. The file must not depend on them.

#include "fixtures.h"
#include "support/errors.h"

// This needs FILE and size_t, so it comes last.
#include <jpeglib.h>

using namespace bromide;
using namespace bromide::test;

namespace {

void (*change_defaults)(j_compress_ptr) = nullptr;
int changes = 0;

/// Like mozjpeg, the library then optimises its tables whatever the codec's fields say.
bool insists_on_optimising = false;
bool has_fastest_profile = false;

Bytes jpeg_of_several_bands() {
    Bytes file;
    encode_photo(smooth_image(640, 480, 3), {}, FileFormat::jpeg, file, "a.jpg", {95, 1});
    return file;
}

}  // namespace

// The linker sends Bromide's calls to the `__wrap_` functions.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" void __real_jpeg_set_defaults(j_compress_ptr codec);

extern "C" void __wrap_jpeg_set_defaults(j_compress_ptr codec) {
    __real_jpeg_set_defaults(codec);
    if (change_defaults != nullptr) {
        change_defaults(codec);
        ++changes;
    }
}

extern "C" void __real_jpeg_start_compress(j_compress_ptr codec, boolean all_tables);

extern "C" void __wrap_jpeg_start_compress(j_compress_ptr codec, boolean all_tables) {
    codec->optimize_coding |= insists_on_optimising;
    __real_jpeg_start_compress(codec, all_tables);
}
// NOLINTEND(bugprone-reserved-identifier)

#ifndef JPEG_C_PARAM_SUPPORTED
extern "C" void jpeg_c_set_int_param(j_compress_ptr, unsigned parameter, int value) {
    if (has_fastest_profile && parameter == 0xE9918625 && value == 0x2AEA5CB4) {
        insists_on_optimising = false;
    }
}

TEST_CASE("mozjpeg is found at run time, and a library that cannot be told writes no corrupt file") {
    const Bytes usual = jpeg_of_several_bands();
    insists_on_optimising = true;
    check_error(ErrorCode::file_format, "overrules the settings", jpeg_of_several_bands);
    has_fastest_profile = true;
    CHECK((jpeg_of_several_bands() == usual));
}
#endif

TEST_CASE("a JPEG has the same bytes whatever the library's defaults are") {
    const Bytes usual = jpeg_of_several_bands();
    using Change = decltype(change_defaults);
    for (const Change change : std::initializer_list<Change>{
             jpeg_simple_progression, [](j_compress_ptr codec) { codec->optimize_coding = TRUE; },
             [](j_compress_ptr codec) { codec->arith_code = TRUE; },
             [](j_compress_ptr codec) { codec->smoothing_factor = 50; },
             [](j_compress_ptr codec) { codec->restart_in_rows = 1; }}) {
        change_defaults = change;
        changes = 0;
        CHECK((jpeg_of_several_bands() == usual));
        CHECK(changes > 1);
    }
}
