"""What Bromide needs of each array library. It never imports one: whoever made the array already has."""

import functools
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._messages import warn

Tensor: TypeAlias = Any  # An array of any of these libraries.
DType: TypeAlias = "np.dtype[Any]"


@dataclass(frozen=True)
class _Stream:
    gpu: int
    handle: int
    owner: object = field(default=None, compare=False)  # While it is held, the handle stays valid.


@functools.lru_cache(maxsize=32)
def _queue_of(stream: _Stream) -> _native.Queue:
    """A queue keeps its scratch memory for the next call."""
    return _native.Queue.of_cuda(stream.gpu, stream.handle)


class Library:
    """One library on one device. This base class is NumPy."""

    queue = _native.Queue()

    def take(self, array: object) -> Tensor:
        """One of this library's arrays, or a copy of any that is on the host."""
        if isinstance(array, (str, os.PathLike)):
            raise TypeError(f"an array is needed, and not the name {array!r}; load the file first")
        if _is_instance(array, "numpy.ma", "MaskedArray") and np.ma.is_masked(array):
            warn(["a masked array's own mask is not used; pass mask, reference_mask or nodata"])
        taken = np.asarray(array)
        if taken.dtype.kind not in "buif":
            raise (ValueError if taken.dtype.kind == "c" else TypeError)(
                f"arrays must hold real numbers, not {taken.dtype}"
            )
        if taken.dtype.isnative and taken.flags.aligned and taken.itemsize <= 8:
            return taken
        return taken.astype(f"{taken.dtype.kind}{min(taken.itemsize, 8)}")

    def borrow(self, tensor: Tensor) -> _native.Array:
        return _native.Array(tensor, self.queue)

    def can_write(self, out: Tensor) -> bool:
        """Whether `out` is one of this library's arrays that may be changed."""
        return isinstance(out, np.ndarray) and out.flags.writeable

    def empty(self, shape: Sequence[int], dtype: DType) -> Tensor:
        return np.empty(shape, dtype)

    def permuted(self, tensor: Tensor, axes: Sequence[int]) -> Tensor:
        return tensor.transpose(axes)

    def contiguous(self, tensor: Tensor) -> Tensor:
        return tensor.copy(order="C")

    def converted(self, tensor: Tensor, dtype: DType) -> Tensor:
        return tensor.astype(dtype, copy=False)

    def nearest_type(self, dtype: DType) -> DType:
        """What this library uses for a result that would have that type in NumPy."""
        return dtype

    def finish(self) -> None:
        """Makes it safe for the library to use, or to free, the arrays that it has lent."""


class _Torch(Library):
    def __init__(self, tensor: Tensor) -> None:
        self._torch, self._device = sys.modules["torch"], tensor.device
        if tensor.is_cuda:
            self.queue = _queue_of(
                _Stream(self._device.index, self._torch.cuda.current_stream(self._device).cuda_stream)
            )
        elif self._device.type != "cpu":
            raise ValueError(f"tensors must be on the CPU or on CUDA, not on {self._device}")

    def take(self, array: object) -> Tensor:
        tensor: Tensor = array
        if not self._torch.is_tensor(array):
            # PyTorch takes no negative strides, and warns of arrays that are read-only.
            tensor = self._torch.from_numpy(np.require(super().take(array), requirements=["C", "W"]))
        return tensor.detach().resolve_neg().to(self._device)

    def borrow(self, tensor: Tensor) -> _native.Array:
        return _native.Array(self._torch.utils.dlpack.to_dlpack(tensor), self.queue)

    def can_write(self, out: Tensor) -> bool:
        return bool(self._torch.is_tensor(out) and out.device == self._device and not out.requires_grad)

    def _type(self, dtype: DType) -> object:
        if not hasattr(self._torch, dtype.name):
            raise TypeError(f"this PyTorch has no {dtype}")
        return getattr(self._torch, dtype.name)

    def empty(self, shape: Sequence[int], dtype: DType) -> Tensor:
        return self._torch.empty(shape, dtype=self._type(dtype), device=self._device)

    def permuted(self, tensor: Tensor, axes: Sequence[int]) -> Tensor:
        return tensor.permute(axes)

    def contiguous(self, tensor: Tensor) -> Tensor:
        return tensor.contiguous()

    def converted(self, tensor: Tensor, dtype: DType) -> Tensor:
        return tensor.to(self._type(dtype))

    def nearest_type(self, dtype: DType) -> DType:
        # Few of its operations take uint64.
        return np.dtype(np.int64) if dtype == np.uint64 else dtype


