"""Warnings, and errors that name a wrong argument."""

import enum
import numbers
import operator
import sys
import warnings
from collections.abc import Iterable
from typing import Any, TypeVar

Choice = TypeVar("Choice", bound=enum.Enum)


class BromideWarning(UserWarning):
    """The result was made, but something about the input may not be as meant."""


def warn(messages: Iterable[str]) -> None:
    """Each warning points at the first line outside this package."""
    for message in messages:
        frame, level = sys._getframe(), 1
        while frame.f_back and frame.f_globals.get("__package__") == __package__:
            frame, level = frame.f_back, level + 1
        warnings.warn(message, BromideWarning, stacklevel=level)


def choice(name: str, value: object, choices: type[Choice]) -> Choice:
    if not isinstance(value, str) or value not in choices.__members__:
        raise ValueError(f"{name} must be one of {', '.join(choices.__members__)}, not {value!r}")
    return choices[value]


def whole_number(name: str, value: Any, most: int = 2**31 - 1) -> int:
    if not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    number = operator.index(value)
    if not 0 <= number <= most:
        raise ValueError(f"{name} must be from 0 to {most}, not {number}")
    return number


def real_number(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)
