#include "one_pass/prefetch.h"

#include "one_pass/helper_calls.h"

namespace bromide::halide {

using namespace Halide;

Prefetch::Prefetch(const Func& input, const Shape& shape, const Tiles& tiles, const PrefetchOptions& options)
    : tiles_(tiles) {
    const Expr distance = options.distance;
    const int sample_bytes = input.type().bytes(),
              piece_samples = options.piece ? options.piece / sample_bytes : tiles.width;
    const int row_pieces = (tiles.width + piece_samples - 1) / piece_samples;
    pieces_ = row_pieces * tiles.rows;

    // Unsigned numbers divide in fewer instructions.
    const Expr tiles_ahead = divide_up(distance, tiles.width * tiles.rows * sample_bytes);
    const Expr later = cast<uint32_t>(tiles.x + tiles_ahead), across = cast<uint32_t>(tiles.across());
    const Var piece("piece");
    const Expr x = cast<int>(later % across) * tiles.width + piece % row_pieces * piece_samples;
    const Expr y = (tiles.y + cast<int>(later / across)) * tiles.rows + piece / row_pieces;

    const Expr wanted = distance > 0 && x < shape.row_samples() && y < shape.height;
    const Expr address =
        address_of(input(clamp(x, 0, shape.row_samples() - 1), clamp(y, 0, shape.height - 1)));
    zeros_(piece, tiles.x, tiles.y) = cast<uint8_t>(call_helper(
        options.piece ? "prefetch" : "bulk", UInt(32),
        {address, select(wanted, min(piece_samples, shape.row_samples() - x) * sample_bytes, 0)}));
}

Expr Prefetch::then(const Expr& value) const {
    return value + cast(value.type(), zeros_(0, tiles_.x, tiles_.y));
}

}  // namespace bromide::halide
