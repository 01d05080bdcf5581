#include "devices/packed_kernels.h"

#include "reference/noise.h"
#include "support/catch.h"

using bromide::detail::pack_kernels;
using bromide::detail::unpack_kernels;

TEST_CASE("packing keeps any text, whatever its numbers") {
    std::string jumble;
    bromide::reference::Random random(1);
    for (int i = 0; i < 100'000; ++i) {
        jumble += i % 7 == 0 ? static_cast<char>(random.between(1, 255))
                             : "0123456789_t%r \n"[random.between(0, 15)];
    }
    for (const std::string& text : std::vector<std::string>{"", "7", "_", "_1", "_007 0 00 %r0",
                                                            "_999999999 _1 4294967296 18446744073709551616ul",
                                                            "0f3F800000 u32 \303\2511", jumble}) {
        CHECK(unpack_kernels(pack_kernels(text).c_str()) == text);
    }
}

TEST_CASE("unrolled code packs to a hundredth, though no two lines are equal") {
    std::string text;
    for (int i = 1; i < 10'000; ++i) {
        text += " int _" + std::to_string(i) + " = _" + std::to_string(i - 1) + " + _t5;\n";
    }
    CHECK(pack_kernels(text).size() < text.size() / 100);
}

TEST_CASE("kernels that were never packed pass as they are") {
    CHECK(unpack_kernels(".version 7.0") == ".version 7.0");
}
