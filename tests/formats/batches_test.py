"""Folders of mixed formats."""

import os
import unittest

from command_case import Case, read, scene, write
from PIL import Image
from tools import difference, run


class Batches(Case):
    def test_each_format_is_kept_or_gets_its_default(self):
        for name in ("a.png", "b.jpg", "c.tif", "d.webp", "e.avif"):
            write(f"in/{name}", scene(1))
        run("ffmpeg -v error -f lavfi -i testsrc=d=0.1 in/f.mp4 in/g.avi")
        said = self.transfer("in -r ref.png -o out", says="PNG is written for 1 photo, in/e.avif")
        self.assertIn("skipped 2 files in other formats", said)
        formats = {name: Image.open(f"out/{name}").format for name in os.listdir("out")}
        self.assertEqual(formats, {"a.png": "PNG", "b.jpg": "JPEG", "c.tif": "TIFF", "d.webp": "WEBP", "e.png": "PNG"})
        self.transfer("in/e.avif in/f.mp4 in/g.avi -r ref.png --format tif -o named", says="MP4 is written for 1 clip")
        self.assertEqual(sorted(os.listdir("named")), ["e.tif", "f.mp4", "g.mp4"])
        self.transfer("in/e.avif -r ref.png -o - >piped")
        self.assertEqual(Image.open("piped").format, "PNG")

    def test_a_png_or_a_jpeg_wins_a_name(self):
        write("in/a.png", scene(1))
        write("in/b.JPG", scene(1))
        for name in ("a.avif", "b.tif", "c.tif", "c.webp"):
            write(f"in/{name}", scene(3))
        self.transfer("in -r ref.png -o own", says="skipped 1 file whose result would have another's name, in/a.avif")
        self.assertEqual(sorted(os.listdir("own")), ["a.png", "b.JPG", "b.tif", "c.tif", "c.webp"])
        self.transfer("in -r ref.png --format png -o all", says="skipped 3 files")
        self.assertEqual(sorted(os.listdir("all")), ["a.png", "b.png", "c.png"])
        for name in ("own/a.png", "all/a.png"):
            self.assertEqual(difference(read(name), self.result("in.png -r ref.png")), 0)
        self.transfer("in/a.png in/a.avif -r ref.png -o named", 1, "would be written there")

    def test_a_tiff_of_a_kind_that_is_not_read_is_skipped(self):
        write("in/a.png", scene(1))
        write("in/labels.tif", scene(1)[..., 0].astype("int32"))
        self.transfer("in -r in -o out", says="skipped 1 file in another format, labels.tif")
        self.assertEqual(os.listdir("out"), ["a.png"])

    def test_an_output_that_cannot_be_written_is_wrong_usage(self):
        self.transfer("in.png -r ref.png -o out.heic", 2, ".tif")


if __name__ == "__main__":
    unittest.main()
