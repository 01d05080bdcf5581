#include <bromide/batch.h>
#include <bromide/cube.h>
#include <bromide/sequence_grader.h>
#include <nanobind/stl/filesystem.h>

#include "pickling.h"
#include "picture.h"

namespace bromide::python {

// People keep pickled looks. A change to these lists needs a new version in bromide/_look.py, and this one
// must still be read.

template <>
struct Fields<TransferFunction> {
    static void list(Archive& archive, TransferFunction& curve) {
        archive(curve.values, curve.source_min, curve.source_max, curve.target_min, curve.target_max);
    }
};

template <>
struct Fields<PointCurve> {
    static void list(Archive& archive, PointCurve& curve) { archive(curve.inputs, curve.outputs); }
};

template <>
struct Fields<Look> {
    static void list(Archive& archive, Look& look) {
        archive(look.input_curves, look.curves, look.output_curves);
        archive(look.grid.size, look.grid.nodes, look.grid.domain_min, look.grid.domain_max);
        archive(look.field.width, look.field.height, look.field.gains, look.field.offsets);
        archive(look.only, look.strength, look.range, look.bands);
    }
};

namespace {

using namespace nb::literals;

void bind_names(nb::module_& module) {
    nb::enum_<Method>(module, "Method")
        .value("histogram", Method::histogram)
        .value("linear", Method::linear)
        .value("distribution", Method::distribution)
        .value("light", Method::light)
        .value("natural", Method::natural)
        .value("local", Method::local)
        .value("pair", Method::pair)
        .value("auto", Method::automatic);
    nb::enum_<Only>(module, "Only")
        .value("all", Only::all)
        .value("tone", Only::tone)
        .value("colour", Only::colour)
        .value("color", Only::colour);
    nb::enum_<Sequence>(module, "Timing")
        .value("each", Sequence::each)
        .value("pooled", Sequence::pooled)
        .value("smooth", Sequence::smooth)
        .value("deflicker", Sequence::deflicker);
    nb::enum_<Channels>(module, "Channels")
        .value("rgb", Channels::rgb)
        .value("bgr", Channels::bgr)
        .value("bands", Channels::bands);
    nb::enum_<AlphaKind>(module, "Alpha")
        .value("none", AlphaKind::none)
        .value("straight", AlphaKind::straight)
        .value("premultiplied", AlphaKind::premultiplied)
        .value("padding", AlphaKind::padding);
    nb::enum_<Encoding>(module, "Encoding").value("srgb", Encoding::srgb).value("linear", Encoding::linear);
}

void make_picture(Picture* picture, const Array& array, Channels channels, AlphaKind alpha,
                  Encoding encoding) {
    PixelFormat format{SampleType::uint8, channels, alpha, encoding};
    const int colours = static_cast<int>(array.shape().at(2)) - (alpha == AlphaKind::none ? 0 : 1);
    if (channels == Channels::bands || colours != 3) {
        format.channels = Channels::bands;
        format.bands = colours;
    }
    new (picture) Picture{array, array.pixels(format)};
}

bool is_mostly_above_white(const Reference& reference) {
    const Colours& colours = reference.colours();
    return !colours.ranks.empty() && colours.ranks[0].back().value > 2 &&
           colours.levels.count(colours.levels.bins() - 1) > colours.count() / 2;
}

void bind_inputs(nb::module_& module) {
    nb::class_<Picture>(module, "Picture")
        .def("__init__", &make_picture)
        .def_prop_ro("is_grey", [](const Picture& own) { return own.pixels.format().colour_count() == 1; });
    const auto make_mask = [](Mask* mask, const Picture& picture) { new (mask) Mask(picture.pixels); };
    nb::class_<Mask>(module, "Mask")
        .def("__init__", make_mask, Unlocked())
        .def_prop_ro("shape", [](const Mask& own) { return std::tuple(own.height(), own.width()); });
    nb::class_<GradeOptions>(module, "Options")
        .def(nb::init<Method, float, Only, std::optional<float>, std::optional<uint32_t>, bool,
                      std::optional<Mask>, bool, int, std::optional<Mask>, std::optional<float>, bool>(),
             "method"_a, "strength"_a, "only"_a, "max_slope"_a.none(), "dither"_a.none(), "keep_detail"_a,
             "mask"_a.none(), "confine"_a, "feather"_a, "reference_mask"_a.none(), "nodata"_a.none(),
             "must_be_global"_a);

    const auto pool = [](Colours& own, const Colours& more) { own += more; };
    nb::class_<Colours>(module, "Colours").def(nb::init<>()).def("add", pool, Unlocked());
    const auto add_picture = [](Reference& own, const Picture& picture, const std::optional<Mask>& mask) {
        own.add(picture.pixels, mask);
    };
    nb::class_<Reference>(module, "Reference")
        .def(nb::init<GradeOptions, bool>())
        .def("add", add_picture, "picture"_a, "mask"_a.none(), Unlocked())
        .def("add_colours", nb::overload_cast<const Colours&>(&Reference::add), Unlocked())
        .def("is_mostly_above_white", &is_mostly_above_white)
        .def("warnings", &Reference::warnings);
}

/// The same look at a share of its strength, for pictures that it was not fitted to.
Grade borrowed(const Grade& grade, float strength) {
    Grade other = grade;
    if (strength != 1) {
        Look look = grade.look();
        look.strength *= strength;
        other.prepared = std::move(look);
    }
    other.is_borrowed = true;
    return other;
}

void bind_looks(nb::module_& module) {
    using Choice = std::optional<std::tuple<Method, std::string>>;
    const auto choice_of = [](const Grade& own) {
        return own.choice ? Choice({own.choice->method, own.choice->reason}) : Choice();
    };
    const auto load = [](const std::filesystem::path& path) { return Grade{load_cube(path)}; };
    const auto save = [](const Grade& own, const std::filesystem::path& path, int size, bool is_1d) {
        return save_cube(own.look(), path, {size, is_1d});
    };
    nb::class_<Grade>(module, "Grade")
        .def_static("from_bytes", [](const nb::bytes& state) { return Grade{from_bytes<Look>(state)}; })
        .def("to_bytes", [](const Grade& own) { return to_bytes(own.look()); })
        .def_static("load", load, Unlocked())
        .def("save", save, Unlocked())
        .def("borrowed", &borrowed, Unlocked())
        .def_prop_ro("choice", choice_of);
}

bool grade_pictures_together(const std::vector<Picture>& frames, const Picture& reference,
                             const std::vector<Picture>& out, const GradeOptions& options) {
    std::vector<ConstPixelView> from(frames.size());
    std::vector<PixelView> to(out.size());
    std::transform(frames.begin(), frames.end(), from.begin(), std::mem_fn(&Picture::pixels));
    std::transform(out.begin(), out.end(), to.begin(), std::mem_fn(&Picture::pixels));
    return grade_together(from, reference.pixels, to, options);
}

void bind_graders(nb::module_& module) {
    const auto make = [](Grader* own, const GradeOptions& options, const Queue& queue) {
        new (own) Grader(options, queue.device);
    };
    const auto measure = [](const Grader& own, const Picture& source) {
        Measurement found = own.measure(source.pixels);
        return std::tuple(std::move(found.colours), std::move(found.warnings));
    };
    const auto apply = [](const Grader& own, const Picture& source, const Grade& grade, const Picture& out) {
        return own.apply(source.pixels, grade, out.pixels);
    };
    nb::class_<Grader>(module, "Grader")
        .def("__init__", make, Unlocked())
        .def("warnings", &Grader::warnings)
        .def("measure", measure, Unlocked())
        .def("fit", &Grader::fit, Unlocked())
        .def("apply", apply, Unlocked());
    module.def("grade_together", &grade_pictures_together, Unlocked());

    const auto add = [](SequenceGrader& own, const Picture& frame) { return own.add(frame.pixels); };
    const auto finish = [](SequenceGrader& own) { own.finish(); };
    const auto apply_next = [](SequenceGrader& own, const Picture& frame, const Picture& out) {
        return own.apply_next(frame.pixels, out.pixels);
    };
    nb::class_<SequenceGrader>(module, "SequenceGrader")
        .def(nb::init<const Grader&, Sequence, Reference, int>())
        .def("add", add, Unlocked())
        .def("finish", finish, Unlocked())
        .def("next_is_ready", &SequenceGrader::next_is_ready)
        .def("apply_next", apply_next, Unlocked());
}

}  // namespace

void bind_grading(nb::module_& module) {
    bind_names(module);
    bind_inputs(module);
    bind_looks(module);
    bind_graders(module);
}

}  // namespace bromide::python
