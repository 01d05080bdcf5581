"""Filters of pictures. Each takes one picture or a batch, with the channels on any axis."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import DTypeLike

from . import _native
from ._arrays import Input, make_result, without_axis
from ._axes import Axes
from ._libraries import DType, Library, Tensor
from ._messages import real_number, warn, whole_number

_INTEGER_SUMS = ("uint64", "int64", "uint32", "int32")

# The types that each type can be summed in, with the default first.
TABLE_TYPES = {
    "uint8": _INTEGER_SUMS,
    "uint16": _INTEGER_SUMS[:2],
    "uint32": _INTEGER_SUMS,
    "int32": ("int64", "uint64", "int32", "uint32"),
    "float32": ("float64", "float32"),
}


class _Images:
    """An array as the images that the library takes, whose channels are interleaved.

    Where each channel lies in a plane of its own, it is an image of its own, unless a filter `mixes_channels`.
    """

    def __init__(self, source: Input, channel_axis: int | None, mixes_channels: bool = False) -> None:
        self.axes, self.order = Axes(source.shape, channel_axis), source.array.memory_order()
        spatial = [self.axes.row, self.axes.column]
        self.is_planar = self.axes.channel is not None and not mixes_channels and self.order[-2:] == spatial
        if not self.is_planar:
            self.order = self.axes.channels_last
        is_ready = all(image.is_interleaved() for frame in self.of(source.array) for image in frame)
        self.source = source if is_ready else source.stored_in(self.order)

    def of(self, array: _native.Array) -> list[list[_native.Array]]:
        """For each frame of an array with these axes, its planes or its one image."""
        frames = self.axes.frames(array)
        return [
            [frame.part(2, c, c + 1) for c in range(frame.shape[2])] if self.is_planar else [frame] for frame in frames
        ]

    def filtered(
        self,
        apply: Callable[[_native.Array, _native.Array], object],
        dtype: DType,
        out: Tensor,
        size: Sequence[int] | None = None,
        written_type: "DType | None" = None,
        others: Sequence[Input] = (),
    ) -> Tensor:
        """Calls `apply(image, result)` for each image in turn. `size` is the result's rows and columns."""
        shape = list(self.source.shape)
        if size is not None:
            shape[self.axes.row], shape[self.axes.column] = size

        def write(target: _native.Array) -> None:
            for images, results in zip(self.of(self.source.array), self.of(target)):
                for image, result in zip(images, results):
                    apply(image, result)

        return make_result(
            write, [self.source, *others], shape, dtype, out, order=self.order, written_type=written_type
        )

    @property
    def size(self) -> tuple[int, int]:
        return self.source.shape[self.axes.row], self.source.shape[self.axes.column]


def _photo(array: Tensor, library: Library | None = None) -> tuple[Input, DType]:
    """The array in a type that the filters take, and its own type."""
    given = Input(array, library)
    given.require_type(("uint8", "uint16", "float16", "float32", "float64"))
    return given.converted(np.dtype(np.float32)) if given.dtype.kind == "f" else given, given.dtype


def summed_area_table(
    image: Tensor,
    *,
    dtype: "DTypeLike | None" = None,
    squares: bool = False,
    channel_axis: int | None = -1,
    out: Tensor = None,
) -> Tensor:
    """For each channel, `table[y, x]` is `image[:y, :x].sum()`, so the table has one more row and one more column.

    It takes uint8, uint16, uint32, int32 and float32. Sums have 64 bits, unless `dtype` asks for 32, which uint16
    cannot have. Integer sums wrap around. With `squares`, the samples' squares are summed.

    >>> bromide.summed_area_table(np.ones((1, 2), np.uint8), dtype=np.uint32)
    array([[0, 0, 0],
           [0, 1, 2]], dtype=uint32)
    """
    images = _Images(Input(image), channel_axis)
    images.source.require_type(list(TABLE_TYPES))
    allowed = TABLE_TYPES[images.source.dtype.name]
    wanted = images.source.library.nearest_type(np.dtype(allowed[0])) if dtype is None else np.dtype(dtype)
    if wanted not in allowed:
        raise TypeError(f"{images.source.dtype} is summed as one of {', '.join(allowed)}, not as {wanted}")
    size = [length + 1 for length in images.size]
    return images.filtered(lambda source, table: _native.table(source, bool(squares), table), wanted, out, size)


