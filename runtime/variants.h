#pragma once

#include <bromide/device.h>
#include <bromide/sample_type.h>

#include <functional>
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

    friend bool operator==(const VariantKey& a, const VariantKey& b) {
        return a.input == b.input && a.output == b.output && a.channels == b.channels && a.op == b.op &&
               a.mode == b.mode;
    }
};

/// A kernel uses doubles only if its variant's own types are double.
inline bool has_types_for(const VariantKey& key, const DeviceInfo& device) {
    return device.has_doubles || (key.input != SampleType::float64 && key.output != SampleType::float64);
}

/// Signed integers wrap as unsigned ones do, and so share their variants.
constexpr SampleType without_sign(SampleType type) {
    return type == SampleType::int32   ? SampleType::uint32
           : type == SampleType::int64 ? SampleType::uint64
                                       : type;
}

/// One compiled pipeline: a row of cmake/variants.cmake, expanded, or another form of such a row, which
/// differs from it only in its schedule.
struct Variant {
    VariantKey key;
    Backend backend;
    std::string_view name;
    std::string_view parameters;   ///< Such as "rows=4 threads=128". Empty for the default form.
    int (*run)(void** arguments);  ///< Null if the program links no wrapper that includes "pipelines/<op>.h".
    const halide_filter_metadata_t* (*metadata)();
};

/// Whether two pipelines are forms of one variant.
inline bool same_variant(const Variant& a, const Variant& b) {
    return a.backend == b.backend && a.key == b.key;
}

// Makes a Variant of a generated BROMIDE_VARIANT row.
#define BROMIDE_DESCRIBE_VARIANT(name, op, input, output, channels, mode, backend, parameters) \
    {{#op, SampleType::input, SampleType::output, channels, #mode},                            \
     Backend::backend,                                                                         \
     #name,                                                                                    \
     parameters,                                                                               \
     name##_argv,                                                                              \
     name##_metadata},

struct VariantTable {
    const Variant* rows;
    std::size_t count;

    const Variant* begin() const { return rows; }
    const Variant* end() const { return rows + count; }
    std::size_t size() const { return count; }
};

/// Every form in the library, the profiles' included.
VariantTable variant_table();

/// The default form for exactly these channels, else the one for any, else null.
const Variant* find_variant(const VariantKey& key, Backend backend);

/// The same, but in the form that the device's profile chooses, and it throws.
const Variant& select_variant(const VariantKey& key, const Device& device);

/// While it lives, it has the last word on the forms that this thread's ops run. For the tuner and for tests.
class FormOverride {
public:
    using Chooser = std::function<const Variant&(const Variant& usual)>;

    explicit FormOverride(Chooser chooser);

    /// Runs `form` in place of the other forms of its variant.
    explicit FormOverride(const Variant& form);

    FormOverride(const FormOverride&) = delete;
    FormOverride& operator=(const FormOverride&) = delete;
    ~FormOverride();

private:
    Chooser chooser_;
    const Chooser* outer_;
};

}  // namespace bromide::detail
