"""The steps of an exact match on one array in memory: count each channel's values, and replace them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from . import _native
from ._arrays import Input, make_result, without_axis
from ._libraries import DType, Tensor

# What the library takes in one call.
_MOST_CHANNELS = 4
_MOST_PIXELS = 2**28

# A channel whose samples lie in shorter runs than this is faster to copy first.
_LEAST_RUN = 64


@dataclass(frozen=True)
class Replacement:
    """For one channel: its values, and the bytes of each one's result."""

    values: _native.ValueCounts
    results: bytes


def check_mask(mask_shape: Sequence[int], shape: Sequence[int], axis: int | None) -> None:
    if tuple(mask_shape) != without_axis(shape, axis):
        raise ValueError(f"a mask has the shape {tuple(mask_shape)}, and its array needs {without_axis(shape, axis)}")


class Samples:
    """An array of any shape, cut into pieces that the library takes as images."""

    def __init__(self, image: Input, axis: int | None) -> None:
        self._axis, self._order = axis, image.array.memory_order()
        self.channels = 1 if axis is None else image.shape[axis]
        self._run = math.prod(image.shape)
        if axis is not None:
            self._run = math.prod(image.shape[later] for later in self._order[self._order.index(axis) + 1 :])
            if self._run < _LEAST_RUN and not self._is_interleaved():
                self._order.sort(key=lambda other: other != axis)
                self._run = math.prod(without_axis(image.shape, axis))
        self._image = image.stored_in(self._order)

    def _is_interleaved(self) -> bool:
        return self._run == 1 and self.channels <= _MOST_CHANNELS

    def _pieces(self, array: _native.Array) -> Iterator[tuple[int, _native.Array]]:
        """Images, each with its first channel's number. The array has the image's layout, or is its mask."""
        size, pixels = math.prod(array.shape), math.prod(self._image.shape) // max(self.channels, 1)
        if size == 0:
            return
        flat, channels = array.permuted(self._order), size // pixels
        if self._is_interleaved():
            images = [flat.reshaped([1, pixels, channels])]
        else:
            runs = flat.reshaped([pixels // self._run, channels, self._run]).permuted([0, 2, 1])
            images = [runs.part(2, c % channels, c % channels + 1) for c in range(self.channels)]
        for first, image in enumerate(images):
            for start in range(0, image.shape[1], _MOST_PIXELS):
                yield first, image.part(1, start, start + _MOST_PIXELS)

    def _chosen(self, mask: Tensor) -> _native.Array:
        library = self._image.library
        levels = library.converted(library.converted(library.take(mask), np.dtype(bool)), np.dtype(np.uint8))
        check_mask(levels.shape, self._image.shape, self._axis)
        shape = [1 if axis == self._axis else length for axis, length in enumerate(self._image.shape)]
        return Input(levels.reshape(shape), library).stored_in(self._order).array

    def count(self, mask: Tensor = None) -> list[_native.ValueCounts]:
        masks = None if mask is None else self._pieces(self._chosen(mask))
        counts: dict[int, _native.ValueCounts] = {}
        for first, piece in self._pieces(self._image.array):
            for c, found in enumerate(_native.count_values(piece, next(masks)[1] if masks else None), first):
                counts[c] = counts[c] + found if c in counts else found
        return [counts.get(c) or _native.ValueCounts() for c in range(self.channels)]

    def replaced(self, replacements: Sequence[Replacement], dtype: DType, out: Tensor = None) -> Tensor:
        def write(target: _native.Array) -> None:
            for (first, piece), (_, result) in zip(self._pieces(self._image.array), self._pieces(target)):
                own = replacements[first : first + piece.shape[2]]
                _native.replace_values(piece, [each.values for each in own], [each.results for each in own], result)

        return make_result(write, [self._image], self._image.shape, dtype, out, order=self._order, works_in_place=True)
