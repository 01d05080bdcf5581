#pragma once

#include <bromide/halide/block.h>

// Pieces that scans and tables are both built from.

namespace bromide::halide {

/// An image moved right and down, with zeros coming in.
class Shifted {
public:
    Shifted(const Halide::Func& input, const Shape& shape, const Halide::Expr& right,
            const Halide::Expr& down);

    /// Past the image's far edges the value is arbitrary, which does no harm: a running sum never looks
    /// ahead.
    Halide::Func anywhere{"shifted"};

    /// The same without the tests, and so cheaper. It may be read only in a box that the image `covers`.
    Halide::Func inside{"shifted_inside"};

    Halide::Expr covers(const Halide::Expr& x, const Halide::Expr& y, const Halide::Expr& width,
                        const Halide::Expr& height) const;

private:
    Shape shape_;
    Halide::Expr right_, down_;
};

/// On the host, sums that run over a whole line are kept in this type, so that their error stays small.
inline Halide::Type carry_type(const Halide::Type& type) {
    return type.is_float() ? Halide::Float(64) : type;
}

/// How GpuCarries shares out its work. A block takes `lines` lines, and cuts each into `parts` with a thread
/// for each part. A thread has `batch` loads in flight.
struct CarryShape {
    int lines = 16;
    int parts = 16;
    int batch = 8;
};

/// For a GPU: before(a, n, b) is the sum of values(a, m, b) for m < n < count. It is one small kernel, in
/// which a block takes a few neighbouring values of `a` and shares each line among its threads.
struct GpuCarries {
    GpuCarries(const Halide::Func& values, const Halide::Expr& count, const CarryShape& shape,
               const std::string& name);
    void schedule();

    CarryShape shape;
    Halide::Var a{"a"}, n{"n"}, b{"b"}, part{"part"};
    Halide::Func part_totals, loaded, before;
    Halide::RDom within_part, walk;
};

/// For the host, where a thread takes a band of rows: tops(x, band) is the sum of values(x, y) down to the
/// band's first row, inclusive.
struct BandTops {
    static constexpr int band_rows = 64;

    BandTops(const Halide::Func& values, const Halide::Expr& height, Halide::Type sum_type);
    void schedule(const Halide::Target& target);

    Halide::Var x{"x"}, band{"band"};
    Halide::Func band_totals{"band_totals"}, tops{"tops"};
    Halide::RDom rows, later_bands;
};

/// For the host: running sums down each band of rows. `result` starts a band with first_rows(x, band), and
/// adds steps(x, y) for each later row.
struct BandWalk {
    BandWalk(const Halide::Func& first_rows, const Halide::Func& steps, const Halide::Expr& height,
             bool stored_in_full);

    /// The loops inside which one first row, and one later row, are used.
    struct Loops {
        Halide::LoopLevel first_row;
        Halide::LoopLevel later_row;
    };
    Loops schedule(const Consumer& consumer, const Halide::Target& target);

    Halide::Var x{"x"}, band{"band"};
    Halide::Func sums{"sums"}, result{"band_result"};
    Halide::RDom starts, rows;
    bool stored_in_full;
};

}  // namespace bromide::halide
