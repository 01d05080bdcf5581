#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <optional>

// bromide._native, which only the package's own Python calls.

namespace bromide::python {

namespace nb = nanobind;

/// Releases the GIL while it lives, and is counted meanwhile as a running call.
class RunningCall {
public:
    RunningCall();
    RunningCall(const RunningCall&) = delete;
    RunningCall& operator=(const RunningCall&) = delete;
    ~RunningCall();

private:
    std::optional<nb::gil_scoped_release> released_;
};

using Unlocked = nb::call_guard<RunningCall>;

void bind_arrays(nb::module_& module);
void bind_exact_match(nb::module_& module);
void bind_primitives(nb::module_& module);
void bind_grading(nb::module_& module);
void bind_tiles(nb::module_& module);

}  // namespace bromide::python
