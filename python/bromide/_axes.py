"""Which axes of an array are its frames, rows, pixels and channels."""

from collections.abc import Sequence

from . import _native
from ._arrays import checked_axis


class Axes:
    """Two axes are a grey picture. A third is its channels, unless `channel_axis` is None. One more is its frames."""

    def __init__(self, shape: Sequence[int], channel_axis: int | None) -> None:
        count = len(shape)
        self.channel = None if channel_axis is None or count <= 2 else checked_axis(channel_axis, count)
        others = [axis for axis in range(count) if axis != self.channel]
        if len(others) not in (2, 3):
            raise ValueError(
                f"the shape {tuple(shape)} is not that of a picture or a batch, with channel_axis={channel_axis}"
            )
        self.is_batch = len(others) == 3
        self.row, self.column = others[-2:]
        self.channels_last = others if self.channel is None else [*others, self.channel]

    def frames(self, array: _native.Array) -> list[_native.Array]:
        """Each with the axes of rows, pixels and channels."""
        array = array.permuted(self.channels_last)
        if self.channel is None:
            array = array.with_new_axis(len(self.channels_last))
        return [array.at(index) for index in range(array.shape[0])] if self.is_batch else [array]

    def channel_axis_of_others(self) -> int | None:
        """For an array that goes with this one. It counts from the end, so that one picture suits a batch."""
        return None if self.channel is None else self.channel - len(self.channels_last)
