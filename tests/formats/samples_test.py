"""Every sample TIFF, WebP, HEIC, AVIF and clip, as a source and as a reference."""

import os
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
import tifffile
from command_case import TRANSFER, Case
from PIL import Image
from tools import gdal_info, probe

SAMPLES = Path(os.environ["BROMIDE_SAMPLES_DIR"])


class Samples(Case):
    def works(self, *words):
        done = subprocess.run([TRANSFER, *words], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_pictures(self):
        for path in (path for folder in ("tiff", "webp", "heif") for path in sorted((SAMPLES / folder).iterdir())):
            with self.subTest(name=path.name):
                self.works("in.png", "-r", path, "-o", "out.png")
                self.works(path, "-r", "ref.png", "--method", "auto", "-o", "out.jpg")
                Image.open("out.jpg").load()

    def test_tiffs_keep_their_pixels_and_their_place(self):
        for path in sorted((SAMPLES / "tiff").iterdir()):
            with self.subTest(name=path.name):
                self.works(path, "-r", path, "--strength", "0", "-o", "out.tif")
                before, after = (tifffile.TiffFile(name).pages for name in (path, "out.tif"))
                self.assertEqual(len(before), len(after))
                if before[0].photometric in (1, 2) and before[0].compression != 7:
                    np.testing.assert_array_equal(after[0].asarray(), before[0].asarray())
                else:
                    shown = [np.asarray(Image.open(name).convert("RGB"), int) for name in (path, "out.tif")]
                    self.assertLessEqual(np.abs(shown[0] - shown[1]).max(), 1)
                old, new = gdal_info(path), gdal_info("out.tif")
                for key in ("geoTransform", "coordinateSystem"):
                    self.assertEqual(new.get(key), old.get(key))
                self.assertEqual(new["bands"][0].get("noDataValue"), old["bands"][0].get("noDataValue"))

    def test_clips_keep_their_timing(self):
        for path in sorted((SAMPLES / "video").iterdir()):
            with self.subTest(name=path.name):
                fast = "deadline=realtime" if path.suffix == ".webm" else "preset=ultrafast"
                self.works(path, "-r", "ref.png", "--encoder-option", fast, "-o", path.name)
                (streams, times), (new_streams, new_times) = probe(path), probe(path.name)
                self.assertEqual(new_times, times)
                self.assertEqual([s["codec_name"] for s in new_streams], [s["codec_name"] for s in streams])


if __name__ == "__main__":
    unittest.main() if SAMPLES.is_dir() else sys.exit(77)
