// The steps of grading a picture whose tiles are in several processes.

#include <bromide/copy.h>
#include <bromide/grading.h>

#include "pickling.h"
#include "picture.h"

namespace bromide::python {

template <>
struct Fields<PassCounts> {
    static void list(Archive& archive, PassCounts& pass) {
        archive(pass.format, pass.pixels, pass.counts, pass.ranges, pass.samples);
    }
};

namespace {

using namespace nb::literals;

std::optional<View<const uint8_t>> levels_of(const std::optional<Array>& mask) {
    return mask ? std::optional(View<const uint8_t>(mask->view())) : std::nullopt;
}

void bind_measuring(nb::module_& module) {
    bind_counts<PassCounts>(module, "PassCounts");
    module.def("reference_nodata", [](const Reference& reference, const Array& sample) {
        return reference.measure_options(sample.sample_type()).nodata;
    });

    const auto make = [](ColourAccumulator* own, int width, int height, Method method,
                         std::optional<float> nodata, bool as_grey) {
        new (own) ColourAccumulator(width, height, method, {{}, nodata, as_grey});
    };
    const auto add_tile = [](ColourAccumulator& own, const Picture& tile, int x, int y,
                             const std::optional<Array>& mask) {
        own.add(tile.pixels, x, y, levels_of(mask));
    };
    nb::class_<ColourAccumulator>(module, "ColourAccumulator")
        .def("__init__", make, "width"_a, "height"_a, "method"_a, "nodata"_a.none(), "as_grey"_a)
        .def("add_tile", add_tile, "tile"_a, "x"_a, "y"_a, "mask"_a.none(), Unlocked())
        .def("add_counts", nb::overload_cast<const PassCounts&>(&ColourAccumulator::add), Unlocked())
        .def("pass_counts", &ColourAccumulator::pass_counts, Unlocked())
        .def("next_pass", &ColourAccumulator::next_pass, Unlocked())
        .def("colours", &ColourAccumulator::colours, Unlocked());
}

void bind_masks(nb::module_& module) {
    const auto area = [](const Mask& mask, const Array& out) {
        copy(mask.measured_area(), View<uint8_t>(out.view()));
    };
    const auto shares = [](const Mask& mask, int feather, const Array& out) {
        copy(mask.shares(feather), View<uint8_t>(out.view()));
    };
    module.def("measured_area", area, Unlocked());
    module.def("shares", shares, Unlocked());
}

void bind_applying(nb::module_& module) {
    const auto make = [](Tile* own, int x, int y, int width, int height, int picture_width,
                         int picture_height) {
        new (own) Tile{{x, y, width, height}, picture_width, picture_height};
    };
    nb::class_<Tile>(module, "Tile").def("__init__", make);
    module.def("source_box", [](const Grader& grader, const Tile& tile) {
        const Box box = source_box(grader.options_for(tile));
        return std::tuple(box.x, box.y, box.width, box.height);
    });
    const auto apply = [](const Grader& grader, const Tile& tile, const Picture& source, const Grade& grade,
                          const std::optional<Array>& shares, const Picture& out) {
        ApplyOptions options = grader.options_for(tile);
        options.mask = levels_of(shares);
        apply_look(source.pixels, grade.prepared, out.pixels, options);
    };
    module.def("apply_to_tile", apply, "grader"_a, "tile"_a, "source"_a, "grade"_a, "shares"_a.none(),
               "out"_a, Unlocked());
}

}  // namespace

void bind_tiles(nb::module_& module) {
    bind_measuring(module);
    bind_masks(module);
    bind_applying(module);
}

}  // namespace bromide::python
