#include <bromide/cube.h>

#include "arguments.h"
#include "grading.h"
#include "status.h"

using namespace bromide;
using namespace bromide::c_api;

namespace {

#if BROMIDE_WITH_IO
namespace formats = bromide;
#else
// The library exports the same functions however it was built.
namespace formats {

[[noreturn]] void refuse() {
    fail(ErrorCode::unavailable, ".cube files", "this library was built without BROMIDE_WITH_IO");
}

Look load_cube(const std::filesystem::path& /*path*/) {
    refuse();
}

Look parse_cube(std::string_view /*text*/, const std::string& /*name*/) {
    refuse();
}

Warnings save_cube(const Look& /*look*/, const std::filesystem::path& /*path*/,
                   const CubeOptions& /*options*/) {
    refuse();
}

}  // namespace formats
#endif

std::filesystem::path path_of(const char* utf8) {
    try {
        return std::filesystem::u8path(&required(utf8, "path"));
    } catch (const std::filesystem::filesystem_error&) {
        fail(ErrorCode::invalid_argument, "path", "it is not UTF-8");
    }
}

}  // namespace

bromide_status bromide_look_load_cube(const char* path, bromide_look** look) {
    return guarded([&] {
        auto& made = cleared(look, "look");
        made = borrowed_look(formats::load_cube(path_of(path)));
    });
}

bromide_status bromide_look_parse_cube(const char* text, size_t length, bromide_look** look) {
    return guarded([&] {
        auto& made = cleared(look, "look");
        made = borrowed_look(formats::parse_cube({&required(text, "text"), length}, "text"));
    });
}

bromide_status bromide_look_save_cube(const bromide_look* look, const char* path, int dimensions, int size) {
    return guarded([&](Warnings& warnings) {
        if (dimensions != 1 && dimensions != 3) {
            fail(ErrorCode::invalid_argument, "dimensions", "it is ", dimensions, ", and must be 1 or 3");
        }
        warnings =
            formats::save_cube(required(look, "look").grade.look(), path_of(path), {size, dimensions == 1});
    });
}
