"""Looks that are fitted once, and then given to any pictures."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from . import _native
from ._chunked_pictures import ChunkedPicture
from ._libraries import Tensor, is_lazy
from ._messages import warn, whole_number
from ._options import ApplyOptions, FitOptions, Method, Options
from ._pictures import Pictures
from ._references import measure_references, options_for_references

if TYPE_CHECKING:
    from typing_extensions import Unpack

_PICKLE_VERSION = 1


class Look:
    """A change of colours, from `fit` or `load_look`. It can be called, pickled and saved, and threads may share it.

    `method` is the one that made it, or None for a look from a file. If "auto" chose that method, `reason` says why.
    """

    def __init__(
        self,
        grade: _native.Grade,
        method: str | None = None,
        reason: str | None = None,
        layout: dict[str, Any] | None = None,
    ) -> None:
        if not isinstance(grade, _native.Grade):
            raise TypeError("a Look comes from bromide.fit or bromide.load_look")
        self._grade, self.method, self.reason, self._layout = grade, method, reason, layout or {}

    def __call__(
        self, image: Tensor, strength: float = 1.0, *, out: Tensor = None, **options: Unpack[ApplyOptions]
    ) -> Tensor:
        """Gives the look to a picture or a batch of any type. A `mask` says where, and its greys say how much.

        `channel_axis`, `channels`, `alpha` and `encoding` are as they were for `fit`, unless they are given again.

        >>> dark, bright = np.full((2, 2, 3), 60, np.uint8), np.full((2, 2, 3), 180, np.uint8)
        >>> dark[0], bright[0] = 20, 100
        >>> bromide.fit(dark, bright)(dark, strength=0.5)[:, 0, 0]
        array([ 60, 120], dtype=uint8)
        """
        confine = options.get("mask") is not None
        if options.get("feather") and not confine:
            raise ValueError("feather needs a mask")
        return apply(
            self,
            image,
            Options.of("Look", ApplyOptions, {**self._layout, **options}, strength=strength, confine=confine),
            out,
        )

    def save(self, path: str | os.PathLike[str], *, size: int | None = None, one_dimensional: bool = False) -> None:
        """Writes a .cube file of `size` points a side, by default 33. A look of curves can be `one_dimensional`."""
        if not os.fsdecode(path).lower().endswith(".cube"):
            raise ValueError(f"a look is saved as a .cube file, and {os.fsdecode(path)!r} has another ending")
        warn(self._grade.save(path, 0 if size is None else whole_number("size", size), bool(one_dimensional)))

    def __repr__(self) -> str:
        return f"<bromide.Look, {f'by the method {self.method}' if self.method else 'from a file'}>"

    def __getstate__(self) -> dict[str, Any]:
        return {
            "version": _PICKLE_VERSION,
            "look": self._grade.to_bytes(),
            "method": self.method,
            "reason": self.reason,
            "layout": self._layout,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] > _PICKLE_VERSION:
            raise ValueError("this look was pickled by a later release of Bromide")
        self._grade = _native.Grade.from_bytes(state["look"])
        self.method, self.reason, self._layout = state["method"], state["reason"], state["layout"]


# Pickles name the class by this, so they outlive any change to the package's own files.
Look.__module__ = "bromide"


def apply(look: Look, image: Tensor, options: Options, out: Tensor) -> Tensor:
    if is_lazy(image):
        return ChunkedPicture(image, options).graded(look._grade.borrowed(float(options.strength)), out)
    pictures = Pictures(image, options)
    graders = pictures.graders()
    grade = look._grade.borrowed(float(options.strength))

    def write(results: Sequence[_native.Picture]) -> None:
        for grader, frame, result in zip(graders, pictures.frames, results):
            warn(grader.apply(frame, grade, result))

    return pictures.result(write, out)


def fit_look(image: Tensor, reference: Tensor, options: Options) -> Look:
    if is_lazy(image):
        chunked = ChunkedPicture(image, options)
        pictures = chunked.sample
        wanted = measure_references(reference, pictures, options)
        grade = chunked.grader.fit(chunked.measure(), wanted)
    else:
        pictures = Pictures(image, options)
        if not pictures.frames:
            raise ValueError("the batch has no frame to fit a look to")
        graders = pictures.graders()
        wanted = measure_references(reference, pictures, options)
        colours = _native.Colours()
        for grader, frame in zip(graders, pictures.frames):
            found, warnings = grader.measure(frame)
            warn(warnings)
            colours.add(found)
        grade = graders[0].fit(colours, wanted)
    method, reason = (grade.choice[0].name, grade.choice[1]) if grade.choice else (options.method, None)
    usual = options_for_references(pictures.axes, options)
    return Look(
        grade,
        method,
        reason,
        {name: getattr(usual, name) for name in ("channel_axis", "channels", "alpha", "encoding")},
    )


def fit(
    image: Tensor, reference: Tensor, method: Method = "histogram", strength: float = 1.0, **options: Unpack[FitOptions]
) -> Look:
    """The look that takes `image` to `reference`. The arguments are those of `transfer`, and a batch is pooled.

    With the method "pair", the two are one frame before and after an edit, and the look is that edit. The look is meant
    for other pictures too, so "auto" does not choose "local".

    >>> photo = np.random.default_rng(0).random((64, 64, 3), np.float32)
    >>> look = bromide.fit(photo, photo / 2, method="linear")
    >>> bool(np.allclose(look(photo), photo / 2, atol=0.01))
    True
    """
    chosen = Options.of("fit", FitOptions, options, method=method, strength=strength)
    return fit_look(image, reference, replace(chosen, must_be_global=method != "local"))


def load_look(path: str | os.PathLike[str]) -> Look:
    """Reads a .cube file, of one dimension or of three.

    >>> photo = np.random.default_rng(0).random((64, 64, 3), np.float32)
    >>> bromide.fit(photo, photo / 2).save("look.cube")
    >>> bromide.load_look("look.cube")
    <bromide.Look, from a file>
    """
    return Look(_native.Grade.load(os.fsdecode(path)))
