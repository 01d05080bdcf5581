#include "tune/candidates.h"

extern "C" {
#define BROMIDE_VARIANT(name, ...) \
    int name##_argv(void**);       \
    const halide_filter_metadata_t* name##_metadata();
#include "candidate_rows.inc"
#undef BROMIDE_VARIANT
}

std::vector<bromide::detail::Variant> bromide::tune::compiled_candidates() {
    return {
#define BROMIDE_VARIANT BROMIDE_DESCRIBE_VARIANT
#include "candidate_rows.inc"
#undef BROMIDE_VARIANT
    };
}
