#pragma once

#include <string>

// A helper is a small hand-written function for something that Halide cannot say. A CUDA kernel calls one by
// name, which leaves a declaration in its PTX. The definitions are the .ptx files in this folder.

namespace bromide::detail::cuda {

/// A pipeline's PTX, with each helper's definition in place of its declaration.
std::string with_helpers(std::string ptx);

}  // namespace bromide::detail::cuda
