#pragma once

#include <bromide/device.h>
#include <bromide/sample_type.h>

#include <string_view>
#include <vector>

struct halide_filter_metadata_t;

namespace bromide::detail {

/// What an op asks of the variant table.
struct VariantKey {
    std::string_view op;
    SampleType input;
    SampleType output;
    int channels;  ///< In the table, 0 stands for any.
    std::string_view mode = "plain";
};

/// Signed integers wrap as unsigned ones do, and so share their variants.
constexpr SampleType without_sign(SampleType type) {
    return type == SampleType::int32   ? SampleType::uint32
           : type == SampleType::int64 ? SampleType::uint64
                                       : type;
}

/// One compiled pipeline: a row of cmake/variants.cmake, expanded.
struct Variant {
    VariantKey key;
    Backend backend;
    std::string_view name;
    int (*run)(void** arguments);
    const halide_filter_metadata_t* (*metadata)();
};

std::vector<Variant> all_variants();

/// The variant for exactly these channels, else the one for any, else null.
const Variant* find_variant(const VariantKey& key, Backend backend);

/// The same, but it throws.
const Variant& select_variant(const VariantKey& key, Backend backend);

}  // namespace bromide::detail
