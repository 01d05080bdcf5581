#include <bromide/halide/table.h>

using namespace Halide;

/// For each pixel corner, the share of the pixels above and to its left that are bright. The stages before
/// and after the table are fused into its passes, so neither the marks nor the table are stored in full.
class BrightShare : public Generator<BrightShare> {
public:
    Input<Buffer<uint8_t, 2>> photo{"photo"};
    Output<Buffer<float, 2>> share{"share"};

    void generate() {
        Var x("x"), y("y");
        Func bright("bright");
        bright(x, y) = cast<uint8_t>(photo(x, y) >= 128);

        const bromide::halide::Block table = bromide::halide::summed_area_table(
            bright, {photo.width(), photo.height()}, UInt(32), get_target());
        share(x, y) = cast<float>(table.result()(x, y)) / max(x * y, 1);

        photo.dim(0).set_min(0).dim(1).set_min(0);
        share.dim(0).set_bounds(0, photo.width() + 1).dim(1).set_bounds(0, photo.height() + 1);
        table.schedule(Func(share));
    }
};

HALIDE_REGISTER_GENERATOR(BrightShare, bright_share)
