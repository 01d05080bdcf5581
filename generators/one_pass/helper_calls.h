#pragma once

#include <Halide.h>

// How a CUDA kernel calls the helpers in runtime/helpers/.

namespace bromide::halide {

/// A call of the helper bromide_<name>. Halide makes the call wherever it evaluates the result, so give it a
/// stage of its own.
Halide::Expr call_helper(const std::string& name, Halide::Type result,
                         const std::vector<Halide::Expr>& arguments);

/// The address, as a uint64, of an element of an input or of a Func that is computed at the root. The
/// element is not read. A pipeline that uses this must be passed to `resolve_addresses`.
Halide::Expr address_of(const Halide::Expr& element);

void resolve_addresses(Halide::Pipeline pipeline);

}  // namespace bromide::halide
