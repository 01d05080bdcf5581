#pragma once

#include <bromide/exact_match.h>
#include <bromide/pixels.h>
#include <nanobind/ndarray.h>

#include <string>
#include <vector>

namespace bromide::python {

/// The host, or one stream of a GPU.
struct Queue {
    Device device;
    AdoptedDevice adopted{};
};

/// An array of any library, borrowed through DLPack. Its methods give other ways to see the same memory, and
/// none can reach beyond it.
class Array {
public:
    using Sizes = std::vector<int64_t>;

    Array(const nanobind::ndarray<nanobind::ro>& tensor, Queue queue);

    const Sizes& shape() const { return shape_; }
    NumberType type() const { return type_; }

    /// Such as "f4", as NumPy spells it.
    std::string type_code() const;

    /// Throws for a type that Bromide does no arithmetic on.
    SampleType sample_type() const;

    /// The axes, from the one with the longest steps through memory to the one with the shortest.
    std::vector<int> memory_order() const;

    /// Whether the last axis is the fastest, and there are no gaps.
    bool is_contiguous() const;

    /// Whether each element has memory of its own, which those of a broadcast array do not.
    bool has_own_elements() const;

    bool overlaps(const Array& other) const;
    bool has_layout_of(const Array& other) const;

    Array permuted(const std::vector<int>& axes) const;
    Array part(int axis, int64_t start, int64_t stop) const;
    Array with_new_axis(int axis) const;
    Array at(int64_t index) const;

    /// Only for a contiguous array.
    Array reshaped(const Sizes& shape) const;

    // These are for arrays of rows, pixels and channels.

    bool is_interleaved() const;
    detail::RawView view() const;
    PixelView pixels(PixelFormat format) const;

private:
    int64_t size() const;
    std::pair<std::byte*, std::byte*> bytes_spanned() const;
    int side(int axis) const;

    nanobind::ndarray<nanobind::ro> tensor_;
    Queue queue_;
    NumberType type_;
    std::byte* first_;
    Sizes shape_;
    Sizes strides_;  ///< In bytes.
};

}  // namespace bromide::python
