"""Pillow, OpenCV and pngcheck read PNGs of several bands from the `bromide` command, whose path is the first argument."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

BROMIDE = sys.argv.pop(1)


class Readers(unittest.TestCase):
    def setUp(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.source, self.result = folder / "source.png", folder / "result.png"

    def pixels(self, sample_type, channels):
        """Noise above a flat area. No alpha is zero, so a blur of radius 0 changes nothing."""
        pixels = np.random.default_rng(1).integers(1, np.iinfo(sample_type).max, (1100, 1001, channels), sample_type)
        pixels[700:] = 9
        return pixels.squeeze()

    def rewrite(self):
        subprocess.run([BROMIDE, "blur", self.source, "--radius", "0", "--threads", "3", "-o", self.result], check=True)
        subprocess.run(["pngcheck", "-q", self.result], check=True)

    def test_pillow_reads_8_bits(self):
        for channels in (1, 2, 3, 4):
            pixels = self.pixels(np.uint8, channels)
            Image.fromarray(pixels).save(self.source, compress_level=0)
            self.rewrite()
            with Image.open(self.result) as image:
                np.testing.assert_array_equal(image, pixels)

    def test_opencv_reads_16_bits(self):
        for channels in (1, 4):
            pixels = self.pixels(np.uint16, channels)
            cv2.imwrite(self.source, pixels)
            self.rewrite()
            np.testing.assert_array_equal(cv2.imread(self.result, cv2.IMREAD_UNCHANGED), pixels)


unittest.main()
