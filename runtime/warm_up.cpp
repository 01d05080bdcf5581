#include <HalideRuntime.h>

#include <array>

#include "devices/driver_owner.h"
#include "halide_hooks.h"
#include "variants.h"

namespace bromide {

namespace {

/// A pipeline hands over its kernels only when it is called, so it is called with nothing to work on.
void compile(const detail::Variant& variant, const Device& device) {
    detail::CallContext context(detail::Driver::of(device));
    context.compile_only = true;

    std::array<halide_dimension_t, 3> no_extent{};
    halide_buffer_t buffer{};
    buffer.dim = no_extent.data();
    halide_scalar_value_t zero, user_context;
    user_context.u.handle = &context;

    const halide_filter_metadata_t& metadata = *variant.metadata();
    std::vector<void*> arguments{&user_context};
    for (int i = 1; i < metadata.num_arguments; ++i) {
        const bool is_scalar = metadata.arguments[i].kind == halide_argument_kind_input_scalar;
        arguments.push_back(is_scalar ? static_cast<void*>(&zero) : &buffer);
    }
    variant.run(arguments.data());
}

}  // namespace

void Device::warm_up() const {
    if (backend_ == Backend::host) {
        return;
    }
    detail::require_not_inherited("warm_up", backend_);
    for (const detail::Variant& row : detail::variant_table()) {
        if (row.backend == backend_ && row.run != nullptr && row.parameters.empty() &&
            detail::has_types_for(row.key, info())) {
            compile(detail::select_variant(row.key, *this), *this);
        }
    }
}

}  // namespace bromide
