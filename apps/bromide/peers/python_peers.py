"""OpenCV, ihist and OpenColorIO as peers of `bromide bench`, which calls `peers_for` through python.cpp.

Each function below yields the ways in which one library can do one op. The benchmark checks and times them all, and
reports the library's fastest. Outputs and scratch arrays are made beforehand.
"""

import ctypes
import functools
import os
import re
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# The address, width, height, channels, bytes from row to row, and sample type.
Description = tuple[int, int, int, int, int, str]


@dataclass(frozen=True)
class Task:
    inputs: list[Array]
    output: Array
    threads: int
    radius: int


class Peer(NamedTuple):
    """As in peer.h."""

    name: str
    run: Callable[[], object]
    deliver: Callable[[], object] = lambda: None


def as_array(description: Description) -> Array:
    address, width, height, channels, stride, sample_type = description
    size = np.dtype(sample_type).itemsize
    memory = (ctypes.c_byte * ((height - 1) * stride + width * channels * size)).from_address(address)
    return np.ndarray((height, width, channels), sample_type, memoryview(memory), strides=(stride, channels * size, size))


@functools.cache
def pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads)


def on_threads(calls: list[Callable[[], object]]) -> Callable[[], None]:
    """Runs each call on its own thread. The libraries release Python's lock while they work."""

    def run() -> None:
        others = [pool(len(calls)).submit(call) for call in calls[1:]]
        calls[0]()
        for other in others:
            other.result()

    return run


def bands(image: Array, threads: int) -> list[Array]:
    return np.array_split(image, min(threads, len(image)))


def edge_restorer(output: Array, margin: int) -> Callable[[], None]:
    """OpenCV extends a picture where Bromide clips the window, so only the pixels inside `margin` are checked."""
    right_result = output.copy()

    def restore() -> None:
        height, width, _ = output.shape
        for edge in np.s_[:margin], np.s_[max(height - margin, 0) :], np.s_[:, :margin], np.s_[:, max(width - margin, 0) :]:
            output[edge] = right_result[edge]

    return restore


def opencv(task: Task) -> Any:
    import cv2

    cv2.setNumThreads(task.threads)
    return cv2


def borders(cv2: Any) -> list[int]:
    """Which of OpenCV's code runs, and how fast it is, depends on the rule for the border."""
    return [cv2.BORDER_REFLECT_101, cv2.BORDER_REPLICATE, cv2.BORDER_CONSTANT]


def opencv_histogram(task: Task) -> Iterator[Peer]:
    cv2, image = opencv(task), task.inputs[0]
    channels, bins, _ = task.output.shape
    limits = [0, 1 if image.dtype == np.float32 else bins]
    counts = np.zeros((channels, bins), np.float32)
    yield Peer(
        "OpenCV",
        lambda: [cv2.calcHist([image], [c], None, [bins], limits, counts[c]) for c in range(channels)],
        lambda: np.copyto(task.output[..., 0], counts, "unsafe"),
    )


def ihist_histogram(task: Task) -> Iterator[Peer]:
    import ihist  # type: ignore[import-untyped]

    image = task.inputs[0]
    if image.dtype == np.float32:
        return

    def way(parts: list[Array], parallel: bool) -> Peer:
        counts = np.zeros((len(parts), *task.output.shape[:2]), np.uint32)
        count = on_threads([functools.partial(ihist.histogram, p, out=c, parallel=parallel) for p, c in zip(parts, counts)])

        def run() -> None:
            count()
            for more in counts[1:]:
                counts[0] += more

        return Peer("ihist", run, lambda: np.copyto(task.output[..., 0], counts[0]))

    yield way(bands(image, task.threads), parallel=False)
    # Its own threads cannot be limited to fewer than the machine has.
    if task.threads >= len(os.sched_getaffinity(0)):
        yield way([image], parallel=True)


def opencv_curve(task: Task) -> Iterator[Peer]:
    image, table = task.inputs
    if image.dtype == np.uint8:
        yield Peer("OpenCV", functools.partial(opencv(task).LUT, image, table, task.output))


