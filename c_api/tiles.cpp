#include "arguments.h"
#include "descriptions.h"
#include "grading.h"
#include "pixels/layout.h"
#include "status.h"

using namespace bromide;
using namespace bromide::c_api;

namespace {

/// A caller's tiled picture, and the memory that its `read` fills.
class Tiles {
public:
    Tiles(const bromide_tiled_picture* picture, std::string_view name)
        : given_(read_struct(picture, bromide_tiled_picture_of(nullptr, nullptr, nullptr), name)),
          whole_(describe(given_.whole, "whole")) {
        required(given_.read, "read");
        detail::require_valid("whole", whole_.format);
    }

    /// It is valid while this object lasts.
    TiledPicture picture() {
        return {whole_.given.width, whole_.given.height, [this](const Box& box) { return read(box); },
                given_.tile_width, given_.tile_height};
    }

    void pass_to(bromide_tile_fn callback, const char* name, const Box& box, ConstPixelView pixels,
                 void* user) const {
        const bromide_box place = c_box_of(box);
        const bromide_pixels described = placed_at(whole_.given, pixels.raw());
        heed(callback(&place, &described, user), name);
    }

private:
    ConstPixelView read(const Box& box) {
        if (box.width > buffer_.width() || box.height > buffer_.height()) {
            buffer_ = PixelBuffer(std::max(box.width, buffer_.width()),
                                  std::max(box.height, buffer_.height()), whole_.format, whole_.device);
        }
        const PixelView pixels = buffer_.region({0, 0, box.width, box.height});
        pass_to(given_.read, "read", box, pixels, given_.user);
        return pixels;
    }

    bromide_tiled_picture given_;
    Description whole_;
    PixelBuffer buffer_;
};

ApplyOptions options_for(const bromide_grader* grader, const bromide_region* region) {
    const auto& [box, width, height] = required(region, "region");
    return required(grader, "grader").grader.options_for({box_of(box), width, height});
}

}  // namespace

bromide_status bromide_reference_add_tiled(bromide_reference* reference, const bromide_tiled_picture* picture,
                                           const bromide_pixels* mask, bromide_progress_fn progress,
                                           void* user) {
    return guarded([&](Warnings& warnings) {
        Reference& pool = required(reference, "reference").reference;
        const std::optional<Mask> selection = mask_of(mask, "mask");
        Tiles tiles(picture, "picture");
        pool.add(tiles.picture(), selection, progress_of(progress, user));
        warnings = warnings_of(pool, selection);
    });
}

bromide_status bromide_grader_measure_tiled(const bromide_grader* grader, const bromide_tiled_picture* source,
                                            bromide_progress_fn progress, void* user,
                                            bromide_measurement** measurement) {
    return guarded([&](Warnings& warnings) {
        auto& made = cleared(measurement, "measurement");
        Tiles tiles(source, "source");
        Measurement found =
            required(grader, "grader").grader.measure(tiles.picture(), progress_of(progress, user));
        warnings = found.warnings;
        made = new bromide_measurement{std::move(found)};
    });
}

bromide_status bromide_grader_apply_tiled(const bromide_grader* grader, const bromide_look* look,
                                          const bromide_tiled_picture* source, bromide_tile_fn writer,
                                          bromide_progress_fn progress, void* user) {
    return guarded([&](Warnings& warnings) {
        required(writer, "writer");
        Tiles tiles(source, "source");
        const auto write = [&](const Box& box, ConstPixelView pixels) {
            tiles.pass_to(writer, "writer", box, pixels, user);
        };
        warnings = required(grader, "grader")
                       .grader.apply(tiles.picture(), required(look, "look").grade, write,
                                     progress_of(progress, user));
    });
}

bromide_status bromide_grader_get_source_box(const bromide_grader* grader, const bromide_region* region,
                                             bromide_box* box) {
    return guarded([&] { required(box, "box") = c_box_of(source_box(options_for(grader, region))); });
}

bromide_status bromide_grader_apply_region(const bromide_grader* grader, const bromide_look* look,
                                           const bromide_region* region, float strength,
                                           const bromide_pixels* source, const bromide_pixels* out) {
    return guarded([&] {
        ApplyOptions options = options_for(grader, region);
        options.strength = strength;
        apply_look(input(source, "source"), required(look, "look").grade.prepared, output(out, "out"),
                   options);
    });
}
