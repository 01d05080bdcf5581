"""Pillow writes WebPs for the `transfer` command, whose path is the first argument, and reads its results."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms

TRANSFER = sys.argv.pop(1)
ORIENTATION, ARTIST = 0x0112, 0x013B


class Readers(unittest.TestCase):
    def setUp(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.source, self.result = folder / "source.webp", folder / "result.webp"
        self.noise = np.random.default_rng(1).integers(0, 256, (61, 83, 4), np.uint8)

    def rewrite(self):
        """Gives the result and the command's messages."""
        command = [TRANSFER, self.source, "-r", self.source, "--strength", "0", "-o", self.result]
        messages = subprocess.run(command, check=True, capture_output=True, text=True).stderr
        return self.enterContext(Image.open(self.result)), messages

    def test_lossless_stays_exact(self):
        self.noise[:9, :, 3] = 0
        Image.fromarray(self.noise).save(self.source, lossless=True, exact=True)
        np.testing.assert_array_equal(self.rewrite()[0], self.noise)

    def test_lossy_stays_lossy_and_close(self):
        y, x, c = np.indices(self.noise.shape)
        Image.fromarray((128 + 100 * np.sin(x / 40 + y / 55 + c)).astype(np.uint8)).save(self.source, quality=90)
        error = np.asarray(self.rewrite()[0], int) - np.asarray(self.enterContext(Image.open(self.source)))
        self.assertIn(b"VP8 ", self.result.read_bytes())
        self.assertLess(np.abs(error).mean(), 1)
        self.assertFalse(error[..., 3].any())

    def test_metadata_is_kept_and_the_picture_is_upright(self):
        profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        exif = Image.Exif()
        exif.update({ORIENTATION: 6, ARTIST: "Anna Atkins"})
        xmp = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"/>'
        pixels = self.noise[..., :3]
        Image.fromarray(pixels).save(self.source, lossless=True, icc_profile=profile, exif=exif, xmp=xmp)
        image = self.rewrite()[0]
        np.testing.assert_array_equal(image, np.rot90(pixels, -1))
        self.assertEqual(dict(image.getexif()), {ORIENTATION: 1, ARTIST: "Anna Atkins"})
        self.assertEqual((image.info["icc_profile"], image.info["xmp"]), (profile, xmp))

    def test_an_animation_gives_its_first_frame(self):
        first, second = Image.fromarray(self.noise[..., :3]), Image.fromarray(self.noise[..., 1:])
        first.save(self.source, lossless=True, save_all=True, append_images=[second])
        image, messages = self.rewrite()
        np.testing.assert_array_equal(image, first)
        self.assertIn("only the first picture", messages)


unittest.main()
