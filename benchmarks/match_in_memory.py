#!/usr/bin/env python3
"""Times Bromide's in-memory match of 24 MP RGB beside scikit-image's, on the same kind of pixels."""

import argparse
import json
import statistics
import subprocess
import timeit

import numpy as np
from skimage.exposure import match_histograms


def bromide_seconds(command: str) -> float:
    """`bench` checks the result before it times it."""
    arguments = [command, "bench", "--device", "host", "--json", "--only", "^transfer u8 6000x4000x3"]
    report = json.loads(subprocess.run(arguments, check=True, capture_output=True).stdout)
    return float(report["results"][0]["seconds"])


def scikit_image_seconds() -> float:
    source, noise = np.random.default_rng(1).integers(0, 256, (2, 4000, 6000, 3), dtype=np.uint8)
    reference = np.round(255 * (np.arange(256) / 255) ** 1.7).astype(np.uint8)[noise]
    times = timeit.repeat(lambda: match_histograms(source, reference, channel_axis=-1), number=1, repeat=5)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bromide", nargs="?", default="build/bin/bromide", help="the bromide command")
    ours, theirs = bromide_seconds(parser.parse_args().bromide), scikit_image_seconds()
    print(f"Bromide {ours * 1e3:.1f} ms, scikit-image {theirs * 1e3:.0f} ms: {theirs / ours:.1f}x")


if __name__ == "__main__":
    main()
