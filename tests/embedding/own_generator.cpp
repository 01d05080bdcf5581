#include <Halide.h>

using namespace Halide;

/// A pipeline that knows nothing of Bromide.
class Ramp : public Generator<Ramp> {
public:
    Input<int> slope{"slope", 1, 1, 100};
    Output<Buffer<int, 2>> ramp{"ramp"};

    void generate() {
        Var x, y, thread;
        ramp(x, y) = slope * (x + y);
        if (get_target().has_gpu_feature()) {
            ramp.gpu_tile(x, x, thread, 8).gpu_blocks(y);
        } else {
            ramp.parallel(y);
        }
    }
};

HALIDE_REGISTER_GENERATOR(Ramp, ramp)