class _CuPy(Library):
    def __init__(self, tensor: Tensor) -> None:
        self._cupy, self._device = sys.modules["cupy"], tensor.device
        stream = self._cupy.cuda.get_current_stream(self._device.id)
        self.queue = _queue_of(_Stream(self._device.id, stream.ptr, stream))

    def take(self, array: object) -> Tensor:
        with self._device:
            return self._cupy.asarray(array if isinstance(array, self._cupy.ndarray) else super().take(array))

    def borrow(self, tensor: Tensor) -> _native.Array:
        # The work goes on the current stream, so there is no other stream to wait for it.
        return _native.Array(tensor.__dlpack__(stream=-1), self.queue)

    def can_write(self, out: Tensor) -> bool:
        return isinstance(out, self._cupy.ndarray) and out.device == self._device

    def empty(self, shape: Sequence[int], dtype: DType) -> Tensor:
        with self._device:
            return self._cupy.empty(shape, dtype)

    def contiguous(self, tensor: Tensor) -> Tensor:
        with self._device:
            return super().contiguous(tensor)

    def converted(self, tensor: Tensor, dtype: DType) -> Tensor:
        with self._device:
            return super().converted(tensor, dtype)


class _Jax(Library):
    """JAX does not show its streams. So Bromide works on CUDA's default stream, and waits for it at the end."""

    def __init__(self, tensor: Tensor) -> None:
        self._jax = sys.modules["jax"]
        if isinstance(tensor, self._jax.core.Tracer):
            raise TypeError("Bromide needs an array's values, so under jax.jit call it through jax.pure_callback")
        self._device = tensor.device
        self._on_gpu = tensor.__dlpack_device__()[0] != 1
        if self._on_gpu:
            self.queue = _queue_of(_Stream(tensor.__dlpack_device__()[1], 0))
        self._lent: list[_native.Array] = []

    def take(self, array: object) -> Tensor:
        return self._jax.device_put(array if isinstance(array, self._jax.Array) else super().take(array), self._device)

    def borrow(self, tensor: Tensor) -> _native.Array:
        array = _native.Array(tensor.__dlpack__(stream=1 if self._on_gpu else None), self.queue)
        self._lent.append(array)
        return array

    def can_write(self, out: Tensor) -> bool:
        return False

    def empty(self, shape: Sequence[int], dtype: DType) -> Tensor:
        if self.nearest_type(dtype) != dtype:
            raise TypeError(f"JAX has no {dtype} unless jax_enable_x64 is set")
        # Nobody else has seen this array yet, so it can still be filled in.
        return self._jax.numpy.zeros(shape, dtype, device=self._device)

    def contiguous(self, tensor: Tensor) -> Tensor:
        return tensor.copy()

    def nearest_type(self, dtype: DType) -> DType:
        nearest: DType = self._jax.dtypes.canonicalize_dtype(dtype)
        return nearest

    def finish(self) -> None:
        self.queue.wait()
        self._lent.clear()


NUMPY = Library()


def _is_instance(value: object, module: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_lazy(array: object) -> bool:
    return _is_instance(array, "dask.array", "Array")


def library_of(array: object) -> Library:
    if isinstance(array, np.ndarray):
        return NUMPY
    if is_lazy(array):
        raise TypeError("this takes no Dask array; compute it first, or call this from map_blocks or map_overlap")
    for module, name, library in (("torch", "Tensor", _Torch), ("cupy", "ndarray", _CuPy), ("jax", "Array", _Jax)):
        if _is_instance(array, module, name):
            return library(array)
    return NUMPY
