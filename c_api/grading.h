#pragma once

#include <bromide/grading.h>

#include "devices.h"

// What the files for grading, looks, tiles and sequences share.

struct bromide_grader {
    bromide_device device;
    bromide::Grader grader;
};

struct bromide_reference {
    bromide::Reference reference;
};

struct bromide_measurement {
    bromide::Measurement measurement;
};

struct bromide_look {
    bromide::Grade grade;
};

namespace bromide::c_api {

Only only_of(bromide_part only, std::string_view name);

/// Empty for NULL.
std::optional<Mask> mask_of(const bromide_pixels* mask, std::string_view name);

/// What to tell the caller once a picture has been added with this mask.
Warnings warnings_of(const Reference& reference, const std::optional<Mask>& mask);

/// A new handle for a look that was not fitted here.
bromide_look* borrowed_look(Look look);

void write_choice(const std::optional<MethodChoice>& choice, bromide_method* method, const char** reason);

}  // namespace bromide::c_api
