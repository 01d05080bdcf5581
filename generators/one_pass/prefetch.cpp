#include "one_pass/prefetch.h"

#include "one_pass/helper_calls.h"

namespace bromide::halide {

using namespace Halide;

Prefetch::Prefetch(const Func& input, const Shape& shape, const Tiles& tiles, const Expr& distance)
    : tiles_(tiles) {
    // Requests for every 32 bytes are slower, and those for every 128 no faster.
    constexpr int piece_bytes = 64;
    const int sample_bytes = input.type().bytes(), piece_samples = piece_bytes / sample_bytes;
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
    zeros_(piece, tiles.x, tiles.y) =
        cast<uint8_t>(call_helper("prefetch", UInt(32), {address, cast<int>(wanted)}));
}

Expr Prefetch::then(const Expr& value) const {
    return value + cast(value.type(), zeros_(0, tiles_.x, tiles_.y));
}

}  // namespace bromide::halide
