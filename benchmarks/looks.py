#!/usr/bin/env python3
"""Times the methods of `transfer`, a batch, and a 3-D LUT, beside color-matcher, G'MIC and ffmpeg."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from photos import HEIGHT, WIDTH, make_pair, pixel_worker
from PIL import Image
from processes import parse_arguments, print_table, race, run_once, tool_of

CORES = len(os.sched_getaffinity(0))
QUALITY = 95


def sliced_distance(first: Path, second: Path) -> float:
    """The sliced Wasserstein distance between two pictures of one size, in levels."""
    axes = np.random.default_rng(0).normal(size=(64, 3))
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    a, b = (np.sort(axes @ np.asarray(Image.open(path)).reshape(-1, 3)[::97].T) for path in (first, second))
    return float(np.abs(a - b).mean())


def largest_difference(first: Path, second: Path) -> int:
    return int(np.abs(np.asarray(Image.open(first)).astype(np.int16) - np.asarray(Image.open(second))).max())


def time_methods(
    transfer: list[object], source: Path, reference: Path, runs: int, worker: ProcessPoolExecutor
) -> None:
    print("A peer that is not installed is left out.")
    tools = []
    for method in ("histogram", "linear", "distribution", "light", "natural", "auto"):
        out = source.with_name(f"{method}.jpg")
        tools.append(
            tool_of(
                f"transfer {method}", out, *transfer, source, "-r", reference, "--method", method, "-o", out
            )
        )
    out = source.with_name("detail.jpg")
    tools.append(
        tool_of("transfer --keep-detail", out, *transfer, source, "-r", reference, "--keep-detail", "-o", out)
    )
    # These need a reference that lines up with the source.
    edited = source.with_name("edited.jpg")
    run_once(tool_of("edit", edited, *transfer, source, "-r", reference, "--method", "linear", "-o", edited))
    for name, flags in (("local", ("--method", "local")), ("--before", ("--before", str(source)))):
        out = source.with_name(f"{name.lstrip('-')}.jpg")
        tools.append(tool_of(f"transfer {name}", out, *transfer, source, "-r", edited, *flags, "-o", out))
    if find_spec("color_matcher"):
        out, script = source.with_name("matcher.jpg"), Path(__file__).with_name("color_matcher_transfer.py")
        tools.append(
            tool_of("color-matcher hm-mkl-hm", out, sys.executable, script, source, reference, out, QUALITY)
        )
    if shutil.which("gmic"):
        # Its transfer_pca takes over a minute.
        command = "transfer_histogram"
        out = source.with_name(f"{command}.jpg")
        steps = [
            "-v",
            "-1",
            source,
            reference,
            f"{command}[0]",
            "[1]",
            "cut[0]",
            "0,255",
            "output[0]",
            f"{out},{QUALITY}",
        ]
        tools.append(tool_of(f"G'MIC {command}", out, "gmic", *steps))

    results = race(tools, runs)
    print_table(results)
    for each, result in zip(tools, results):
        distance = worker.submit(sliced_distance, each.output, reference).result()
        ratio = result.median_ms / results[0].median_ms
        print(f"{each.name:40} {ratio:6.2f}x the first's time, {distance:5.2f} levels from the reference")


def time_batch(transfer: list[object], source: Path, reference: Path) -> None:
    for count in (10, 50):
        photos, done = source.with_name(f"photos{count}"), source.with_name(f"done{count}")
        photos.mkdir()
        for number in range(count):
            os.link(source, photos / f"{number}.jpg")
        run = run_once(tool_of("batch", done / "0.jpg", *transfer, photos, "-r", reference, "-o", done))
        if len(list(done.iterdir())) != count:
            raise RuntimeError("the batch left out photos")
        shutil.rmtree(done)
        busy = run.cpu_milliseconds / run.milliseconds / CORES
        print(
            f"{count} photos: {run.milliseconds / count:.0f} ms each, cores {busy:.0%} busy, peak {run.peak_mib:.0f} MiB"
        )


def ffmpeg_filter_ms(picture: Path, layout: str, lut: Path, runs: int) -> float:
    """The time for a frame with lut3d, less that without."""
    frames = 8
    looped = f"format={layout},loop={frames - 1}:1"
    command = ["ffmpeg", "-v", "error", "-nostdin", "-i", picture, "-vf"]
    tools = [
        tool_of("ffmpeg", lut.with_name("none"), *command, chain, "-f", "null", "-")
        for chain in (f"{looped},lut3d={lut}", looped)
    ]
    times = [min(run_once(each).milliseconds for _ in range(runs)) for each in tools]
    return (times[0] - times[1]) / frames


def time_lut(
    transfer: list[object],
    bromide: Path,
    source: Path,
    reference: Path,
    runs: int,
    worker: ProcessPoolExecutor,
) -> None:
    lut, plain, ours, theirs = (
        source.with_name(name) for name in ("look.cube", "plain.png", "ours.png", "theirs.png")
    )
    ffmpeg = ["ffmpeg", "-v", "error", "-nostdin"]
    run_once(
        tool_of("fit", lut, *transfer, source, "-r", reference, "--method", "distribution", "--save-lut", lut)
    )
    run_once(tool_of("decode", plain, *transfer, source, "--lut", lut, "--strength", 0, "-o", plain))
    run_once(tool_of("ours", ours, *transfer, plain, "--lut", lut, "-o", ours))
    run_once(
        tool_of(
            "theirs", theirs, *ffmpeg, "-i", plain, "-vf", f"lut3d={lut}", "-compression_level", 0, theirs
        )
    )
    difference = worker.submit(largest_difference, ours, theirs).result()
    if difference > 2:
        raise RuntimeError(f"ffmpeg's result is {difference} levels from ours")
    print(f"The results differ by at most {difference}. JPEG to JPEG:")

    ours, theirs = ours.with_suffix(".jpg"), theirs.with_suffix(".jpg")
    print_table(
        race(
            [
                tool_of("transfer --lut", ours, *transfer, source, "--lut", lut, "-o", ours),
                tool_of(
                    "ffmpeg lut3d",
                    theirs,
                    *ffmpeg,
                    "-i",
                    source,
                    "-vf",
                    f"lut3d={lut}",
                    "-q:v",
                    2,
                    "-pix_fmt",
                    "yuvj420p",
                    theirs,
                ),
            ],
            runs,
        )
    )

    bench = [
        str(bromide),
        "bench",
        "--device",
        "host",
        "--json",
        "--only",
        f"^lut33 .*u8 {WIDTH}x{HEIGHT}x3$",
    ]
    for result in json.loads(subprocess.run(bench, check=True, capture_output=True).stdout)["results"]:
        print(f"In memory, {result['case']}: {1000 * result['seconds']:.0f} ms")
    # ffmpeg's vector code is for planes of 16 bits or floats.
    for layout in ("rgb24", "gbrp", "gbrp16", "gbrpf32"):
        print(
            f"In memory, ffmpeg on the photo as {layout}: {ffmpeg_filter_ms(source, layout, lut, runs):.0f} ms"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["methods", "batch", "lut"])
    arguments = parse_arguments(parser, runs=3)
    transfer = [arguments.transfer, "--device", arguments.device, "--quality", QUALITY]
    print(f"{WIDTH} x {HEIGHT}, {CORES} cores.")
    with tempfile.TemporaryDirectory() as folder, pixel_worker() as worker:
        source, reference = make_pair(folder, worker)
        if arguments.part == "methods":
            time_methods(transfer, source, reference, arguments.runs, worker)
        elif arguments.part == "batch":
            time_batch(transfer, source, reference)
        else:
            time_lut(
                transfer, arguments.transfer.with_name("bromide"), source, reference, arguments.runs, worker
            )


if __name__ == "__main__":
    try:
        main()
    except (RuntimeError, FileNotFoundError) as error:
        sys.exit(f"looks: {error}")
