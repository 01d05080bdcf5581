"""The steps of grading a picture that is a Dask array."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from . import _native
from ._arrays import Input
from ._axes import Axes
from ._chunks import in_chunks, measure_chunks, shared
from ._libraries import NUMPY, Tensor
from ._messages import choice, warn
from ._options import Options
from ._pictures import Pictures, masks_of


@dataclass(frozen=True)
class _Grid:
    """Where the chunks lie in the picture."""

    axes: Axes
    heights: Sequence[int]
    widths: Sequence[int]

    def box(self, row: int, column: int) -> tuple[int, int, int, int]:
        return sum(self.widths[:column]), sum(self.heights[:row]), self.widths[column], self.heights[row]

    def box_at(self, index: Sequence[int]) -> tuple[int, int, int, int]:
        return self.box(index[self.axes.row], index[self.axes.column])

    def tile(self, box: tuple[int, int, int, int]) -> _native.Tile:
        return _native.Tile(*box, sum(self.widths), sum(self.heights))


def _levels(mask: Tensor, pictures: Pictures) -> _native.Array | None:
    if mask is None:
        return None
    levels = Input(mask, pictures.source.library).stored_in(pictures.axes.channels_last)
    return pictures.axes.frames(levels.array)[0]


@dataclass
class _Survey:
    """A measurement under way. A worker repeats the finished passes from their counts, and then adds its chunk."""

    grid: _Grid
    options: Options
    nodata: float | None
    as_grey: bool
    passes: list[_native.PassCounts] = field(default_factory=list)

    def resumed(self) -> tuple[_native.ColourAccumulator, bool]:
        """An accumulator, and whether it wants another pass."""
        method = choice("method", self.options.method, _native.Method)
        accumulator = _native.ColourAccumulator(
            sum(self.grid.widths), sum(self.grid.heights), method, self.nodata, self.as_grey
        )
        wants_pass = True
        for counts in self.passes:
            accumulator.add_counts(counts)
            wants_pass = accumulator.next_pass()
        return accumulator, wants_pass


def _count(survey: _Survey, index: Sequence[int], chunk: Tensor, mask: Tensor) -> _native.PassCounts:
    accumulator, pictures = survey.resumed()[0], Pictures(chunk, survey.options)
    x, y, _, _ = survey.grid.box_at(index)
    accumulator.add_tile(pictures.frames[0], x, y, _levels(mask, pictures))
    return accumulator.pass_counts()


def _apply(chunk: Tensor, shares: Tensor, plan: tuple[_Grid, Options, bytes], block_id: Sequence[int]) -> Tensor:
    grid, options, look = plan
    pictures, box, shape = Pictures(chunk, options), grid.box_at(block_id), list(chunk.shape)
    shape[grid.axes.column], shape[grid.axes.row] = box[2:]
    grader, grade, levels = pictures.graders()[0], _native.Grade.from_bytes(look), _levels(shares, pictures)
    return pictures.result(
        lambda results: _native.apply_to_tile(grader, grid.tile(box), pictures.frames[0], grade, levels, results[0]),
        shape=shape,
    )


class ChunkedPicture:
    def __init__(self, array: Tensor, options: Options) -> None:
        axes = Axes(array.shape, options.channel_axis)
        if axes.is_batch:
            raise ValueError("a Dask array must be one picture here; match_histograms takes any number of dimensions")
        if np.isnan(array.size):
            raise ValueError("the sizes of the Dask array's chunks are unknown; call its compute_chunk_sizes()")
        self._array = array if axes.channel is None else array.rechunk({axes.channel: -1})
        self._grid = _Grid(axes, self._array.chunks[axes.row], self._array.chunks[axes.column])
        self._options = options
        pixel = [length if axis == axes.channel else 1 for axis, length in enumerate(array.shape)]
        self.sample = Pictures(np.zeros(pixel, array.dtype), options)  # One pixel of the same format.

        mask = masks_of(options.mask, 1)[0]
        self.grader = _native.Grader(options.native(mask), NUMPY.queue)
        warn(self.grader.warnings())
        self._mask = mask

    def _chunked_mask(self, mask: _native.Mask | None, feather: int | None = None) -> Tensor:
        """The area that the mask measures, or with a `feather` its shares of the change."""
        if mask is None:
            return None
        grid, size = self._grid, (sum(self._grid.heights), sum(self._grid.widths))
        if mask.shape != size:
            raise ValueError(f"the picture is {size[1]}x{size[0]}, but its mask is {mask.shape[1]}x{mask.shape[0]}")
        levels = np.empty(size, np.uint8)
        target = NUMPY.borrow(levels).with_new_axis(2)
        _native.measured_area(mask, target) if feather is None else _native.shares(mask, feather, target)
        chunked = in_chunks(levels, (grid.heights, grid.widths))
        return chunked if grid.axes.channel is None else np.expand_dims(chunked, grid.axes.channel)

    def _measure(self, nodata: float | None, as_grey: bool) -> _native.Colours:
        survey, area = (
            _Survey(self._grid, self._options.without_masks(), nodata, as_grey),
            self._chunked_mask(self._mask),
        )
        accumulator, wants_pass = survey.resumed()
        while wants_pass:
            survey.passes = [*survey.passes, measure_chunks(_count, operator.add, self._array, area, survey)]
            accumulator, wants_pass = survey.resumed()
        return accumulator.colours()

    def measure(self) -> _native.Colours:
        return self._measure(self._options.nodata_level(), False)

    def add_to(self, reference: _native.Reference, as_grey: bool) -> None:
        reference.add_colours(self._measure(_native.reference_nodata(reference, self.sample.source.array), as_grey))

    def _with_margins(self) -> Tensor:
        """An array in which each chunk has the margin that `keep_detail` needs around it."""
        import dask.array

        grid, array = self._grid, self._array
        grader = _native.Grader(self._options.without_masks().native(), NUMPY.queue)
        rows = [_native.source_box(grader, grid.tile(grid.box(row, 0)))[1::2] for row in range(len(grid.heights))]
        columns = [
            _native.source_box(grader, grid.tile(grid.box(0, column)))[::2] for column in range(len(grid.widths))
        ]
        for axis, spans in ((grid.axes.row, rows), (grid.axes.column, columns)):
            parts = [array[(slice(None),) * axis + (slice(start, start + length),)] for start, length in spans]
            array = dask.array.concatenate([part.rechunk({axis: -1}) for part in parts], axis)
        return array

    def graded(self, grade: _native.Grade, out: Tensor) -> Tensor:
        import dask.array

        if out is not None:
            raise TypeError("a Dask array gives a lazy result, so it takes no out")
        return dask.array.map_blocks(
            _apply,
            self._with_margins() if self._options.keep_detail else self._array,
            self._chunked_mask(self._mask if self._options.confine else None, self._options.feather),
            shared((self._grid, self._options.without_masks(), grade.to_bytes())),
            chunks=self._array.chunks,
            meta=self._array._meta,
        )
