// definition.h says what this computes. A line is cut into pieces, and each piece is summed on its own,
// starting from the total of the pieces before it. host.cpp, gpu_x.cpp and gpu_y.cpp say how each backend
// does that.

#include <bromide/halide/scan.h>

#include <map>

#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;

/// The mode is "y", or for x the name of a RowLength.
class ScanGenerator : public VariantGenerator<ScanGenerator> {
public:
    ImageInput input{"input"};
    Input<bool> exclusive{"exclusive"};
    Input<int> threads{"threads"};
    ImageOutput output{"output"};
    GeneratorParam<int> block_threads{"block_threads", 0};
    GeneratorParam<int> run{"run", 0};

    void configure() {
        input.declare(input_type, get_target());
        output.declare(input_type, get_target());
    }

    void generate() {
        const std::map<std::string, RowLength> lengths{{"narrow", RowLength::narrow},
                                                       {"tiny", RowLength::tiny},
                                                       {"small", RowLength::small},
                                                       {"medium", RowLength::medium},
                                                       {"longest", RowLength::longest}};
        const Func samples = input.read_inside();
        const ScanOptions options{exclusive, !on_gpu(), threads, {block_threads, run}};
        output.store(mode.value() == "y"
                         ? scan_y(samples, {input.row_samples(), input.height()}, get_target(), options)
                         : scan_x(samples, shape_of(input), get_target(), lengths.at(mode), options));
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::ScanGenerator, scan)
