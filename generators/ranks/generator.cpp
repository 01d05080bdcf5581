#include "common/float_cells.h"
#include "common/pointwise.h"
#include "common/tuning.h"
#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;

/// The number of each float sample's cell, for `histogram` to count. That ranks floats of any range.
class FloatCells : public VariantGenerator<FloatCells> {
public:
    ImageInput input{"input"};
    ImageInput spans{"spans"};
    ImageOutput output{"output"};
    PointwiseParams tuning{PointwiseTuning{256, 4}};

    void configure() {
        input.declare(Float(32), get_target());
        spans.declare(UInt(32), get_target());
        output.declare(UInt(16), get_target());
    }

    void generate() {
        const Var x("x"), y("y");
        // On a GPU a thread may start left of the view.
        const Expr channel = channel_of(x + channel_period, channels(), get_target());
        Func cells("cells");
        cells(x, y) = cast<uint16_t>(cell_of(input.read()(x, y), spans.read_inside(), channel));

        const Consumer consumer = output.write(cells);
        if (on_gpu()) {
            schedule_pointwise_gpu(consumer, {}, tuning.value());
        } else {
            schedule_pointwise_host(consumer, get_target(), HostLoop::unrolled);
        }
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::FloatCells, float_cells)
