"""A peer of `transfer --method distribution`: color-matcher's compound of histograms and Monge-Kantorovich.

usage: color_matcher_transfer.py SOURCE REFERENCE OUTPUT QUALITY
"""

import sys

import numpy as np
from color_matcher import ColorMatcher  # type: ignore[import-not-found, import-untyped, unused-ignore]
from PIL import Image


def main() -> None:
    source_path, reference_path, output_path, quality = sys.argv[1:]
    source = np.asarray(Image.open(source_path))
    reference = np.asarray(Image.open(reference_path))
    matched = ColorMatcher().transfer(src=source, ref=reference, method="hm-mkl-hm")
    pixels = np.clip(matched, 0, 255).astype(np.uint8)
    Image.fromarray(pixels).save(output_path, quality=int(quality), subsampling="4:2:0")


if __name__ == "__main__":
    main()
