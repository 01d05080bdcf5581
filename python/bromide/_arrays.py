"""A caller's arrays on their way in, and results on their way out."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import _native
from ._libraries import DType, Library, Tensor, library_of


def checked_axis(axis: Any, dimensions: int) -> int:
    """The axis counted from 0. A wrong one gets NumPy's own error."""
    if not isinstance(axis, int) or not -dimensions <= axis < dimensions:
        np.moveaxis(np.zeros((1,) * dimensions), axis, 0)
    return int(axis) % dimensions


def without_axis(shape: Sequence[int], axis: int | None) -> tuple[int, ...]:
    return tuple(length for index, length in enumerate(shape) if index != axis)


def inverse(axes: Sequence[int]) -> list[int]:
    return sorted(range(len(axes)), key=axes.__getitem__)


class Input:
    """An array, both in its own library and as the extension module sees it."""

    def __init__(self, array: object, library: Library | None = None) -> None:
        self.library = library or library_of(array)
        self.tensor = self.library.take(array)
        self.array = self.library.borrow(self.tensor)
        self.shape = tuple(self.array.shape)
        self.dtype: DType = np.dtype(self.array.type_code)

    def converted(self, dtype: DType) -> "Input":
        return self if dtype == self.dtype else Input(self.library.converted(self.tensor, dtype), self.library)

    def stored_in(self, order: Sequence[int]) -> "Input":
        """The same values with no gaps, and with the axes in that order in memory. It copies only if it must."""
        if self.array.permuted(order).is_contiguous():
            return self
        copy = Input(self.library.contiguous(self.library.permuted(self.tensor, order)), self.library)
        copy.array, copy.shape = copy.array.permuted(inverse(order)), self.shape
        copy.tensor = self.library.permuted(copy.tensor, inverse(order))
        return copy

    def require_type(self, names: Sequence[str]) -> None:
        if self.dtype not in names:
            raise TypeError(f"the array is {self.dtype}, and must be one of {', '.join(names)}")


def _checked_out(library: Library, out: Tensor, shape: Sequence[int], dtype: DType) -> Input:
    if not library.can_write(out):
        raise TypeError("out must be a writable array of the image's library and device")
    given = Input(out, library)
    if given.shape != tuple(shape):
        raise ValueError(f"out has the shape {given.shape}, and the result has {tuple(shape)}")
    if given.dtype != dtype:
        raise TypeError(f"out is {given.dtype}, and the result is {dtype}")
    return given


def make_result(
    write: Callable[[_native.Array], object],
    inputs: Sequence[Input],
    shape: Sequence[int],
    dtype: DType,
    out: Tensor = None,
    *,
    order: Sequence[int] | None = None,
    written_type: "DType | None" = None,
    works_in_place: bool = False,
) -> Tensor:
    """Has `write` fill an array that has no gaps, and whose axes lie in `order` in memory.

    That array is `out` itself where it can be. A result that is written in another type is converted afterwards.
    """
    library, plain_order = inputs[0].library, list(range(len(shape)))
    order = plain_order if order is None else list(order)
    written_type = dtype if written_type is None else written_type
    try:
        if out is not None:
            given = _checked_out(library, out, shape, dtype)
            target = given.array
            is_own_memory = not isinstance(out, np.ndarray) or np.may_share_memory(out, given.tensor)
            spoils_input = any(
                target.overlaps(each.array) and not (works_in_place and target.has_layout_of(each.array))
                for each in inputs
            )
            if is_own_memory and written_type == dtype and target.permuted(order).is_contiguous() and not spoils_input:
                write(target)
                return out
        result = library.empty([shape[axis] for axis in order], written_type)
        target = library.borrow(result)
        write(target if order == plain_order else target.permuted(inverse(order)))
    finally:
        library.finish()
    if order != plain_order:
        result = library.permuted(result, inverse(order))
    if written_type != dtype:
        result = library.converted(result, dtype)
    if out is None:
        return result
    out[...] = result
    return out
