#include "tune/candidates.h"

extern "C" {
#define BROMIDE_VARIANT BROMIDE_DECLARE_VARIANT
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