def opencolorio_lut(task: Task) -> Iterator[Peer]:
    import PyOpenColorIO as ocio  # type: ignore[import-untyped]

    image, nodes = task.inputs
    size = nodes.shape[1]
    lut = ocio.Lut3DTransform(size)
    lut.setInterpolation(ocio.INTERP_TETRAHEDRAL)
    # Red changes fastest in Bromide's nodes, and blue in these.
    lut.setData(nodes.reshape(size, size, size, 3).transpose(2, 1, 0, 3).ravel())
    depth = {1: ocio.BIT_DEPTH_UINT8, 2: ocio.BIT_DEPTH_UINT16, 4: ocio.BIT_DEPTH_F32}[image.itemsize]
    processor = ocio.Config.CreateRaw().getProcessor(lut).getOptimizedCPUProcessor(depth, depth, ocio.OPTIMIZATION_DEFAULT)

    def packed(band: Array) -> Any:
        height, width, channels = band.shape
        return ocio.PackedImageDesc(band, width, height, channels, depth, *reversed(band.strides))

    # It has no threads of its own, and expects its caller to divide the picture.
    pairs = zip(bands(image, task.threads), bands(task.output, task.threads))
    yield Peer("OpenColorIO", on_threads([functools.partial(processor.apply, packed(a), packed(b)) for a, b in pairs]))


def opencv_table(task: Task) -> Iterator[Peer]:
    cv2 = opencv(task)
    # Signed sums wrap as unsigned ones do. OpenCV has no table of 64-bit integers.
    table = task.output.view(np.int32) if task.output.dtype == np.uint32 else task.output
    if depth := {"int32": cv2.CV_32S, "float32": cv2.CV_32F, "float64": cv2.CV_64F}.get(table.dtype.name):
        yield Peer("OpenCV", functools.partial(cv2.integral, task.inputs[0], table, depth))


def opencv_transpose(task: Task) -> Iterator[Peer]:
    yield Peer("OpenCV", functools.partial(opencv(task).transpose, task.inputs[0], task.output))


def opencv_add(task: Task) -> Iterator[Peer]:
    yield Peer("OpenCV", functools.partial(opencv(task).add, *task.inputs, task.output))


def opencv_blur(task: Task) -> Iterator[Peer]:
    cv2, window = opencv(task), (2 * task.radius + 1,) * 2
    restore_edges = edge_restorer(task.output, task.radius)
    for border in borders(cv2):
        yield Peer("OpenCV", functools.partial(cv2.blur, task.inputs[0], window, task.output, borderType=border), restore_edges)


def opencv_statistics(task: Task) -> Iterator[Peer]:
    """Only the two filters are timed, and not the subtraction that makes a variance of them."""
    cv2, window = opencv(task), (2 * task.radius + 1,) * 2
    mean = np.zeros_like(task.output)
    restore_edges = edge_restorer(task.output, task.radius)

    def run(border: int) -> None:
        cv2.boxFilter(task.inputs[0], cv2.CV_32F, window, mean, borderType=border)
        cv2.sqrBoxFilter(task.inputs[0], cv2.CV_32F, window, task.output, borderType=border)

    def deliver() -> None:
        np.subtract(task.output, mean * mean, out=task.output)
        restore_edges()

    for border in borders(cv2):
        yield Peer("OpenCV", functools.partial(run, border), deliver)


def opencv_guided(task: Task) -> Iterator[Peer]:
    from cv2.ximgproc import guidedFilter

    opencv(task)
    image, guide = task.inputs
    # The benchmark's epsilon is for a guide in 0..1, and OpenCV's for one in its own levels.
    epsilon = 0.01 * 255**2
    run = functools.partial(guidedFilter, guide, image, task.radius, epsilon, task.output)
    yield Peer("OpenCV", run, edge_restorer(task.output, 2 * task.radius))


LIBRARIES: dict[str, list[Callable[[Task], Iterator[Peer]]]] = {
    "histogram": [opencv_histogram, ihist_histogram],
    "curve": [opencv_curve],
    "lut33": [opencolorio_lut],
    "lut33 on noise": [opencolorio_lut],
    "table": [opencv_table],
    "transpose": [opencv_transpose],
    "add": [opencv_add],
    "blur": [opencv_blur],
    "statistics": [opencv_statistics],
    "guided": [opencv_guided],
}


@functools.cache
def warn_once(message: str) -> None:
    print(f"bromide: warning: {message}", file=sys.stderr, flush=True)


def peers_for(op: str, threads: int, inputs: list[Description], output: Description) -> list[Peer]:
    """A filter's op ends with its radius, as in "blur r50"."""
    name, radius = match.groups() if (match := re.fullmatch(r"(.+) r(\d+)", op)) else (op, 0)
    task = Task([as_array(each) for each in inputs], as_array(output), threads, int(radius))
    peers: list[Peer] = []
    for library in LIBRARIES.get(name, []):
        try:
            peers += library(task)
        except ImportError as error:
            warn_once(f"left out a peer: {error}")
    return peers
