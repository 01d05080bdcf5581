#pragma once

#include <bromide/halide/scan.h>

// Inclusive scans of `values`, which may be read anywhere.

namespace bromide::halide {

Block host_scan_x(const Halide::Func& values, const Shape& shape, const Halide::Target& target,
                  RowLength length, const ScanOptions& options);
Block host_scan_y(const Halide::Func& values, const Shape& shape, const Halide::Target& target,
                  bool stored_in_full);
Block gpu_scan_x(const Halide::Func& values, const Shape& shape, const Halide::Target& target,
                 RowLength length, const ScanTuning& tuning);
Block gpu_scan_y(const Halide::Func& values, const Shape& shape, const ScanTuning& tuning);

}  // namespace bromide::halide
