"""The threads that work on arrays in the host's memory."""

import os

from . import _native
from ._messages import whole_number

os.register_at_fork(after_in_child=_native.forget_other_threads)


def threads() -> int:
    """The number of threads that share the work of a call. By default there is one for each usable CPU.

    >>> bromide.threads() >= 1
    True
    """
    return _native.threads()


def set_threads(count: int) -> None:
    """Sets that number, or with 0 restores the default. No other thread may be inside Bromide meanwhile.

    >>> bromide.set_threads(1)
    >>> bromide.threads()
    1
    >>> bromide.set_threads(0)
    """
    _native.set_threads(whole_number("count", count))
