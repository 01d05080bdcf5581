#include "variants.h"

#include <iterator>

#include "checks.h"

extern "C" {
#define BROMIDE_VARIANT(name, ...) \
    int name##_argv(void**);       \
    const halide_filter_metadata_t* name##_metadata();
#include "variant_rows.inc"
#undef BROMIDE_VARIANT
}

namespace bromide::detail {

namespace {

constexpr Variant table[] = {
#define BROMIDE_VARIANT(name, op, input, output, channels, mode, backend) \
    {{#op, SampleType::input, SampleType::output, channels, #mode},       \
     Backend::backend,                                                    \
     #name,                                                               \
     name##_argv,                                                         \
     name##_metadata},
#include "variant_rows.inc"
#undef BROMIDE_VARIANT
};

}  // namespace

std::vector<Variant> all_variants() {
    return {std::begin(table), std::end(table)};
}

const Variant* find_variant(const VariantKey& key, Backend backend) {
    for (int channels : {key.channels, 0}) {
        for (const Variant& row : table) {
            if (row.backend == backend && row.key.input == key.input && row.key.output == key.output &&
                row.key.channels == channels && row.key.op == key.op && row.key.mode == key.mode) {
                return &row;
            }
        }
    }
    return nullptr;
}

const Variant& select_variant(const VariantKey& key, Backend backend) {
    const Variant* variant = find_variant(key, backend);
    if (variant == nullptr) {
        fail(ErrorCode::invalid_argument, key.op, "this build has no ", to_string(backend), " variant from ",
             to_string(key.input), " to ", to_string(key.output), " for ", key.channels, " channels");
    }
    return *variant;
}

}  // namespace bromide::detail
