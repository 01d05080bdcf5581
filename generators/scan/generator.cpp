// definition.h says what this computes. A line is cut into pieces, and each piece is summed on its own,
// starting from the total of the pieces before it. host.cpp, gpu_x.cpp and gpu_y.cpp say how each backend
// does that, and one_pass.cpp how CUDA does it with one read of the input.

#include <bromide/halide/scan.h>

#include <map>

#include "common/variant_generator.h"
#include "one_pass/helper_calls.h"
#include "scan/one_pass.h"

namespace bromide::halide {

using namespace Halide;

/// For x the mode is the name of a RowLength. For y it is "y", and under CUDA also "y_narrow" for a few
/// columns, and "y_thin" for too few columns or rows to fill a tile.
class ScanGenerator : public VariantGenerator<ScanGenerator> {
public:
    ImageInput input{"input"};
    Input<bool> exclusive{"exclusive"};
    Input<int> threads{"threads"};
    Input<int> cache_bytes{"cache_bytes"};
    ImageOutput output{"output"};
    GeneratorParam<int> block_threads{"block_threads", 0};
    GeneratorParam<int> run{"run", 0};
    OnePassParams one_pass;

    void configure() {
        input.declare(input_type, get_target());
        output.declare(input_type, get_target());
    }

    void generate() {
        const bool has_many_tiles = mode.value() == "y" || mode.value() == "y_narrow" ||
                                    mode.value() == "medium" || mode.value() == "longest";
        if (has_many_tiles && one_pass.chosen(get_target(), block_threads != 0 || run != 0)) {
            output.store(with_helpers(input.read_inside()));
            resolve_addresses(get_pipeline());
        } else {
            output.store(without_helpers(input.read_inside()));
        }
    }

private:
    bool is_along_y() const { return mode.value()[0] == 'y'; }

    Shape columns() const { return {input.row_samples(), input.height()}; }

    /// An exclusive scan is the inclusive scan of the input moved along by one pixel.
    Block with_helpers(const Func& samples) {
        const Shape shape = shape_of(input);
        const Expr shift = select(exclusive, 1, 0);
        const OnePassTuning tuning = one_pass.value(cache_bytes);
        if (is_along_y()) {
            return one_pass_scan_y(samples, {samples, columns(), 0, shift}, columns(),
                                   mode.value() == "y_narrow", tuning);
        }
        return one_pass_scan_x(samples, {samples, shape, shift * channels(), 0}, shape, get_target(),
                               mode.value() == "longest", tuning);
    }

    Block without_helpers(const Func& samples) {
        const std::map<std::string, RowLength> lengths{{"narrow", RowLength::narrow},
                                                       {"tiny", RowLength::tiny},
                                                       {"small", RowLength::small},
                                                       {"medium", RowLength::medium},
                                                       {"longest", RowLength::longest}};
        const ScanOptions options{exclusive, !on_gpu(), threads, {block_threads, run}};
        return is_along_y() ? scan_y(samples, columns(), get_target(), options)
                            : scan_x(samples, shape_of(input), get_target(), lengths.at(mode), options);
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::ScanGenerator, scan)
