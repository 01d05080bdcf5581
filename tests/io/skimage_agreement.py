"""Before rounding, `match` agrees with scikit-image on every ordered pair of photos in a folder.

usage: skimage_agreement.py DUMP_MATCH PHOTOS
"""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

SKIPPED = 77
# As a share of white. Curves are tables of float32, where scikit-image works in float64.
TOLERANCE = 3e-7

try:
    import numpy as np
    from numpy.typing import NDArray
    from skimage.exposure import match_histograms
except ImportError as error:
    print(f"skipped: {error}")
    sys.exit(SKIPPED)


def read_samples(path: Path, description: str) -> NDArray[Any]:
    width, height, channels, sample_type = description.split()
    return np.fromfile(path, sample_type).reshape(int(height), int(width), int(channels))


def largest_difference(dump_match: Path, source_path: Path, reference_path: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        descriptions = subprocess.check_output([dump_match, source_path, reference_path, folder], text=True)
        source, reference = (
            read_samples(Path(folder, name), description)
            for name, description in zip(("source", "reference"), descriptions.splitlines(), strict=True)
        )
        curves = np.fromfile(Path(folder, "curves"), np.float64).reshape(source.shape[2], -1)

    differences = []
    for channel, curve in enumerate(curves):
        ours = curve[source[..., channel]] / np.iinfo(source.dtype).max
        # Given one channel at a time, scikit-image leaves its result unrounded.
        theirs = match_histograms(source[..., channel], reference[..., channel])
        differences.append(np.abs(ours - theirs / np.iinfo(reference.dtype).max).max())
    return float(np.max(differences))


def main() -> int:
    dump_match, folder = (Path(argument) for argument in sys.argv[1:])
    photos = sorted(folder.glob("*"))
    if not photos:
        print(f"skipped: no photos in {folder}")
        return SKIPPED
    agree = True
    for source, reference in itertools.product(photos, repeat=2):
        difference = largest_difference(dump_match, source, reference)
        print(f"{source.name} to {reference.name}: {difference:.1e} of white")
        agree = agree and difference <= TOLERANCE
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
