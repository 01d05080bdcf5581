#!/usr/bin/env python3
"""Times `transfer` against scikit-image and Pillow, from two JPEGs to one, as whole processes."""

import argparse
import json
import os
import sys
import tempfile
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

import numpy as np
from photos import HEIGHT, WIDTH, make_pair, pixel_worker
from PIL import Image, JpegImagePlugin
from processes import MIB, Tool, parse_arguments, print_table, race, run_once, tool_of

HERE = Path(__file__).resolve().parent
OUTPUT_QUALITY = 95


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


def tools_for(transfer: Path, device: str, source: Path, reference: Path) -> list[Tool]:
    ours, theirs = source.with_name("ours.jpg"), source.with_name("theirs.jpg")
    command = [transfer, source, "-r", reference, "-o", ours, "--quality", OUTPUT_QUALITY, "--device", device]
    peer = [sys.executable, HERE / "skimage_transfer.py", source, reference, theirs, OUTPUT_QUALITY]
    peer_name = f"scikit-image {version('scikit-image')} + Pillow {version('pillow')}"
    return [tool_of(f"transfer --device {device}", ours, *command), tool_of(peer_name, theirs, *peer)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")
    arguments = parse_arguments(parser, runs=7)
    with tempfile.TemporaryDirectory() as folder, pixel_worker() as worker:
        source, reference = make_pair(folder, worker)
        input_mib = [path.stat().st_size / MIB for path in (source, reference)]

        tools = tools_for(arguments.transfer, arguments.device, source, reference)
        for each in tools:
            run_once(each)
        difference = worker.submit(check_agreement, source, tools[0].output, tools[1].output).result()
        results = race(tools, arguments.runs)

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
