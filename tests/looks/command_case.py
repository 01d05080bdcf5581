"""What the tests of the `transfer` command share. Each takes the command's path as its first argument."""

import os
import pty
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image, PngImagePlugin

TRANSFER = os.path.abspath(sys.argv.pop(1))


def scene(seed=0, width=160, height=90):
    y, x = np.mgrid[:height, :width]
    waves = [
        110 + 50 * np.sin(x / (17 + 3 * seed)) + 35 * np.sin(y / (7 + 4 * c + seed) + c * seed)
        for c in range(3)
    ]
    return (np.stack(waves, -1) + np.random.default_rng(seed).integers(-3, 4, (height, width, 3))).astype(
        np.uint8
    )


def write(name, pixels, **options):
    Path(name).parent.mkdir(exist_ok=True)
    Image.fromarray(pixels).save(name, **options)


def read(name):
    with Image.open(name) as picture:
        return np.asarray(picture).astype(int)


def left_half(level=255, width=160, height=90):
    mask = np.zeros((height, width), np.uint8)
    mask[:, : width // 2] = level
    return mask


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def decoded(levels):
    return np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)


def encoded(light):
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * np.maximum(light, 0) ** (1 / 2.4) - 0.055)


SRGB_TO_P3 = np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]])


def png_chunk(name, data):
    info = PngImagePlugin.PngInfo()
    info.add(name, data)
    return info


def write_p3(name, srgb):
    """Pillow writes no cICP chunk, so this has Display P3's primaries and a gamma."""
    info = png_chunk(b"gAMA", (45455).to_bytes(4, "big"))
    points = (31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)
    info.add(b"cHRM", b"".join(value.to_bytes(4, "big") for value in points))
    write(name, p3_levels(srgb).round().astype(np.uint8), pnginfo=info)


def p3_levels(srgb):
    return (decoded(srgb / 255) @ SRGB_TO_P3.T) ** 0.45455 * 255


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        write("in.png", scene(1))
        write("ref.png", scene(2) // np.array([1, 2, 3], np.uint8))

    def transfer(self, line, status=0, says="", before=""):
        """Runs `before transfer line` in a shell. It must end with that status, and say those words or nothing."""
        script = f'{before} "$0" {line}'
        done = subprocess.run(
            ["bash", "-c", script, TRANSFER], capture_output=True, text=True, check=False, timeout=120
        )
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertIn(says, done.stderr)
        self.assertEqual(bool(says), bool(done.stderr), done.stderr)
        return done.stderr

    def on_a_terminal(self, line, stream="stderr"):
        """The status, and what the terminal that stands for that stream was sent."""
        ours, theirs = pty.openpty()
        status = subprocess.run([TRANSFER, *line.split()], check=False, timeout=120, **{stream: theirs}).returncode
        os.write(theirs, b"end")
        shown = b""
        while not shown.endswith(b"end"):
            shown += os.read(ours, 4096)
        os.close(ours)
        os.close(theirs)
        return status, shown[:-3].decode()

    def result(self, line):
        self.transfer(line + " -o out.png")
        return read("out.png")

    def assert_near(self, a, b, most=0):
        self.assertLessEqual(np.abs(a - b).max(), most)
