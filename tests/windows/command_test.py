"""command_test.py WINE TRANSFER OBJDUMP PICTURES

Runs transfer.exe as a user would, alone in a folder whose name needs more than one code page."""

import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

WINE, TRANSFER, OBJDUMP, PICTURES = sys.argv[1:]
SOURCE, REFERENCE = "żółw 写真.png", "образец 📷.png"


def grey_png(levels):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = struct.pack(">IIBBBBB", len(levels), 1, 8, 0, 0, 0, 0)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(bytes([0, *levels]))) +
            chunk(b"IEND", b""))


def only_level(png):
    """Of a picture of one grey pixel, which no filter changes."""
    return zlib.decompressobj().decompress(png[png.index(b"IDAT") + 4:])[1]


class Transfer(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="Ελλάδα é ")))
        shutil.copy(TRANSFER, self.folder)
        shutil.copy(Path(PICTURES, "source.png"), self.folder / SOURCE)
        shutil.copy(Path(PICTURES, "reference.png"), self.folder / REFERENCE)

    def transfer(self, *arguments, stdin=b"", status=0):
        result = subprocess.run([WINE, "transfer.exe", *arguments], cwd=self.folder, input=stdin, capture_output=True)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def refusal(self, *arguments, stdin=b""):
        lines = self.transfer(*arguments, stdin=stdin, status=1).stderr.decode().splitlines()
        self.assertEqual(len(lines), 1, lines)
        return lines[0]

    def read(self, name):
        return (self.folder / name).read_bytes()

    def test_it_and_the_c_library_need_only_the_systems_dlls(self):
        for file in TRANSFER, Path(TRANSFER).with_name("bromide_c.dll"):
            headers = subprocess.run([OBJDUMP, "-p", file], capture_output=True, text=True, check=True).stdout
            needed = set(re.findall(r"dll name: (\S+)\.dll", headers.lower()))
            self.assertEqual(needed - {"advapi32", "user32"}, {"kernel32", "msvcrt"})

    def test_a_photo_takes_the_references_level(self):
        (self.folder / SOURCE).write_bytes(grey_png([10]))
        (self.folder / REFERENCE).write_bytes(grey_png([26, 26]))
        (self.folder / "結果.png").write_bytes(b"earlier")
        self.transfer(SOURCE, "-r", REFERENCE, "-o", "結果.png")
        self.assertEqual(only_level(self.read("結果.png")), 26)
        self.assertEqual(set(os.listdir(self.folder)), {"transfer.exe", SOURCE, REFERENCE, "結果.png"})

    def test_pipes_carry_the_same_bytes_as_files(self):
        for kind, start in ("png", b"\x89PNG\r\n\x1a\n"), ("jpg", b"\xff\xd8"):
            job = "-r", REFERENCE, "--method", "auto"
            self.transfer(SOURCE, *job, "-o", f"a.{kind}")
            piped = self.transfer("-", *job, "-o", "-", "--format", kind, stdin=self.read(SOURCE)).stdout
            self.assertTrue(piped.startswith(start))
            self.assertEqual(piped, self.read(f"a.{kind}"))
        self.transfer("a.jpg", "-r", "a.png", "-o", "b.png")

    def test_a_table_is_saved_and_read_from_a_file_or_stdin(self):
        self.transfer(SOURCE, "-r", REFERENCE, "-o", "a.png", "--save-lut", "wygląd.cube", "--preview", "podgląd.png")
        self.assertTrue(self.read("podgląd.png").startswith(b"\x89PNG"))
        self.transfer(SOURCE, "--lut", "wygląd.cube", "-o", "b.png")
        self.transfer(SOURCE, "--lut", "-", "-o", "c.png", stdin=self.read("wygląd.cube"))
        self.assertEqual(self.read("b.png"), self.read("c.png"))

    def test_folders_wildcards_and_whole_paths(self):
        names = {"kadr ę 9.png", "kadr ę 10.png"}
        (self.folder / "zdjęcia").mkdir()
        for name in names:
            (self.folder / "zdjęcia" / name).write_bytes(grey_png([10]))
        self.transfer("zdjęcia", "-r", REFERENCE, "-o", "一\\")
        self.transfer("zdjęcia\\*.png", "-r", REFERENCE, "-o", "二/")
        self.transfer(f"{self.folder}/zdjęcia", "-r", f"Z:{self.folder / REFERENCE}".replace("/", "\\"), "-o", "三")
        for output in "一二三":
            self.assertEqual(set(os.listdir(self.folder / output)), names)
        (self.folder / "一" / "kadr ę 9.png").write_bytes(b"earlier")
        self.transfer("zdjęcia", "-r", REFERENCE, "-o", "一", "--skip-existing")
        self.assertEqual(self.read("一/kadr ę 9.png"), b"earlier")

    def test_an_input_is_known_under_its_other_names(self):
        os.link(self.folder / SOURCE, self.folder / "link.png")
        for name in SOURCE.upper(), "link.png":
            self.assertIn(f"would overwrite the input {SOURCE}", self.refusal(SOURCE, "-r", REFERENCE, "-o", name))

    def test_two_outputs_that_differ_only_in_case_clash(self):
        (self.folder / "other").mkdir()
        shutil.copy(self.folder / SOURCE, self.folder / "other" / SOURCE.upper())
        self.assertIn("would be written there", self.refusal(SOURCE, "other", "-r", REFERENCE, "-o", "out/"))

    def test_a_damaged_photo_is_named_and_leaves_the_output(self):
        self.transfer(SOURCE, "-r", REFERENCE, "-o", "a.jpg")
        earlier = self.read("a.jpg")
        for name, whole in ("błąd.png", self.read(SOURCE)), ("błąd.jpg", earlier):
            (self.folder / name).write_bytes(whole[:len(whole) // 2])
            self.assertIn(f"{name}: the file is truncated", self.refusal(name, "-r", REFERENCE, "-o", "a.jpg"))
        self.assertEqual(self.read("a.jpg"), earlier)

    def test_what_is_missing_is_named(self):
        (self.folder / "a.tif").write_bytes(b"II*\0" + bytes(100))
        (self.folder / "a.mp4").write_bytes(b"\0\0\0\x18ftypisom" + bytes(100))
        self.assertIn("TIFF", self.refusal("a.tif", "-r", REFERENCE, "-o", "b.png"))
        self.assertIn("video needs FFmpeg", self.refusal("a.mp4", "-r", REFERENCE, "-o", "b.mp4"))


unittest.main(argv=sys.argv[:1])
