"""The steps of an exact match on a Dask array."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from . import _native
from ._arrays import Input
from ._chunks import in_chunks, measure_chunks, shared, starts_of
from ._libraries import DType, Tensor
from ._values import Replacement, Samples, check_mask

ByChannel = dict[int, _native.ValueCounts]


@dataclass(frozen=True)
class _Channels:
    axis: int | None
    starts: Sequence[int]

    def first_in(self, index: Sequence[int]) -> int:
        return 0 if self.axis is None else self.starts[index[self.axis]]


def _count(channels: _Channels, index: Sequence[int], chunk: Tensor, mask: Tensor) -> ByChannel:
    if mask is not None and channels.axis is not None:
        mask = mask.squeeze(channels.axis)
    return dict(enumerate(Samples(Input(chunk), channels.axis).count(mask), channels.first_in(index)))


def _merge(first: ByChannel, second: ByChannel) -> ByChannel:
    return first | {c: first[c] + counts if c in first else counts for c, counts in second.items()}


def _replace(chunk: Tensor, plan: tuple[_Channels, Sequence[Replacement], DType], block_id: Sequence[int]) -> Tensor:
    channels, replacements, dtype = plan
    return Samples(Input(chunk), channels.axis).replaced(replacements[channels.first_in(block_id) :], dtype)


class ChunkedSamples:
    """What `Samples` is for an array in memory."""

    def __init__(self, image: Tensor, axis: int | None) -> None:
        self._image = image
        self._channels = _Channels(axis, () if axis is None else starts_of(image.chunks[axis]))

    def count(self, mask: Tensor = None) -> list[_native.ValueCounts]:
        if mask is not None:
            axis = self._channels.axis
            check_mask(np.shape(mask), self._image.shape, axis)
            mask = in_chunks(mask, [lengths for index, lengths in enumerate(self._image.chunks) if index != axis])
            mask = mask if axis is None else np.expand_dims(mask, axis)
        counts = measure_chunks(_count, _merge, self._image, mask, self._channels)
        return [counts[c] for c in range(len(counts))]

    def replaced(self, replacements: Sequence[Replacement], dtype: DType, out: None = None) -> Tensor:
        plan = shared((self._channels, replacements, dtype))
        return self._image.map_blocks(_replace, plan, dtype=dtype, meta=self._image._meta.astype(dtype))
