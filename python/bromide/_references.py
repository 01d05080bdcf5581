"""Measuring the pictures whose look is wanted."""

from dataclasses import replace

from . import _native
from ._axes import Axes
from ._chunked_pictures import ChunkedPicture
from ._libraries import Tensor, is_lazy
from ._messages import warn
from ._options import Options
from ._pictures import Pictures, masks_of


def options_for_references(axes: Axes, options: Options) -> Options:
    """A reference has its channels where the image has, counted from the end."""
    channel_axis = options.channel_axis if axes.channel is None else axes.channel_axis_of_others()
    return replace(options.without_masks(), channel_axis=channel_axis)


def is_list_of_pictures(reference: object) -> bool:
    return isinstance(reference, (list, tuple)) and not any(isinstance(each, (list, tuple)) for each in reference)


def measure_references(references: Tensor, image: Pictures, options: Options) -> _native.Reference:
    """Pools one array or a list of them, for grading pictures like `image`."""
    if references is None:
        raise TypeError("a reference is needed, unless the sequence is smooth or deflicker")
    arrays = references if is_list_of_pictures(references) else [references]
    masks = options.reference_mask
    masks = masks if isinstance(masks, (list, tuple)) and arrays is references else [masks] * len(arrays)
    if len(masks) != len(arrays):
        raise ValueError("give one reference_mask for all references, or one for each")

    own, for_grey = options_for_references(image.axes, options), image.frames[0].is_grey
    pooled = _native.Reference(own.native(), for_grey)
    for array, mask in zip(arrays, masks):
        if is_lazy(array):
            ChunkedPicture(array, replace(own, mask=mask)).add_to(pooled, for_grey)
            continue
        frames = Pictures(array, own).frames
        of_frames = masks_of(mask, len(frames))
        for index, frame in enumerate(frames):
            pooled.add(frame, of_frames[index % len(of_frames)])
    warn(pooled.warnings())
    if image.source.dtype.kind != "f" and pooled.is_mostly_above_white():
        warn(["reference: most of it is above white, which for floats is 1; if they run to 255, divide them by that"])
    return pooled
