#include "common/image_arguments.h"

#include "common/samples.h"

namespace bromide::halide {

using namespace Halide;

namespace {

template <class Argument>
void start_at_origin(Argument& buffer, bool on_gpu) {
    buffer.dim(0).set_min(0);
    buffer.dim(1).set_min(0);
    if (on_gpu) {
        buffer.dim(2).set_bounds(0, 2);
    }
}

std::vector<Expr> in_view(const Expr& x, const Expr& y, bool on_gpu) {
    return on_gpu ? std::vector<Expr>{x, y, 1} : std::vector<Expr>{x, y};
}

}  // namespace

ImageInput::ImageInput(const std::string& name)
    : buffer_(name), lead_(name + "_lead"), row_samples_(name + "_row_samples"), name_(name) {}

void ImageInput::declare(Type sample, const Target& target, Access access) {
    sample_ = sample;
    on_gpu_ = target.has_gpu_feature();
    as_words_ = on_gpu_ && access == Access::words && sample.bytes() < 4;
    buffer_.set_type(as_words_ ? UInt(64) : sample);
    buffer_.set_dimensions(on_gpu_ ? 3 : 2);
}

Func ImageInput::read(const Expr& lead) {
    start_at_origin(buffer_, on_gpu_);
    return as_words_ ? read_words(lead) : read_samples(on_gpu_);
}

Func ImageInput::read_inside() {
    start_at_origin(buffer_, on_gpu_);
    return as_words_ ? read_words(0) : read_samples(false);
}

Func ImageInput::read_samples(bool clamped) {
    const Var x("x"), y("y");
    // Where a guard keeps reads inside the view, bounds inference cannot see it, and needs the promise.
    const auto inside = [&](const Expr& coordinate, int dimension) {
        const Expr last = buffer_.dim(dimension).max();
        return clamped ? clamp(coordinate, 0, last) : unsafe_promise_clamped(coordinate, 0, last);
    };
    const Expr lead = on_gpu_ && sample_.bytes() < 4 ? Expr(lead_) : Expr(0);
    loads_ = Func(name_ + "_samples");
    loads_(x, y) = buffer_(in_view(inside(x + lead, 0), inside(y, 1), on_gpu_));
    return loads_;
}

Func ImageInput::read_words(const Expr& lead) {
    const Var x("x"), y("y");
    const int lanes = gpu_lanes(sample_);
    const auto stored = [&](const Expr& word) {
        return buffer_(clamp(word, 0, buffer_.dim(0).max()), clamp(y, 0, buffer_.dim(1).max()), 1);
    };
    const Expr skew = lead_ - lead;
    const Expr shift = cast<uint32_t>(skew % lanes * sample_.bits());

    loads_ = Func(name_ + "_words");
    // With no shift the high part is not needed, and the next word could cost another memory sector.
    const Expr low = x + skew / lanes, high = x + divide_up(skew, lanes);
    // The high part moves in two steps because a shift by 64 is undefined.
    loads_(x, y) = stored(low) >> shift | (stored(high) << 1) << (63 - shift);
    return samples_in(loads_, sample_, lead, name_ + "_samples");
}

ImageOutput::ImageOutput(const std::string& name) : lead_(name + "_lead"), buffer_(name) {}

void ImageOutput::declare(Type sample, const Target& target) {
    sample_ = sample;
    on_gpu_ = target.has_gpu_feature();
    has_lead_ = on_gpu_ && sample.bytes() < 4;
    buffer_.set_type(sample);
    buffer_.set_dimensions(on_gpu_ ? 3 : 2);
}

void ImageOutput::store(const Block& block) {
    if (on_gpu_) {
        block.schedule(write(block.result()));
    } else {
        buffer_ = block.result();
        start_at_origin(buffer_, on_gpu_);
        block.schedule();
    }
}

Consumer ImageOutput::write(const Func& value, const Expr& accumulate) {
    const Var x("x"), y("y"), plane("plane");
    if (!on_gpu_ && !accumulate.defined()) {
        buffer_(x, y) = value(x, y);
        start_at_origin(buffer_, on_gpu_);
        return {buffer_};
    }
    buffer_(on_gpu_ ? std::vector{x, y, plane} : std::vector{x, y}) = undef(sample_);
    start_at_origin(buffer_, on_gpu_);

    if (!has_lead_) {
        const std::vector<Expr> here = in_view(x, y, on_gpu_);
        buffer_(here) =
            accumulate.defined() ? select(accumulate, buffer_(here), 0) + value(x, y) : Expr(value(x, y));
        return {buffer_, 0, x, y};
    }

    const int lanes = gpu_lanes(sample_);
    buffer_.set_host_alignment(gpu_word_bytes);
    for (int dimension : {1, 2}) {
        buffer_.dim(dimension).set_stride(buffer_.dim(dimension).stride() / lanes * lanes);
    }
    RDom area(0, buffer_.dim(0).extent(), 0, height(), "area");
    // Because the test is marked likely, whole words get a vector store, and only a row's first word is
    // stored sample by sample. Halide 21 turns it into one test for the whole vector only when it is spelled
    // with `>`, and its OpenCL backend needs that.
    area.where(likely(area.x > lead_ - 1));
    // This is always 1. With a promise in the index, Halide stores a partial word in a plain loop. It would
    // otherwise use a predicated vector, which its OpenCL backend cannot emit.
    const Expr view_plane = unsafe_promise_clamped(min(lead_ + 1, 1), 0, 1);
    buffer_(area.x, area.y, view_plane) = value(area.x - lead_, area.y);
    return {buffer_, 0, area.x, area.y};
}

Consumer ImageOutput::write_skewed(const Func& value, const Expr& skew) {
    const Var x("x"), y("y"), plane("plane");
    buffer_(x, y, plane) = undef(sample_);
    start_at_origin(buffer_, on_gpu_);
    RDom area(0, buffer_.dim(0).extent() + skew, 0, height(), "area");
    area.where(area.x >= skew);
    buffer_(area.x - skew, area.y, 1) = value(area.x - skew, area.y);
    // No two points of the area store the same sample, but Halide cannot prove that.
    buffer_.update().allow_race_conditions();
    return {buffer_, 0, area.x, area.y};
}

}  // namespace bromide::halide
