"""What the functions that take Dask arrays share."""

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from ._libraries import Tensor

Counts = TypeVar("Counts")

# How many chunks' counts one task merges.
_MERGED_AT_ONCE = 4


def starts_of(lengths: Sequence[int]) -> list[int]:
    return [0, *itertools.accumulate(lengths[:-1])]


def shared(value: object) -> Any:
    """The value as one node of Dask's graph, so that it is not copied into every task."""
    import dask

    return dask.delayed(value, traverse=False)


def in_chunks(array: Tensor, chunks: Sequence[Sequence[int]]) -> Tensor:
    import dask.array

    return array.rechunk(chunks) if isinstance(array, dask.array.Array) else dask.array.from_array(array, chunks)


def measure_chunks(
    count: Callable[..., Counts],
    merge: Callable[[Counts, Counts], Counts],
    array: Tensor,
    mask: Tensor,
    context: object,
) -> Counts:
    """Merges `count(context, index, chunk, mask's chunk)` of all the chunks, and waits for the result.

    The mask has one chunk along each axis where it has length 1. If this were part of the result's lazy graph, Dask
    would keep every chunk in memory between measuring and changing it.
    """
    import dask

    chunks, context = array.to_delayed(), shared(context)
    masks = np.full(chunks.shape, None if mask is None else mask.to_delayed(), object)
    parts = [dask.delayed(count)(context, index, chunks[index], masks[index]) for index in np.ndindex(chunks.shape)]
    while len(parts) > 1:
        groups = (parts[start : start + _MERGED_AT_ONCE] for start in range(0, len(parts), _MERGED_AT_ONCE))
        parts = [dask.delayed(functools.reduce)(merge, group) for group in groups]
    total: Counts = parts[0].compute()
    return total
