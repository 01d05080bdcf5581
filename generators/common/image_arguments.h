#pragma once

#include <bromide/halide/block.h>

#include <string>

// How a view crosses into a pipeline; runtime/pipeline_call.cpp is the other side.
//
// On the host a buffer is the view. On a GPU it is (x, y, plane), and the view is plane 1, whose stride is
// the view's offset: OpenCL cannot pass an address inside a buffer. There, rows of 8- and 16-bit samples
// start at a multiple of 8 bytes, `lead` samples before the view, so that they move 8 bytes at a time.

namespace bromide::halide {

enum class Access {
    samples,
    words,  ///< On a GPU, small samples are loaded as 64-bit words and shifted into place.
};

class ImageInput {
public:
    explicit ImageInput(const std::string& name);

    /// Call from configure().
    void declare(Halide::Type sample, const Halide::Target& target, Access access = Access::samples);

    /// The view's samples. On a GPU it may be read anywhere, and gives arbitrary values outside the view.
    /// With Access::words, reads are cheapest in groups that start where x + `lead` is a multiple of 8 bytes.
    Halide::Func read(const Halide::Expr& lead = 0);

    /// The same without the clamps, for an algorithm that never reads outside the view.
    Halide::Func read_inside();

    /// The stage of `read` that touches memory.
    const Halide::Func& loads() const { return loads_; }

    /// On the host, the whole view, for a helper.
    Halide::ExternFuncArgument for_helper() const { return buffer_; }

    /// The input's own lead. If it is passed to `read`, each word is loaded once and nothing is shifted.
    Halide::Expr lead() const { return as_words_ ? Halide::Expr(lead_) : Halide::Expr(0); }

    Halide::Expr row_samples() const { return row_samples_; }
    Halide::Expr height() const { return buffer_.dim(1).extent(); }

private:
    Halide::Func read_words(const Halide::Expr& lead);
    Halide::Func read_samples(bool clamped);

    Halide::GeneratorInput<Halide::Buffer<>> buffer_;
    Halide::GeneratorInput<int> lead_;
    Halide::GeneratorInput<int> row_samples_;
    std::string name_;
    Halide::Type sample_;
    Halide::Func loads_;
    bool on_gpu_ = false;
    bool as_words_ = false;
};

class ImageOutput {
public:
    explicit ImageOutput(const std::string& name);

    /// Call from configure().
    void declare(Halide::Type sample, const Halide::Target& target);

    /// Stores `value` over the view, or adds it to what is there when `accumulate` is true. The stage's x is
    /// the view's plus `lead()`.
    Consumer write(const Halide::Func& value, const Halide::Expr& accumulate = Halide::Expr());

    /// For a GPU and samples of 32 bits or more: the same, but the stage's x is the view's plus `skew`. A
    /// tiled op starts its tiles on memory sectors that way, since a sector shared by two blocks is slow to
    /// write.
    Consumer write_skewed(const Halide::Func& value, const Halide::Expr& skew);

    /// Stores and schedules a block that, on the host, was made with `stored_in_full`.
    void store(const Block& block);

    Halide::Expr lead() const { return has_lead_ ? Halide::Expr(lead_) : Halide::Expr(0); }
    Halide::Expr row_samples() const { return buffer_.dim(0).extent() - lead(); }
    Halide::Expr height() const { return buffer_.dim(1).extent(); }

private:
    Halide::GeneratorInput<int> lead_;
    Halide::GeneratorOutput<Halide::Buffer<>> buffer_;
    Halide::Type sample_;
    bool on_gpu_ = false;
    bool has_lead_ = false;
};

}  // namespace bromide::halide
