"""Running sums of arrays of any number of dimensions."""

import math

import numpy as np
from numpy.typing import DTypeLike

from . import _native
from ._arrays import Input, checked_axis, make_result
from ._filters import TABLE_TYPES, summed_area_table
from ._libraries import Tensor, is_lazy

_SCAN_TYPES = ("uint32", "int32", "uint64", "int64", "float32", "float64")


def scan(array: Tensor, axis: int = -1, *, exclusive: bool = False, out: Tensor = None) -> Tensor:
    """Running sums along one axis, for integers and floats of 32 or 64 bits. The result has the array's type.

    Integers wrap around. An `exclusive` sum leaves out its own element.

    >>> bromide.scan(np.array([1, 2, 3]), exclusive=True)
    array([0, 1, 3])
    """
    source = Input(array)
    source.require_type(_SCAN_TYPES)
    if not source.shape:
        raise ValueError("the array has no axis to sum along")
    axis = checked_axis(axis, len(source.shape))
    source = source.stored_in(range(len(source.shape)))
    lines = [math.prod(source.shape[:axis]), source.shape[axis], math.prod(source.shape[axis + 1 :])]

    def write(target: _native.Array) -> None:
        before, after = source.array.reshaped(lines), target.reshaped(lines)
        if 1 <= lines[2] <= 4:
            _native.scan(before, True, bool(exclusive), after)
            return
        for index in range(lines[0]):
            _native.scan(before.at(index).with_new_axis(2), False, bool(exclusive), after.at(index).with_new_axis(2))

    return make_result(write, [source], source.shape, source.dtype, out)


def _summed_by_own_library(image: Tensor, dtype: "DTypeLike | None") -> Tensor:
    if dtype is None and image.real.dtype.kind == "f":
        dtype = np.promote_types(image.dtype, np.float64)
    for axis in range(image.ndim):
        image = image.cumsum(axis=axis, dtype=dtype)
    return image


def integral_image(image: Tensor, *, dtype: "DTypeLike | None" = None) -> Tensor:
    """The sum of all the elements up to and including each one, along every axis.

    It has the arguments, results and types of `skimage.transform.integral_image`: unless `dtype` says otherwise,
    integers are summed in 64 bits, and floats as float64. Floats are added in another order, so their last digits
    differ.

    >>> bromide.integral_image(np.ones((2, 3), np.int8))
    array([[1, 2, 3],
           [2, 4, 6]])
    """
    # Bromide has no sums of masked arrays, complex numbers, objects or long doubles.
    is_rare = isinstance(image, np.ndarray) and (
        hasattr(image, "mask") or image.dtype.kind not in "buif" or image.itemsize > 8
    )
    if is_rare or is_lazy(image):
        return _summed_by_own_library(image, dtype)
    source = Input(image)
    widest = np.dtype(("i" if source.dtype.kind == "b" else source.dtype.kind) + "8")
    wanted = source.library.nearest_type(widest) if dtype is None else np.dtype(dtype)
    if not source.shape or (wanted.kind not in "ui" and wanted not in _SCAN_TYPES):
        return _summed_by_own_library(source.tensor, dtype) if source.shape else source.tensor

    if len(source.shape) == 2 and wanted in TABLE_TYPES.get(source.dtype.name, ()):
        return summed_area_table(source.tensor, dtype=wanted)[1:, 1:]
    # Narrow sums wrap to the low bits of wider ones.
    sums = source.converted(wanted).converted(wanted if wanted in _SCAN_TYPES else np.dtype(np.int32)).tensor
    for axis in range(len(source.shape)):
        sums = scan(sums, axis)
    return source.library.converted(sums, wanted)
