"""Giving pictures and sequences the look of a reference."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from . import _native
from ._axes import Axes
from ._libraries import Tensor, is_lazy
from ._look import apply, fit_look
from ._messages import choice, warn, whole_number
from ._options import Method, Options, Timing, TransferOptions
from ._pictures import Pictures
from ._references import is_list_of_pictures, measure_references, options_for_references

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _grade_together(
    pictures: Pictures, reference: Tensor, results: Sequence[_native.Picture], options: Options
) -> bool:
    """Tries the fast way for a batch on a GPU."""
    has_masks = options.mask is not None or options.reference_mask is not None
    if not pictures.source.library.queue.is_gpu or has_masks or reference is None:
        return False
    if is_list_of_pictures(reference) or is_lazy(reference):
        return False
    wanted = Pictures(reference, options_for_references(pictures.axes, options))
    # Another library's stream or memory pool would not wait for this work.
    own, other = pictures.source.library, wanted.source.library
    if len(wanted.frames) != 1 or (other.queue.is_gpu and (type(other), other.queue) != (type(own), own.queue)):
        return False
    return _native.grade_together(pictures.frames, wanted.frames[0], results, options.native())


def _grade_each(pictures: Pictures, reference: Tensor, results: Sequence[_native.Picture], options: Options) -> None:
    if pictures.axes.is_batch and _grade_together(pictures, reference, results, options):
        return
    graders = pictures.graders()
    wanted = measure_references(reference, pictures, options)
    for grader, frame, result in zip(graders, pictures.frames, results):
        colours, warnings = grader.measure(frame)
        warn(warnings + grader.apply(frame, grader.fit(colours, wanted), result))


def _start_sequence(
    first: Pictures, reference: Tensor, timing: _native.Timing, neighbours: int, options: Options
) -> _native.SequenceGrader:
    graders = first.graders()
    if any(grader is not graders[0] for grader in graders):
        raise ValueError(f"the sequence {timing.name} takes one mask for all its frames")
    if reference is None and timing == _native.Timing.smooth:
        timing = _native.Timing.deflicker
    if timing != _native.Timing.deflicker:
        wanted = measure_references(reference, first, options)
    elif reference is None:
        wanted = _native.Reference(options.without_masks().native(), False)
    else:
        raise ValueError("the sequence deflicker takes no reference")
    return _native.SequenceGrader(graders[0], timing, wanted, whole_number("neighbours", neighbours))


def _grade_sequence(
    sequence: _native.SequenceGrader, frames: Sequence[_native.Picture], results: Sequence[_native.Picture]
) -> None:
    waiting = deque(zip(frames, results))
    for frame in [*frames, None]:
        sequence.finish() if frame is None else warn(sequence.add(frame))
        while sequence.next_is_ready():
            warn(sequence.apply_next(*waiting.popleft()))


def transfer(
    image: Tensor,
    reference: Tensor = None,
    method: Method = "histogram",
    strength: float = 1.0,
    *,
    before: Tensor = None,
    sequence: Timing = "each",
    neighbours: int = 15,
    out: Tensor = None,
    **options: Unpack[TransferOptions],
) -> Tensor:
    """Gives a picture, or each frame of a batch, the look of `reference`. The result has the image's type and device.

    Pictures are uint8, uint16, int16, or floats in which white is 1. The reference may have another type and size, and
    a batch or a list of references is pooled. `strength`, from 0 to 1, is how much of the change is made.

    method
        "histogram" gives each channel the reference's distribution, "linear" its mean and covariance, and
        "distribution" that of all three together. "light" is for the same scene under other light, "natural" for
        unlike scenes, and "local" for the same picture after upscaling or inpainting. "auto" chooses "light",
        "natural" or "local".
    before
        The frame that `reference` was before an edit. That edit is learned, and made to the image.
    sequence, neighbours
        For a batch: "each" fits a look to each frame, and "pooled" one to all. "smooth" averages each frame's look over
        `neighbours` frames on each side. With no reference, it removes flicker, as "deflicker" does.
    channel_axis, channels, alpha, encoding
        By default the channels are last, "rgb" and "srgb", and a second or fourth is "straight" alpha. Channels may be
        "bgr" or "bands", alpha "none", "premultiplied" or "padding", and the encoding "linear".
    mask, reference_mask, confine, feather
        Only pixels in the masks are measured. With `confine`, only those change, with edges `feather` pixels soft.
    only, max_slope, keep_detail, dither, nodata
        Change only "tone" or "colour"; limit the gain in contrast; keep noise and texture as they were; hide banding,
        with True or a seed; leave alone the pixels that have this value.

    >>> photo = np.random.default_rng(0).integers(0, 128, (64, 64, 3), np.uint8)
    >>> bool((bromide.transfer(photo, 2 * photo) == 2 * photo).all())
    True
    """
    chosen = Options.of("transfer", TransferOptions, options, method=method, strength=strength)
    timing = choice("sequence", sequence, _native.Timing)
    if before is not None:
        if method not in ("histogram", "pair") or sequence not in ("each", "pooled"):
            raise ValueError("before gives one look, learned in its own way, so it takes no method or sequence")
        if chosen.mask is not None and not chosen.confine:
            raise ValueError(
                "before measures no image, so mask needs confine; to learn from a part, use reference_mask"
            )
        layout = options_for_references(Axes(np.shape(image), chosen.channel_axis), chosen)
        learning = replace(layout, method="pair", reference_mask=chosen.reference_mask)
        return apply(fit_look(before, reference, learning), image, replace(chosen, strength=1), out)
    if is_lazy(image):
        if sequence not in ("each", "pooled"):
            raise ValueError(f"a Dask array is one picture, so it cannot be the sequence {sequence}")
        return apply(fit_look(image, reference, chosen), image, replace(chosen, strength=1), out)

    pictures = Pictures(image, chosen)

    def write(results: Sequence[_native.Picture]) -> None:
        if results and timing == _native.Timing.each:
            _grade_each(pictures, reference, results, chosen)
        elif results:
            _grade_sequence(_start_sequence(pictures, reference, timing, neighbours, chosen), pictures.frames, results)

    return pictures.result(write, out)


def transfer_frames(
    frames: Iterable[Tensor],
    reference: Tensor = None,
    method: Method = "histogram",
    strength: float = 1.0,
    *,
    sequence: Timing = "smooth",
    neighbours: int = 15,
    **options: Unpack[TransferOptions],
) -> Iterator[Tensor]:
    """`transfer` for frames that come one at a time, such as a video's. It yields each result as soon as it is known.

    It holds `neighbours` frames meanwhile, or all of them if they are "pooled". Do not change a frame that it holds.

    >>> scene = np.random.default_rng(0).integers(0, 200, (64, 64, 3), np.uint8)
    >>> flickering = [scene + np.uint8(8 * (index % 2)) for index in range(12)]
    >>> steady = [frame.mean() for frame in bromide.transfer_frames(flickering)]
    >>> bool(np.abs(np.diff(steady)).max() < 2)
    True
    """
    chosen = Options.of("transfer_frames", TransferOptions, options, method=method, strength=strength)
    if hasattr(frames, "shape") and not Axes(frames.shape, chosen.channel_axis).is_batch:
        raise ValueError(f"frames has the shape {frames.shape}, which is that of one picture")
    return _graded_frames(frames, reference, choice("sequence", sequence, _native.Timing), neighbours, chosen)


def _graded_frames(
    frames: Iterable[Tensor], reference: Tensor, timing: _native.Timing, neighbours: int, options: Options
) -> Iterator[Tensor]:
    waiting: deque[Tensor] = deque()

    def ready(sequence: _native.SequenceGrader) -> Iterator[Tensor]:
        while sequence.next_is_ready():
            pictures = Pictures(waiting.popleft(), options)
            yield pictures.result(lambda results: warn(sequence.apply_next(pictures.frames[0], results[0])))

    sequence = None
    for frame in frames:
        waiting.append(frame)
        latest = Pictures(frame, options)
        if latest.axes.is_batch:
            raise ValueError(f"a frame has the shape {latest.source.shape}, which is that of a batch")
        sequence = sequence or _start_sequence(latest, reference, timing, neighbours, options)
        warn(sequence.add(latest.frames[0]))
        yield from ready(sequence)
    if sequence:
        sequence.finish()
        yield from ready(sequence)
