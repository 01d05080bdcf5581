#include "array.h"

#include <bromide/cuda.h>

#include <algorithm>
#include <climits>
#include <numeric>

#include "module.h"

namespace bromide::python {

namespace {

using Kind = NumberType::Kind;
using Code = nb::dlpack::dtype_code;

void require(bool holds, const char* otherwise) {
    if (!holds) {
        throw nb::value_error(otherwise);
    }
}

NumberType type_of(const nb::dlpack::dtype& dtype) {
    const auto code = static_cast<Code>(dtype.code);
    const bool is_real = code == Code::Int || code == Code::UInt || code == Code::Float || code == Code::Bool;
    if (!is_real || dtype.lanes != 1 || dtype.bits < 8 || dtype.bits > 64) {
        throw nb::type_error("arrays must hold booleans, integers, float16, float32 or float64");
    }
    return {code == Code::Float ? Kind::floating
            : code == Code::Int ? Kind::signed_integer
                                : Kind::unsigned_integer,
            dtype.bits / 8};
}

int64_t product(const Array::Sizes& sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), int64_t{1}, std::multiplies());
}

Queue cuda_queue(int index, std::uintptr_t stream) {
    const Device gpu = Device::open("cuda:" + std::to_string(index));
    if (stream == 0) {
        return {gpu};
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Python's libraries give a stream as an integer.
    const AdoptedDevice adopted = adopt_cuda_stream(gpu, reinterpret_cast<CUstream_st*>(stream));
    return {*adopted, adopted};
}

}  // namespace

Array::Array(const nb::ndarray<nb::ro>& tensor, Queue queue)
    : tensor_(tensor),
      queue_(std::move(queue)),
      type_(type_of(tensor.dtype())),
      first_(static_cast<std::byte*>(const_cast<void*>(tensor.data()))) {
    const int memory = tensor.device_type();
    const bool on_host = memory == nb::device::cpu::value || memory == nb::device::cuda_host::value;
    require(on_host == (queue_.device.backend() == Backend::host), "the arrays are on different devices");
    for (std::size_t axis = 0; axis < tensor.ndim(); ++axis) {
        shape_.push_back(static_cast<int64_t>(tensor.shape(axis)));
        strides_.push_back(tensor.stride(axis) * type_.bytes);
    }
}

std::string Array::type_code() const {
    const bool is_bool = static_cast<Code>(tensor_.dtype().code) == Code::Bool;
    return (is_bool ? 'b' : "uif"[static_cast<int>(type_.kind)]) + std::to_string(type_.bytes);
}

SampleType Array::sample_type() const {
    const char* const kinds[] = {"uint", "int", "float"};
    const std::string name = kinds[static_cast<int>(type_.kind)] + std::to_string(8 * type_.bytes);
    for (std::size_t i = 0; i < std::size(detail::sample_table); ++i) {
        if (name == detail::sample_table[i].name) {
            return static_cast<SampleType>(i);
        }
    }
    throw nb::type_error(("this function does not take " + name).c_str());
}

int64_t Array::size() const {
    return product(shape_);
}

std::vector<int> Array::memory_order() const {
    // The strides of axes of length 1 mean nothing, so those axes keep their places.
    std::vector<int> order(shape_.size()), long_axes;
    std::iota(order.begin(), order.end(), 0);
    std::copy_if(order.begin(), order.end(), std::back_inserter(long_axes),
                 [&](int axis) { return shape_[axis] > 1; });
    std::vector<int> sorted = long_axes;
    std::stable_sort(sorted.begin(), sorted.end(),
                     [&](int a, int b) { return std::abs(strides_[a]) > std::abs(strides_[b]); });
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        order[long_axes[i]] = sorted[i];
    }
    return order;
}

bool Array::is_contiguous() const {
    int64_t expected = type_.bytes;
    for (std::size_t axis = shape_.size(); axis-- > 0; expected *= shape_[axis]) {
        if (shape_[axis] > 1 && strides_[axis] != expected) {
            return size() == 0;
        }
    }
    return true;
}

bool Array::has_own_elements() const {
    const std::vector<int> order = memory_order();
    int64_t reached = type_.bytes;
    return std::all_of(order.rbegin(), order.rend(), [&](int axis) {
        const int64_t step = std::abs(strides_[axis]);
        return shape_[axis] <= 1 || step >= std::exchange(reached, reached + step * (shape_[axis] - 1));
    });
}

std::pair<std::byte*, std::byte*> Array::bytes_spanned() const {
    if (size() == 0) {
        return {first_, first_};
    }
    std::byte *low = first_, *end = first_ + type_.bytes;
    for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
        (strides_[axis] < 0 ? low : end) += strides_[axis] * (shape_[axis] - 1);
    }
    return {low, end};
}

bool Array::overlaps(const Array& other) const {
    const auto own = bytes_spanned(), others = other.bytes_spanned();
    return std::less()(own.first, others.second) && std::less()(others.first, own.second);
}

bool Array::has_layout_of(const Array& other) const {
    return first_ == other.first_ && type_.bytes == other.type_.bytes && shape_ == other.shape_ &&
           strides_ == other.strides_;
}

