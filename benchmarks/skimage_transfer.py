"""The peer of `transfer`: the same job as a user of scikit-image and Pillow would write it.

usage: skimage_transfer.py SOURCE REFERENCE OUTPUT QUALITY
"""

import sys

import numpy as np
from PIL import Image
from skimage.exposure import match_histograms


def main() -> None:
    source_path, reference_path, output_path, quality = sys.argv[1:]
    source = np.asarray(Image.open(source_path))
    reference = np.asarray(Image.open(reference_path))
    matched = match_histograms(source, reference, channel_axis=-1)
    Image.fromarray(matched).save(output_path, quality=int(quality), subsampling="4:2:0")


if __name__ == "__main__":
    main()
