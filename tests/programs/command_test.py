"""Runs the `bromide` command, whose path is the first argument, as a user would."""

import json
import math
import os
import subprocess
import sys
import tempfile
import unittest

import numpy as np
from PIL import Image

BROMIDE = sys.argv.pop(1)


def run(*arguments, **environment):
    return subprocess.run([BROMIDE, *arguments], capture_output=True, text=True, env={**os.environ, **environment})


class Devices(unittest.TestCase):
    def test_lists_every_backend(self):
        result = run("devices")
        self.assertEqual(result.returncode, 0)
        headings = [line for line in result.stdout.splitlines() if not line.startswith(" ")]
        self.assertEqual({line.split()[0].split(":")[0] for line in headings}, {"host", "cuda", "opencl"})

    def test_says_why_a_backend_is_absent(self):
        with tempfile.TemporaryDirectory() as empty:
            hidden = {"OCL_ICD_VENDORS": empty, "OCL_ICD_FILENAMES": "", "CUDA_VISIBLE_DEVICES": ""}
            self.assertRegex(run("devices", **hidden).stdout, r"cuda +absent: \w.*\nopencl +absent: no ")
            refused = run("bench", "--device", "opencl", **hidden)
        self.assertEqual(refused.returncode, 1)
        self.assertRegex(refused.stderr, r"\Abromide: cannot open opencl: no .*\n\Z")


class Files(unittest.TestCase):
    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())
        self.sheet = f"{self.folder}/sheet.png"

    def write(self, name, pixels):
        Image.fromarray(pixels).save(f"{self.folder}/{name}")
        return f"{self.folder}/{name}"


class Compare(Files):
    def test_one_wrong_pixel_is_measured_and_visible(self):
        pixels = np.full((1500, 2000, 3), 100, np.uint8)
        first = self.write("a.png", pixels)
        pixels[700, 1001, 1] += 30
        result = run("compare", first, self.write("b.png", pixels), "-o", self.sheet)
        psnr = 10 * math.log10(255**2 * pixels.size / 30**2)
        self.assertEqual(result.stdout, f"largest error: 30 of 255\nPSNR: {psnr:.2f} dB\n")
        sheet = np.asarray(Image.open(self.sheet))
        difference = sheet[40:500, sheet.shape[1] * 2 // 3 :]
        self.assertEqual((difference == (255, 255, 204)).all(axis=2).sum(), 1)

    def test_depths_and_channels_may_differ(self):
        grey = self.write("a.png", np.full((1, 1), 257 * 9, np.uint16))
        colour = self.write("b.png", np.array([[[9, 9, 9, 255]]], np.uint8))
        self.assertEqual(run("compare", grey, colour, "-o", self.sheet).stdout, "largest error: 0 of 65535\nPSNR: inf dB\n")

    def test_refusals_name_the_cause(self):
        wide, tall = self.write("a.png", np.zeros((2, 3), np.uint8)), self.write("b.png", np.zeros((3, 2), np.uint8))
        for arguments, cause in (([wide, tall], "is 3x2, but"), ([wide, wide, "-o", wide], "overwrite"), ([wide, "no.png"], "no.png")):
            result = run("compare", *arguments)
            self.assertEqual(result.returncode, 1)
            self.assertIn(cause, result.stderr)


class Verify(Files):
    def test_the_host_agrees_with_the_plain_loops(self):
        result = run("verify", "--device", "host", "--picture", self.sheet)
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertRegex(result.stdout, r"\ntable uint8 to uint64 +0 +0 +0 +ok\n")
        self.assertGreater(Image.open(self.sheet).width, 4 * 480)


class Bench(unittest.TestCase):
    def test_times_every_case_beside_its_floor(self):
        result = run("bench", "--device", "host", "--quick", "--json")
        self.assertEqual(result.returncode, 0, result.stderr)
        results = json.loads(result.stdout)["results"]
        ops = {row["case"].split()[0] for row in results}
        self.assertLessEqual({"histogram", "curve", "transfer", "table", "scan-x", "scan-y", "transpose", "add"}, ops)
        for row in results:
            self.assertGreater(row["seconds"], 0)
            self.assertGreater(row["floor_seconds"], 0)

    def test_prints_a_table(self):
        result = run("bench", "--device", "host", "--quick", "--only", "scan-x u64", "--threads", "1")
        self.assertRegex(result.stdout, r"threads: 1(.|\n)*\nscan-x u64 .*std::inclusive_scan")

    def test_wrong_usage_is_status_2(self):
        for arguments in ([], ["bench", "--only", "("], ["bench", "--only", "nothing"], ["bench", "--device", "metal"]):
            self.assertEqual(run(*arguments).returncode, 2, arguments)


unittest.main()