Array Array::permuted(const std::vector<int>& axes) const {
    const std::vector<int> all = memory_order();
    require(std::is_permutation(axes.begin(), axes.end(), all.begin(), all.end()), "wrong axes");
    Array turned = *this;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        turned.shape_[i] = shape_[axes[i]];
        turned.strides_[i] = strides_[axes[i]];
    }
    return turned;
}

Array Array::part(int axis, int64_t start, int64_t stop) const {
    stop = std::min(stop, shape_.at(axis));
    require(0 <= start && start <= stop, "the part is outside the array");
    Array some = *this;
    some.first_ += start * strides_[axis];
    some.shape_[axis] = stop - start;
    return some;
}

Array Array::with_new_axis(int axis) const {
    require(axis >= 0 && axis <= static_cast<int>(shape_.size()), "wrong axis");
    Array more = *this;
    more.shape_.insert(more.shape_.begin() + axis, 1);
    more.strides_.insert(more.strides_.begin() + axis, type_.bytes);
    return more;
}

Array Array::at(int64_t index) const {
    require(index < shape_.at(0), "the index is outside the array");
    Array one = part(0, index, index + 1);
    one.shape_.erase(one.shape_.begin());
    one.strides_.erase(one.strides_.begin());
    return one;
}

Array Array::reshaped(const Sizes& shape) const {
    require(is_contiguous() && product(shape) == size(), "the array cannot take that shape");
    Array other = *this;
    other.shape_ = other.strides_ = shape;
    std::exclusive_scan(shape.rbegin(), shape.rend(), other.strides_.rbegin(), int64_t{type_.bytes},
                        std::multiplies());
    return other;
}

int Array::side(int axis) const {
    require(shape_.size() == 3, "a picture has rows, pixels and channels");
    require(shape_[axis] <= INT_MAX, "a side of the array has 2^31 elements or more");
    return static_cast<int>(shape_[axis]);
}

bool Array::is_interleaved() const {
    const int64_t row_bytes = int64_t{side(1)} * side(2) * type_.bytes;
    return size() == 0 || (at(0).is_contiguous() && (side(0) == 1 || strides_[0] >= row_bytes));
}

detail::RawView Array::view() const {
    require(is_interleaved(), "the array's rows are not contiguous");
    const bool has_stride = side(0) > 1 && size() > 0;
    const int64_t stride = has_stride ? strides_[0] / type_.bytes : int64_t{side(1)} * side(2);
    const auto shape = detail::RawView::borrow(first_, side(1), side(0), side(2), stride, type_.bytes);
    return queue_.device.backend() == Backend::host ? shape
                                                    : detail::borrow_cuda(queue_.device, shape, type_.bytes);
}

PixelView Array::pixels(PixelFormat format) const {
    format.type = sample_type();
    require(format.channel_count() == side(2), "the array has another number of channels");
    const int width = side(1), height = side(0);
    const Strides strides{strides_[0], strides_[1], strides_[2]};
    if (queue_.device.backend() == Backend::host) {
        return {first_, width, height, format, strides};
    }
    // A view's width has 32 bits, so its second row marks the block's last byte.
    const auto [low, end] = bytes_spanned();
    const int rows = static_cast<int>(std::min<std::ptrdiff_t>(end - low, 2));
    const View<std::byte> block =
        cuda_view(queue_.device, low, 1, rows, 1, std::max<std::ptrdiff_t>(end - low - 1, 1));
    return {block, first_ - low, width, height, format, strides};
}

void bind_arrays(nb::module_& module) {
    const auto wait = [](const Queue& queue) { queue.device.sync(); };
    nb::class_<Queue>(module, "Queue")
        .def(nb::init<>())
        .def_static("of_cuda", &cuda_queue, Unlocked())
        .def_prop_ro("is_gpu", [](const Queue& queue) { return queue.device.backend() != Backend::host; })
        .def("wait", wait, Unlocked());

    // An array that is cast with no conversion is never a copy, so results may be written to it.
    const auto borrow = [](Array* array, const nb::object& exporter, const Queue& queue) {
        nb::ndarray<nb::ro> tensor;
        if (!nb::try_cast(exporter, tensor, false)) {
            throw nb::type_error("the array cannot be shared through DLPack");
        }
        new (array) Array(tensor, queue);
    };
    nb::class_<Array>(module, "Array")
        .def("__init__", borrow)
        .def_prop_ro("shape", &Array::shape)
        .def_prop_ro("type_code", &Array::type_code)
        .def("memory_order", &Array::memory_order)
        .def("is_contiguous", &Array::is_contiguous)
        .def("is_interleaved", &Array::is_interleaved)
        .def("has_own_elements", &Array::has_own_elements)
        .def("has_layout_of", &Array::has_layout_of)
        .def("overlaps", &Array::overlaps)
        .def("permuted", &Array::permuted)
        .def("part", &Array::part)
        .def("with_new_axis", &Array::with_new_axis)
        .def("at", &Array::at)
        .def("reshaped", &Array::reshaped);
}

}  // namespace bromide::python
