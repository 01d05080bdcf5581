#pragma once

#include <Halide.h>

#include <functional>
#include <string>
#include <vector>

// Bromide's algorithms as Halide Funcs. An image here is a Func f(x, y) of interleaved samples:
// x = pixel x channels + channel, and both coordinates start at 0.

namespace bromide::halide {

/// The size of an image. Constants give faster code than run-time values.
struct Shape {
    Halide::Expr width;  ///< In pixels.
    Halide::Expr height;
    Halide::Expr channels = 1;  ///< 1 to 4.

    Halide::Expr row_samples() const { return width * channels; }
};

// A Tuning holds the choices of a GPU schedule. They change its speed, never its meaning, and one that is out
// of range raises Halide::CompileError. The defaults need at most 256 threads and 32 KiB on OpenCL.

/// For ops that work sample by sample.
struct PointwiseTuning {
    int block_threads = 256;

    /// A thread loads from this many rows at once, and shares its index arithmetic among them.
    int thread_rows = 8;

    /// Neighbouring samples that a thread takes from each row: a power of two. Bromide's own ops store 8- and
    /// 16-bit samples as vectors of up to 8 bytes. 0 takes one such vector, or else one sample.
    int thread_samples = 0;
};

/// The stage that a block is fused into. It reads the block's result at its own (x, y), and starts at (0, 0).
struct Consumer {
    /// A Func's pure stage, over its first two variables.
    Consumer(const Halide::Func& func);

    /// One of a Func's updates.
    Consumer(const Halide::Func& func, int update, Halide::VarOrRVar x, Halide::VarOrRVar y);

    Halide::Stage stage() const;
    Halide::LoopLevel at(const Halide::VarOrRVar& loop) const;

    /// A loop variable of the kind that splitting x or y needs.
    Halide::VarOrRVar loop(const std::string& name) const;

    Halide::Func func;
    int update = -1;
    Halide::VarOrRVar x;
    Halide::VarOrRVar y;
};

/// An algorithm's stages, unscheduled. Schedule them yourself, or call `schedule` once.
class Block {
public:
    /// Takes the consumer, and the stages that feed the block which should be loaded ahead of use.
    using Schedule = std::function<void(const Consumer&, const std::vector<Halide::Func>&)>;

    Block(Halide::Func result, std::vector<Halide::Func> stages, Schedule schedule);

    const Halide::Func& result() const { return result_; }
    const std::vector<Halide::Func>& stages() const { return stages_; }

    /// The stage with this name. Throws std::out_of_range if there is none.
    Halide::Func stage(const std::string& name) const;

    /// Schedules the block for its target, with `result` stored in full.
    void schedule() const;

    /// Schedules the block and `consumer` as one pass, so that `result` is never stored in full.
    /// On a GPU, the Funcs in `loads`, which feed the block, are read into registers ahead of their use.
    void schedule(const Consumer& consumer, const std::vector<Halide::Func>& loads = {}) const;

private:
    Halide::Func result_;
    std::vector<Halide::Func> stages_;
    Schedule schedule_;
};

}  // namespace bromide::halide
