"""The peer of `transfer` on a TIFF: scikit-image and tifffile, on all cores and at Bromide's level of Deflate.

usage: skimage_mosaic.py SOURCE REFERENCE OUTPUT
"""

import os
import sys

import tifffile
from skimage.exposure import match_histograms


def main() -> None:
    source_path, reference_path, output_path = sys.argv[1:]
    cores = len(os.sched_getaffinity(0))
    with tifffile.TiffFile(source_path) as file:
        page = file.pages.first
        matched = match_histograms(page.asarray(maxworkers=cores), tifffile.imread(reference_path), channel_axis=-1)
        tifffile.imwrite(
            output_path, matched, tile=page.tile, compression=page.compression, predictor=page.predictor, maxworkers=cores,
            compressionargs={"level": 1} if page.compression == tifffile.COMPRESSION.ADOBE_DEFLATE else None,
        )


if __name__ == "__main__":
    main()
