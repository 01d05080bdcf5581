#include "grading.h"

#include "arguments.h"
#include "descriptions.h"
#include "status.h"

using namespace bromide;
using namespace bromide::c_api;

namespace {

// Both are in the order of the header's constants.
constexpr Method methods[] = {Method::histogram, Method::linear, Method::distribution, Method::light,
                              Method::natural,   Method::local,  Method::pair,         Method::automatic};
constexpr Only parts[] = {Only::all, Only::tone, Only::colour};

template <class T>
std::optional<T> only_if(bool is_set, T value) {
    return is_set ? std::optional(value) : std::nullopt;
}

GradeOptions options_of(const bromide_grade_options* pointer) {
    const bromide_grade_options given = read_options(pointer, bromide_default_grade_options());
    GradeOptions options;
    options.method = named_by(given.method, methods, "options", "method");
    options.strength = given.strength;
    options.only = only_of(given.only, "options");
    options.max_slope = only_if(given.max_slope != 0, given.max_slope);
    options.dither_seed = only_if(given.dither != 0, given.dither_seed);
    options.keep_detail = given.keep_detail != 0;
    options.mask = mask_of(given.mask, "mask");
    options.confine = given.confine != 0;
    options.feather = given.feather;
    options.reference_mask = mask_of(given.reference_mask, "reference_mask");
    options.nodata = only_if(given.has_nodata != 0, given.nodata);
    options.must_be_global = given.must_be_global != 0;
    return options;
}

}  // namespace

Only c_api::only_of(bromide_part only, std::string_view name) {
    return named_by(only, parts, name, "only");
}

std::optional<Mask> c_api::mask_of(const bromide_pixels* mask, std::string_view name) {
    return mask == nullptr ? std::nullopt : std::optional(Mask(input(mask, name)));
}

Warnings c_api::warnings_of(const Reference& reference, const std::optional<Mask>& mask) {
    Warnings warnings = reference.warnings();
    for (const std::string& warning : mask ? mask->warnings() : Warnings()) {
        warnings.push_back("reference " + warning);
    }
    return warnings;
}

void c_api::write_choice(const std::optional<MethodChoice>& choice, bromide_method* method,
                         const char** reason) {
    const Method chosen = choice ? choice->method : Method::automatic;
    required(method, "method") =
        static_cast<int>(std::find(std::begin(methods), std::end(methods), chosen) - methods);
    if (reason != nullptr) {
        *reason = choice ? choice->reason.c_str() : "";
    }
}

bromide_status bromide_grade(const bromide_pixels* source, const bromide_pixels* reference,
                             const bromide_pixels* out, const bromide_grade_options* options,
                             bromide_progress_fn progress, void* user) {
    return guarded([&](Warnings& warnings) {
        warnings = grade(input(source, "source"), input(reference, "reference"), output(out, "out"),
                         options_of(options), progress_of(progress, user));
    });
}

bromide_status bromide_grader_new(const bromide_grade_options* options, const bromide_device* device,
                                  bromide_grader** grader) {
    return guarded([&](Warnings& warnings) {
        auto& made = cleared(grader, "grader");
        const Grader steps(options_of(options), device_of(device));
        warnings = steps.warnings();
        made = new bromide_grader{or_host(device), steps};
    });
}

void bromide_grader_free(bromide_grader* grader) {
    delete grader;
}

bromide_status bromide_reference_new(const bromide_grader* grader, int for_grey_sources,
                                     bromide_reference** reference) {
    return guarded([&] {
        auto& made = cleared(reference, "reference");
        made = new bromide_reference{
            Reference(required(grader, "grader").grader.options(), for_grey_sources != 0)};
    });
}

void bromide_reference_free(bromide_reference* reference) {
    delete reference;
}

bromide_status bromide_reference_add(bromide_reference* reference, const bromide_pixels* picture,
                                     const bromide_pixels* mask, bromide_progress_fn progress, void* user) {
    return guarded([&](Warnings& warnings) {
        Reference& pool = required(reference, "reference").reference;
        const std::optional<Mask> selection = mask_of(mask, "mask");
        pool.add(input(picture, "picture"), selection, progress_of(progress, user));
        warnings = warnings_of(pool, selection);
    });
}

bromide_status bromide_grader_measure(const bromide_grader* grader, const bromide_pixels* source,
                                      bromide_progress_fn progress, void* user,
                                      bromide_measurement** measurement) {
    return guarded([&](Warnings& warnings) {
        auto& made = cleared(measurement, "measurement");
        Measurement found =
            required(grader, "grader").grader.measure(input(source, "source"), progress_of(progress, user));
        warnings = found.warnings;
        made = new bromide_measurement{std::move(found)};
    });
}

void bromide_measurement_free(bromide_measurement* measurement) {
    delete measurement;
}

bromide_status bromide_grader_fit(const bromide_grader* grader, const bromide_measurement* source,
                                  const bromide_reference* reference, bromide_look** look) {
    return guarded([&] {
        auto& made = cleared(look, "look");
        made = new bromide_look{required(grader, "grader")
                                    .grader.fit(required(source, "source").measurement.colours,
                                                required(reference, "reference").reference)};
    });
}

bromide_status bromide_grader_apply(const bromide_grader* grader, const bromide_look* look,
                                    const bromide_pixels* source, const bromide_pixels* out,
                                    bromide_progress_fn progress, void* user) {
    return guarded([&](Warnings& warnings) {
        warnings = required(grader, "grader")
                       .grader.apply(input(source, "source"), required(look, "look").grade,
                                     output(out, "out"), progress_of(progress, user));
    });
}
