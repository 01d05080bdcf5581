#!/usr/bin/env python3
"""Times Bromide's PNG writer against libvips', from pixels in memory to a file in memory, and compares the sizes."""

import argparse
import functools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyvips  # type: ignore[import-untyped]
from photos import make_photo

# Its default makes large files slowly, so the settings nearest to Bromide's size and speed race too.
VIPS_SETTINGS: dict[str, dict[str, object]] = {
    "libvips, defaults": {},
    "libvips, Paeth, level 1": {"filter": "paeth", "compression": 1},
    "libvips, Paeth, level 6": {"filter": "paeth"},
}

# The seconds that it took, and the file.
Writer = Callable[[], tuple[float, bytes]]


def bromide_write(program: Path, picture: Path, output: Path) -> tuple[float, bytes]:
    seconds = subprocess.run([program, picture, output], check=True, stdout=subprocess.PIPE).stdout
    return float(seconds), output.read_bytes()


def vips_write(pixels: Any, settings: dict[str, object]) -> tuple[float, bytes]:
    start = time.perf_counter()
    file = pixels.pngsave_buffer(keep="none", **settings)
    return time.perf_counter() - start, file


def race(program: Path, picture: Path, folder: Path, runs: int) -> None:
    pixels = pyvips.Image.new_from_file(picture).copy_memory()
    writers: dict[str, Writer] = {"Bromide": functools.partial(bromide_write, program, picture, folder / "out.png")}
    writers |= {name: functools.partial(vips_write, pixels, settings) for name, settings in VIPS_SETTINGS.items()}
    times: dict[str, list[float]] = {name: [] for name in writers}
    sizes = {}
    for _ in range(runs):
        for name, write in writers.items():
            seconds, file = write()
            if name not in sizes and (pyvips.Image.new_from_buffer(file, "") != pixels).max() != 0:
                raise RuntimeError(f"{name} wrote other pixels than those of {picture}")
            times[name].append(seconds)
            sizes[name] = len(file)

    print(f"\n{picture.name}: {pixels.width} x {pixels.height} x {pixels.bands}, {pixels.format}")
    print(f"{'':26} {'median ms':>10} {'x Bromide':>10} {'bytes':>11} {'x Bromide':>10}")
    for name in writers:
        median, ours = statistics.median(times[name]), statistics.median(times["Bromide"])
        print(f"{name:26} {1000 * median:10.1f} {median / ours:10.2f} {sizes[name]:11} {sizes[name] / sizes['Bromide']:10.3f}")


def main() -> None:
    built = Path(__file__).resolve().parent.parent / "build/bin/time_png"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", nargs="*", type=Path, help="PNGs or JPEGs; by default, a made-up 24 MP photo")
    parser.add_argument("--program", type=Path, default=built, help="time_png, which `./run peers` builds")
    parser.add_argument("--runs", type=int, default=3, help="timed runs of each writer (default 3)")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    if not arguments.program.is_file():
        parser.error(f"{arguments.program} does not exist: run `./run peers`, or give --program")
    pyvips.cache_set_max(0)
    print(f"libvips {pyvips.version(0)}.{pyvips.version(1)}, {len(os.sched_getaffinity(0))} cores")
    with tempfile.TemporaryDirectory() as folder:
        made_up = Path(folder, "photo.jpg")
        if not arguments.pictures:
            make_photo(made_up, 1, (110, 130, 145), 40)
        for picture in arguments.pictures or [made_up]:
            race(arguments.program, picture, Path(folder), arguments.runs)


if __name__ == "__main__":
    try:
        main()
    except (RuntimeError, pyvips.Error, subprocess.CalledProcessError) as error:
        sys.exit(f"png_writing: {error}")
