#!/usr/bin/env python3
"""Times `transfer` against scikit-image and Pillow, from two JPEGs to one, as whole processes."""

import argparse
import json
import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, JpegImagePlugin

HERE = Path(__file__).resolve().parent
WIDTH, HEIGHT = 6000, 4000
INPUT_QUALITY = 92
OUTPUT_QUALITY = 95
MIB = 1 << 20


@dataclass(frozen=True)
class Tool:
    name: str
    command: list[str]
    output: Path


@dataclass(frozen=True)
class Run:
    milliseconds: float
    peak_mib: float


@dataclass(frozen=True)
class Result:
    tool: str
    median_ms: float
    fastest_ms: float
    slowest_ms: float
    peak_mib: float
    output_mib: float


def fractal_noise(random: np.random.Generator, finest_cell: int) -> NDArray[np.float32]:
    """Detail at every scale, weaker as it gets finer, as in a photo. The deviation is 1."""
    field = np.zeros((1, 1), np.float32)
    cell = 1024
    while cell >= finest_cell:
        size = (WIDTH // cell, HEIGHT // cell)
        field = np.asarray(Image.fromarray(field).resize(size, Image.Resampling.BICUBIC))
        field = field + random.standard_normal(field.shape, dtype=np.float32) * np.float32(cell**0.3)
        cell //= 2
    field = np.asarray(Image.fromarray(field).resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC))
    return np.asarray((field - field.mean()) / field.std(), np.float32)


def make_photo(path: Path, seed: int, mean_colour: tuple[int, int, int], contrast: int) -> None:
    """A baseline 4:2:0 file without restart markers, about as large as a camera's."""
    random = np.random.default_rng(seed)
    light = fractal_noise(random, 1) * contrast
    channels = [np.clip(mean + light + fractal_noise(random, 8) * 14, 0, 255) for mean in mean_colour]
    pixels = np.dstack([channel.astype(np.uint8) for channel in channels])
    Image.fromarray(pixels).save(path, quality=INPUT_QUALITY, subsampling="4:2:0")


def check_agreement(source: Path, ours: Path, theirs: Path) -> float:
    """Returns the mean difference between the two results, in levels."""
    with JpegImagePlugin.JpegImageFile(ours) as a, JpegImagePlugin.JpegImageFile(theirs) as b:
        if (a.size, a.layer, a.quantization) != (b.size, b.layer, b.quantization):
            raise RuntimeError("the results differ in size, subsampling or quantisation")
        pixels = np.asarray(a).astype(np.int16)
        difference = float(np.abs(pixels - np.asarray(b)).mean())
    change = float(np.abs(pixels - np.asarray(Image.open(source))).mean())
    # scikit-image truncates where Bromide rounds, and JPEG turns that half level into noise.
    if difference > 2 or change < 10:
        raise RuntimeError(f"the results are {difference:.2f} levels apart, {change:.2f} from the source")
    return difference


def run_once(tool: Tool) -> Run:
    tool.output.unlink(missing_ok=True)
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(tool.command[0], tool.command, os.environ), 0)
    elapsed = time.perf_counter() - start
    if status != 0:
        raise RuntimeError(f"{tool.name} ended with status {os.waitstatus_to_exitcode(status)}")
    return Run(1000 * elapsed, usage.ru_maxrss / 1024)


def summarise(tool: Tool, runs: list[Run]) -> Result:
    times = [run.milliseconds for run in runs]
    peak = max(run.peak_mib for run in runs)
    size = tool.output.stat().st_size / MIB
    return Result(tool.name, statistics.median(times), min(times), max(times), peak, size)


def tools_for(transfer: Path, device: str, source: Path, reference: Path) -> list[Tool]:
    ours, theirs = source.with_name("ours.jpg"), source.with_name("theirs.jpg")
    command = [transfer, source, "-r", reference, "-o", ours, "--quality", OUTPUT_QUALITY, "--device", device]
    peer = [sys.executable, HERE / "skimage_transfer.py", source, reference, theirs, OUTPUT_QUALITY]
    peer_name = f"scikit-image {version('scikit-image')} + Pillow {version('pillow')}"
    return [
        Tool(f"transfer --device {device}", [str(word) for word in command], ours),
        Tool(peer_name, [str(word) for word in peer], theirs),
    ]


def print_table(results: list[Result]) -> None:
    print(f"{'':40} {'median ms':>10} {'fastest':>8} {'slowest':>8} {'peak MiB':>9} {'file MiB':>9}")
    for result in results:
        print(
            f"{result.tool:40} {result.median_ms:10.0f} {result.fastest_ms:8.0f} {result.slowest_ms:8.0f}"
            f" {result.peak_mib:9.0f} {result.output_mib:9.1f}"
        )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    built = HERE.parent / "build/bin/transfer"
    parser.add_argument("--transfer", type=Path, default=built, help="the binary to time")
    parser.add_argument("--device", default="auto", help="passed to transfer")
    parser.add_argument("--runs", type=int, default=7, help="timed runs of each tool (default 7)")
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    if not arguments.transfer.is_file():
        parser.error(f"{arguments.transfer} does not exist: build it, or give --transfer")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    # A child's peak memory starts from its parent's, so the pixels are handled in another process.
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker,
    ):
        source, reference = Path(folder, "source.jpg"), Path(folder, "reference.jpg")
        worker.submit(make_photo, source, 1, (110, 130, 145), 40).result()
        worker.submit(make_photo, reference, 2, (160, 110, 85), 48).result()
        input_mib = [path.stat().st_size / MIB for path in (source, reference)]

        tools = tools_for(arguments.transfer, arguments.device, source, reference)
        for tool in tools:
            run_once(tool)
        difference = worker.submit(check_agreement, source, tools[0].output, tools[1].output).result()

        # The tools take turns, so that a busy spell slows both.
        rounds = [[run_once(tool) for tool in tools] for _ in range(arguments.runs)]
        results = [summarise(tool, [runs[i] for runs in rounds]) for i, tool in enumerate(tools)]

    speedup = results[1].median_ms / results[0].median_ms
    cores = len(os.sched_getaffinity(0))
    if arguments.json:
        job = {"width": WIDTH, "height": HEIGHT, "quality": OUTPUT_QUALITY, "input_mib": input_mib}
        outcome = {"mean_difference": difference, "speedup": speedup, "results": [asdict(r) for r in results]}
        print(json.dumps({**job, "cores": cores, "runs": arguments.runs, **outcome}, indent=2))
    else:
        sizes = " and ".join(f"{size:.1f}" for size in input_mib)
        print(f"{WIDTH} x {HEIGHT}, 4:2:0, inputs of {sizes} MiB, {cores} cores")
        print_table(results)
        print(f"transfer is {speedup:.1f}x as fast; the results are {difference:.2f} levels apart on average")


if __name__ == "__main__":
    try:
        main()
    except RuntimeError as error:
        sys.exit(f"jpeg_to_jpeg: {error}")
