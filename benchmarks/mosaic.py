#!/usr/bin/env python3
"""Times `transfer` on a large RGB GeoTIFF against rio-hist, and against scikit-image with tifffile."""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import tifffile
from photos import make_pair, pixel_worker
from PIL import Image
from processes import parse_arguments, print_table, race, tool_of

TILE = 512
# Pixels of 10 m, from a point in UTM zone 33N.
GEO_TAGS = [
    (33550, "d", 3, (10, 10, 0), True),
    (33922, "d", 6, (0, 0, 0, 500000, 4600000, 0), True),
    (34735, "H", 12, (1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32633), True),
]


def make_mosaic(photo: Path, mosaic: Path, side: int, compression: str | None) -> None:
    pixels = np.asarray(Image.open(photo))
    height, width = (length // TILE * TILE for length in pixels.shape[:2])
    places = ((y % height, x % width) for y in range(0, side, TILE) for x in range(0, side, TILE))
    tiles = (pixels[y : y + TILE, x : x + TILE] for y, x in places)
    tifffile.imwrite(
        mosaic, tiles, shape=(side, side, 3), dtype=np.uint8, tile=(TILE, TILE), compression=compression,
        predictor=compression is not None, extratags=GEO_TAGS,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=20480, help="the mosaic's width and height (default 20480)")
    parser.add_argument("--compression", choices=("zlib", "lzw", "zstd"), help="tifffile's name for it (default none)")
    parser.add_argument("--rio", type=Path, help="the `rio` command of an environment with rio-hist, to race that too")
    arguments = parse_arguments(parser, runs=3)
    with tempfile.TemporaryDirectory() as folder, pixel_worker() as worker:
        source, reference, out = (Path(folder, name) for name in ("source.tif", "reference.tif", "out.tif"))
        for photo, mosaic, side in zip(make_pair(folder, worker), (source, reference), (arguments.side, 2048), strict=True):
            worker.submit(make_mosaic, photo, mosaic, side, arguments.compression).result()
        script = Path(__file__).with_name("skimage_mosaic.py")
        tools = [
            tool_of("Bromide", out, arguments.transfer, source, "-r", reference, "--device", arguments.device, "-o", out),
            tool_of("scikit-image and tifffile", out, sys.executable, script, source, reference, out),
        ]
        if arguments.rio:
            tools.append(tool_of("rio-hist", out, arguments.rio, "hist", source, reference, out))
        print_table(race(tools, arguments.runs))


if __name__ == "__main__":
    main()
