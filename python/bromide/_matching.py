"""scikit-image's match_histograms."""

from typing import Any

import numpy as np

from . import _chunked_values, _native
from ._arrays import Input, checked_axis
from ._libraries import NUMPY, DType, Tensor, is_lazy
from ._values import Replacement, Samples


def _checked_channel_axis(channel_axis: Any, shape: tuple[int, ...], reference_shape: tuple[int, ...]) -> int | None:
    if isinstance(channel_axis, (tuple, list)):
        if len(channel_axis) != 1:
            raise ValueError("channel_axis must name a single axis")
        channel_axis = channel_axis[0]
    if len(shape) != len(reference_shape):
        raise ValueError(f"the image has {len(shape)} dimensions, and the reference has {len(reference_shape)}")
    if channel_axis is None:
        return None
    axis = checked_axis(channel_axis, len(shape))
    if shape[axis] != reference_shape[axis]:
        raise ValueError(f"the image has {shape[axis]} channels, and the reference has {reference_shape[axis]}")
    return axis


def _result_type(dtype: DType, has_channels: bool) -> DType:
    if dtype.kind == "f":
        return np.dtype(np.float32 if dtype.itemsize <= 4 else np.float64)
    return dtype.newbyteorder("=") if has_channels else np.dtype(np.float64)


def match_histograms(
    image: Tensor,
    reference: Tensor,
    *,
    channel_axis: int | None = None,
    mask: Tensor = None,
    reference_mask: Tensor = None,
    out: Tensor = None,
) -> Tensor:
    """Gives each channel of `image` the distribution of the same channel of `reference`.

    It has the arguments, results and types of `skimage.exposure.match_histograms`. So the reference is not rescaled to
    the image's type. Integers give float64, unless there is a `channel_axis`: then they keep their type, by truncation.

    The result is exact if no channel has more than 65,536 distinct values. Beyond that, it is scikit-image's result for
    arrays whose lowest bits have been cleared, until about that many values are left.

    `mask` and `reference_mask` have their array's shape, less the channel axis. Only samples where they are not zero
    are measured, but the whole image changes. A Dask array is measured at once, and gives a lazy result.

    >>> image = np.array([[0, 0, 5, 9]], np.uint8)
    >>> bromide.match_histograms(image, np.array([[10, 20, 30, 40]], np.uint8))
    array([[20., 20., 30., 40.]])
    """
    source, wanted = (array if is_lazy(array) else Input(array) for array in (image, reference))
    axis = _checked_channel_axis(channel_axis, source.shape, wanted.shape)
    if source.dtype.kind == "u" and wanted.dtype.kind == "f":
        raise TypeError(f"a {source.dtype} image needs a reference of integers, not of {wanted.dtype}")
    if is_lazy(image) and out is not None:
        raise TypeError("a Dask array gives a lazy result, so it takes no out")

    library = NUMPY if is_lazy(image) else source.library
    dtype = _result_type(source.dtype, axis is not None)
    dtype = dtype if dtype == source.dtype else library.nearest_type(dtype)
    samples, reference_samples = (
        Samples(array, axis) if isinstance(array, Input) else _chunked_values.ChunkedSamples(array, axis)
        for array in (source, wanted)
    )
    replacements = []
    for values, reference_values in zip(samples.count(mask), reference_samples.count(reference_mask)):
        if source.dtype.kind == "u" and reference_values.has_negative_integers():
            raise ValueError(f"a {source.dtype} image needs a reference with no negative values")
        results = np.frombuffer(_native.matched_values(values, reference_values))
        # With channels, scikit-image stores each in the image's own type first, which rounds half floats.
        stored = results if axis is None else results.astype(source.dtype)
        replacements.append(Replacement(values, stored.astype(dtype, copy=False).tobytes()))
    return samples.replaced(replacements, dtype, out)
