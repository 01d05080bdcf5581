"""Arrays as pictures to grade, with their masks."""

from collections.abc import Callable, Sequence

import numpy as np

from . import _native
from ._arrays import Input, make_result
from ._axes import Axes
from ._libraries import Tensor, is_lazy
from ._messages import choice, warn
from ._options import Options

PICTURE_TYPES = ("uint8", "uint16", "int16", "float16", "float32", "float64")


class Pictures:
    """One picture, or the frames of a batch."""

    def __init__(self, array: Tensor, options: Options) -> None:
        source = Input(array)
        source.require_type(PICTURE_TYPES)
        self._dtype, self._options = source.dtype, options
        self.axes = Axes(source.shape, options.channel_axis)
        if self.axes.channel is not None and options.channels != "bands":
            count, rows = source.shape[self.axes.channel], source.shape[self.axes.row]
            if count > 4 and rows in (1, 3, 4) and source.shape[self.axes.column] > 4:
                warn(
                    [
                        f"the shape {source.shape} means {count} bands; if channels come first, give channel_axis"
                    ]
                )
        if source.dtype == np.float64:
            source = source.converted(np.dtype(np.float32))
        self.source = source if source.array.has_own_elements() else source.stored_in(self.axes.channels_last)
        self.frames = self._frames_of(self.source.array)

    def _frames_of(self, array: _native.Array) -> list[_native.Picture]:
        count = 1 if self.axes.channel is None else array.shape[self.axes.channel]
        channels = choice("channels", self._options.channels, _native.Channels)
        are_bands = channels == _native.Channels.bands or count > 4
        alpha = choice("alpha", self._options.alpha or ("none" if are_bands else "straight"), _native.Alpha)
        if count in (1, 3) and not are_bands:
            alpha = _native.Alpha.none
        encoding = choice("encoding", self._options.encoding, _native.Encoding)
        return [_native.Picture(frame, channels, alpha, encoding) for frame in self.axes.frames(array)]

    def result(
        self,
        write: Callable[[Sequence[_native.Picture]], object],
        out: Tensor = None,
        shape: Sequence[int] | None = None,
    ) -> Tensor:
        """Has `write` fill the frames of an array like this one."""
        return make_result(
            lambda target: write(self._frames_of(target)),
            [self.source],
            shape or self.source.shape,
            self._dtype,
            out,
            order=self.source.array.memory_order(),
            written_type=self.source.dtype,
            works_in_place=True,
        )

    def graders(self) -> list[_native.Grader]:
        """One for each frame, with that frame's mask."""
        masks = masks_of(self._options.mask, len(self.frames))
        graders = [_native.Grader(self._options.native(mask), self.source.library.queue) for mask in masks]
        warn(dict.fromkeys(message for grader in graders for message in grader.warnings()))
        return graders * len(self.frames) if len(masks) == 1 else graders


def masks_of(array: Tensor, frames: int) -> list[_native.Mask | None]:
    """One mask for all the frames, or one for each."""
    if array is None:
        return [None]
    given = Input(array.compute() if is_lazy(array) else array)
    if given.dtype not in PICTURE_TYPES:
        # Booleans and wide integers count as bytes.
        levels = given.converted(np.dtype(np.float32)).tensor.clip(0, 255)
        given = Input(given.library.converted(levels, np.dtype(np.uint8)))
    if len(given.shape) != 2 and (len(given.shape) != 3 or given.shape[0] not in (1, frames)):
        raise ValueError(
            f"a mask has the shape {given.shape}; it needs rows and columns, and may have one for each frame"
        )
    return [_native.Mask(frame) for frame in Pictures(given.tensor, Options(channel_axis=None)).frames]
