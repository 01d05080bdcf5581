#include "variants.h"

#include <iterator>
#include <unordered_map>

#include "lifetime.h"

// Weak, so that a program links only the pipelines that its ops' wrappers name.
extern "C" {
#define BROMIDE_VARIANT(name, ...)         \
    [[gnu::weak]] int name##_argv(void**); \
    [[gnu::weak]] const halide_filter_metadata_t* name##_metadata();
#include "variant_rows.inc"
#undef BROMIDE_VARIANT
}

namespace bromide::detail {

namespace {

constexpr Variant table[] = {
#define BROMIDE_VARIANT BROMIDE_DESCRIBE_VARIANT
#include "variant_rows.inc"
#undef BROMIDE_VARIANT
};

/// Of everything but the channels, so that a row for any is in the same bucket as its exact ones.
std::size_t hash_of(const VariantKey& key, Backend backend) {
    const std::hash<std::string_view> hash;
    return hash(key.op) * 31 + hash(key.mode) + (static_cast<std::size_t>(key.input) << 16) +
           (static_cast<std::size_t>(key.output) << 8) + static_cast<std::size_t>(backend);
}

using Index = std::unordered_multimap<std::size_t, const Variant*>;

Index index_default_forms() {
    Index index;
    for (const Variant& row : table) {
        if (row.parameters.empty()) {
            index.emplace(hash_of(row.key, row.backend), &row);
        }
    }
    return index;
}

}  // namespace

VariantTable variant_table() {
    return {table, std::size(table)};
}

const Variant* find_variant(const VariantKey& key, Backend backend) {
    const Index& index = made_once([] { return &make_lasting<Index>(index_default_forms()); });
    VariantKey for_any = key;
    for_any.channels = 0;
    const Variant* general = nullptr;
    for (auto [entry, end] = index.equal_range(hash_of(key, backend)); entry != end; ++entry) {
        const Variant& row = *entry->second;
        if (row.backend == backend && row.key == key) {
            return &row;
        }
        if (row.backend == backend && row.key == for_any) {
            general = &row;
        }
    }
    return general;
}

}  // namespace bromide::detail
