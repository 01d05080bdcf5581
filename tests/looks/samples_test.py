"""samples_test.py TRANSFER SAMPLES: the methods on real photos."""

import io
import itertools
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms

TRANSFER, SAMPLES = sys.argv.pop(1), Path(sys.argv.pop(1))
FOREST, ISLAND, BOATS, LAKE = PHOTOS = [
    SAMPLES / "photos" / name
    for name in ("forest_path.jpg", "cloudy_island.png", "sunset_boats.jpg", "twilight_lake.jpg")
]
if not FOREST.exists():
    print("skipped: no sample photos")
    sys.exit(77)


def read(path):
    with Image.open(path) as picture:
        return np.asarray(picture.convert("RGB")).astype(np.float32)


def in_srgb(path):
    with Image.open(path) as picture:
        if "icc_profile" not in picture.info:
            return read(path)
        profile = ImageCms.ImageCmsProfile(io.BytesIO(picture.info["icc_profile"]))
        converted = ImageCms.profileToProfile(
            picture.convert("RGB"), profile, ImageCms.createProfile("sRGB"), 1
        )
        return np.asarray(converted).astype(np.float32)


def transfer(source, reference, *options, reader=read):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([TRANSFER, source, "-r", reference, "-o", f"{folder}/out.png", *options], check=True)
        return reader(f"{folder}/out.png")


def quantiles(pixels):
    axes = np.random.default_rng(0).normal(size=(32, 3)).astype(np.float32)
    positions = np.sort(axes / np.linalg.norm(axes, axis=1, keepdims=True) @ pixels.reshape(-1, 3)[::7].T)
    return positions[:, ((np.arange(1000) + 0.5) * positions.shape[1] / 1000).astype(int)]


class Samples(unittest.TestCase):
    def test_distribution_is_closer_than_curves_on_every_pair(self):
        own = {photo: quantiles(read(photo)) for photo in PHOTOS}
        for source, reference in itertools.permutations(PHOTOS, 2):
            wanted = own[reference]
            curves, joint = (
                np.abs(quantiles(transfer(source, reference, "--method", method)) - wanted).mean()
                for method in ("histogram", "distribution")
            )
            print(f"{source.name} to {reference.name}: {joint / curves:.2f}")
            self.assertLess(joint, 0.6 * curves)

    def test_the_trunks_are_not_purple(self):
        def purple(method):
            red, green, blue = np.moveaxis(transfer(FOREST, ISLAND, "--method", method), -1, 0)
            return (np.minimum(red, blue) > green + 6).mean()

        self.assertGreater(purple("histogram"), 0.1)
        self.assertLess(purple("distribution"), 0.001)

    def test_the_sky_keeps_its_smoothness(self):
        def steps(*options):
            sky = transfer(LAKE, FOREST, *options)
            return np.abs(np.diff(sky[: sky.shape[0] // 2], axis=1))

        exact = steps()
        self.assertLess(steps("--max-slope", "2").max(), exact.max() / 3)
        self.assertLess(steps("--keep-detail").max(), exact.max() / 3)

    def test_references_are_converted_to_the_space_of_the_source(self):
        for tagged in (SAMPLES / "jpeg/sideways_bench.jpg", SAMPLES / "jpeg/rocket.jpg"):
            for source, reference in ((ISLAND, tagged), (tagged, ISLAND)):
                result = transfer(source, reference, "--method", "distribution", reader=in_srgb)
                self.assertLess(np.abs(result.mean((0, 1)) - in_srgb(reference).mean((0, 1))).max(), 1.5)
            self.assertGreater(np.abs(read(tagged).mean((0, 1)) - in_srgb(tagged).mean((0, 1))).max(), 3)


unittest.main()
