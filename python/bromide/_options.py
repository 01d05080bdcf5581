"""The keyword arguments of the functions that grade pictures. docs/python.md says what they mean."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, TypedDict

import numpy as np

from . import _native
from ._libraries import Tensor
from ._messages import choice, real_number, whole_number

Method = Literal["histogram", "linear", "distribution", "light", "natural", "local", "pair", "auto"]
Timing = Literal["each", "pooled", "smooth", "deflicker"]


class _PictureOptions(TypedDict, total=False):
    channel_axis: int | None
    channels: Literal["rgb", "bgr", "bands"]
    alpha: Literal["none", "straight", "premultiplied", "padding"] | None
    encoding: Literal["srgb", "linear"]
    nodata: float | None
    mask: Tensor


class FitOptions(_PictureOptions, total=False):
    only: Literal["all", "tone", "colour", "color"]
    max_slope: float | None
    reference_mask: Tensor


class ApplyOptions(_PictureOptions, total=False):
    feather: int
    dither: bool | int
    keep_detail: bool


class TransferOptions(FitOptions, ApplyOptions, total=False):
    confine: bool


@dataclass(frozen=True)
class Options:
    """All of them, with their defaults."""

    method: str = "histogram"
    strength: float = 1.0
    channel_axis: int | None = -1
    channels: str = "rgb"
    alpha: str | None = None
    encoding: str = "srgb"
    nodata: float | None = None
    mask: Tensor = None
    only: str = "all"
    max_slope: float | None = None
    reference_mask: Tensor = None
    feather: int = 0
    dither: bool | int = False
    keep_detail: bool = False
    confine: bool = False
    must_be_global: bool = False

    @staticmethod
    def of(function: str, allowed: Any, given: Mapping[str, Any], **fixed: Any) -> "Options":
        for name in given.keys() - allowed.__optional_keys__:
            raise TypeError(f"{function}() got an unexpected keyword argument {name!r}")
        return Options(**given, **fixed)

    def without_masks(self) -> "Options":
        return replace(self, mask=None, reference_mask=None, confine=False, feather=0)

    def nodata_level(self) -> float | None:
        """NaN needs no mention, since it is never measured or changed."""
        return None if self.nodata is None or math.isnan(real_number("nodata", self.nodata)) else float(self.nodata)

    def native(self, mask: _native.Mask | None = None) -> _native.Options:
        is_switch = self.dither is None or isinstance(self.dither, (bool, np.bool_))
        seed = (0 if self.dither else None) if is_switch else whole_number("dither", self.dither, 2**32 - 1)
        return _native.Options(
            method=choice("method", self.method, _native.Method),
            strength=real_number("strength", self.strength),
            only=choice("only", self.only, _native.Only),
            max_slope=None if self.max_slope is None else real_number("max_slope", self.max_slope),
            dither=seed,
            keep_detail=bool(self.keep_detail),
            mask=mask,
            confine=bool(self.confine),
            feather=whole_number("feather", self.feather),
            reference_mask=None,
            nodata=self.nodata_level(),
            must_be_global=self.must_be_global,
        )