def transpose(image: Tensor, *, channel_axis: int | None = -1, out: Tensor = None) -> Tensor:
    """Swaps the rows and the columns of pictures of any type, in memory and not only in the strides.

    >>> bromide.transpose(np.array([[1, 2, 3]]))
    array([[1],
           [2],
           [3]])
    """
    images = _Images(Input(image), channel_axis)
    return images.filtered(_native.transpose, images.source.dtype, out, images.size[::-1])


def box_blur(
    image: Tensor, radius: int, *, alpha: bool = False, channel_axis: int | None = -1, out: Tensor = None
) -> Tensor:
    """The mean of the square of `2 * radius + 1` pixels a side around each pixel, cut off at the picture's edges.

    With `alpha`, the last channel weights the others, so that transparent pixels lend no colour.

    >>> bromide.box_blur(np.array([[0, 90, 0]], np.uint8), 1)
    array([[45, 30, 45]], dtype=uint8)
    """
    source, dtype = _photo(image)
    radius = whole_number("radius", radius)

    def blur(picture: _native.Array, result: _native.Array) -> None:
        _native.box_blur(picture, radius, bool(alpha), result)

    return _Images(source, channel_axis, alpha).filtered(blur, dtype, out, written_type=source.dtype)


def guided_filter(
    image: Tensor, guide: Tensor, radius: int, epsilon: float, *, channel_axis: int | None = -1, out: Tensor = None
) -> Tensor:
    """Smooths the image but keeps the edges of `guide`, by the filter of He, Sun and Tang.

    The guide has the image's size, and one channel or as many as the image. A batch may have a guide for each frame.
    Windows in which the guide's variance is well under `epsilon` are smoothed flat; that variance counts white as 1.

    >>> edge = np.array([[0, 0, 200, 200]], np.uint8)
    >>> bromide.guided_filter(edge, edge, 1, 1e-5)
    array([[  0,   0, 200, 200]], dtype=uint8)
    """
    source, dtype = _photo(image)
    radius, epsilon = whole_number("radius", radius), real_number("epsilon", epsilon)
    images, guiding = _Images(source, channel_axis), _photo(guide, source.library)[0]
    is_grey = guiding.shape == without_axis(source.shape, images.axes.channel)
    guides = _Images(guiding, None if is_grey else images.axes.channel_axis_of_others())
    if guides.is_planar != images.is_planar and guides.axes.channel is not None:
        images, guides = (_Images(each.source, each.axes.channel, mixes_channels=True) for each in (images, guides))

    # A single frame of the guide serves all the image's frames, and a single plane all its planes.
    own, given = images.of(images.source.array), guides.of(guides.source.array)
    if own and (len(given) not in (1, len(own)) or len(given[0]) not in (1, len(own[0]))):
        raise ValueError(f"a guide of the shape {guiding.shape} does not suit an image of {source.shape}")
    in_turn = (given[i % len(given)][c % len(given[0])] for i, frame in enumerate(own) for c in range(len(frame)))

    def filter_image(picture: _native.Array, result: _native.Array) -> None:
        _native.guided_filter(picture, next(in_turn), radius, epsilon, result)

    return images.filtered(filter_image, dtype, out, written_type=source.dtype, others=[guides.source])


def smooth(
    image: Tensor,
    sigma: float,
    *,
    window: float = 3,
    power: float = 3,
    tolerance: float = 1e-4,
    max_iterations: int = 1000,
    alpha: bool = False,
    channel_axis: int | None = -1,
    out: Tensor = None,
) -> Tensor:
    """Smooths over about `sigma` pixels along the picture's edges and lines, but hardly across them.

    Their direction is averaged over `window` pixels. A higher `power` keeps weaker edges, and 0 keeps none. It warns if
    the solver has not reached `tolerance` after `max_iterations`. With `alpha`, the last channel is left as it is.

    >>> noise = np.random.default_rng(0).normal(0.5, 0.1, (32, 32))
    >>> bool(bromide.smooth(noise, 4).std() < noise.std() / 2)
    True
    """
    source, dtype = _photo(image)
    sigma, window, power = real_number("sigma", sigma), real_number("window", window), real_number("power", power)
    tolerance, max_iterations = real_number("tolerance", tolerance), whole_number("max_iterations", max_iterations)

    def solve(picture: _native.Array, result: _native.Array) -> None:
        if not _native.smooth(picture, sigma, window, power, tolerance, max_iterations, bool(alpha), result):
            warn([f"smooth: it stopped at {max_iterations} iterations, before it reached the tolerance"])

    return _Images(source, channel_axis, mixes_channels=True).filtered(solve, dtype, out, written_type=source.dtype)
