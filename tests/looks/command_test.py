"""command_test.py TRANSFER: runs the command on pictures that it makes."""

import os
import pty
import shutil
import subprocess
import unittest
from pathlib import Path

import numpy as np
from command_case import TRANSFER, Case, left_half, read, scene, write
from PIL import Image, PngImagePlugin


class Looks(Case):
    def test_strength_runs_from_the_source_to_the_result(self):
        for method in ("histogram", "linear", "distribution"):
            line = f"in.png -r ref.png --method {method}"
            whole = self.result(line)
            self.assert_near(whole.mean((0, 1)), read("ref.png").mean((0, 1)), 1.5)
            self.assert_near(self.result(line + " --strength 0 --dither --keep-detail"), read("in.png"))
            self.assert_near(self.result(line + " --strength 0.5"), (whole + read("in.png")) / 2, 1)

    def test_only(self):
        luma = [0.299, 0.587, 0.114]
        self.assert_near(self.result("in.png -r ref.png --only colour") @ luma, read("in.png") @ luma, 0.6)
        self.assert_near(
            self.result("in.png -r ref.png --only tone") @ luma, self.result("in.png -r ref.png") @ luma, 1
        )

    def test_a_mask_measures_as_a_crop_does(self):
        write("half.png", scene(1)[:, :80])
        write("ref_half.png", read("ref.png").astype(np.uint8)[:, :80])
        expected = self.result("half.png -r ref_half.png")
        cut_out = np.dstack([np.zeros((90, 160, 3), np.uint8), left_half()])
        opaque = np.dstack([left_half()] * 3 + [np.full((90, 160), 254, np.uint8)])
        masks = {
            "grey.png": left_half(),
            "ones.png": left_half(1),
            "bits.png": left_half() > 0,
            "alpha.png": cut_out,
            "faint.png": np.maximum(cut_out, 127),
            "opaque.png": opaque,
            "deep.png": left_half().astype(np.uint16) * 257,
            "lossy.jpg": left_half(),
        }
        for name, mask in masks.items():
            with self.subTest(name):
                write(name, mask)
                self.assert_near(
                    self.result(f"in.png -r ref.png --mask {name} --reference-mask {name}")[:, :80], expected
                )

    def test_stray_transparent_pixels_do_not_undo_a_mask(self):
        line = "in.png -r ref.png --confine --mask"
        write("plain.png", left_half())
        expected = self.result(f"{line} plain.png")
        alpha = np.full((90, 160), 255, np.uint8)
        alpha[0, -3:] = 0
        for white in (255, 1):
            write("stray.png", np.dstack([left_half(white)] * 3 + [alpha]))
            self.assert_near(self.result(f"{line} stray.png"), expected)

        write("cut_out.png", np.dstack([scene(3), left_half()]))
        self.assert_near(self.result(f"{line} cut_out.png"), expected)

        write("soft.png", np.dstack([scene(3), alpha]))
        self.transfer(f"{line} soft.png -o out.png", 0, "soft.png: some of it is transparent")
        alpha[:30] = 0
        write("unclear.png", np.dstack([left_half(), alpha]))
        self.transfer(f"{line} unclear.png -o out.png", 0, "unclear.png: some of it is transparent")

    def test_confine_and_feather(self):
        mask = left_half()
        mask[:, 80:90] = 51
        write("mask.png", mask)
        line = "in.png -r ref.png --mask mask.png"
        whole, source = self.result(line), read("in.png")
        self.assert_near(
            self.result(line + " --confine"), source + (whole - source) * mask[..., None] / 255, 0.7
        )
        soft = self.result(line + " --confine --feather 20")
        self.assert_near(soft[:, :69], whole[:, :69])
        self.assert_near(soft[:, 101:], source[:, 101:])
        share = (soft - source)[..., 2].mean(0) / (whole - source)[..., 2].mean(0)
        self.assertLess(np.abs(np.diff(share)).max(), 0.1)

    def test_a_mask_fits_the_photo_as_it_is_shown(self):
        exif = Image.Exif()
        exif[0x0112] = 6
        write("turned.png", np.rot90(scene(1)).copy(), exif=exif)
        write("mask.png", left_half())
        options = "-r ref.png --mask mask.png --confine"
        self.assert_near(self.result("turned.png " + options), self.result("in.png " + options))

    def test_what_would_surprise_gets_a_warning(self):
        write("dim.png", left_half(2))
        self.transfer("in.png -r ref.png --mask dim.png --confine -o out.png", 0, "nowhere white")
        self.transfer("in.png -r ref.png --nodata 0 -o out.jpg", 0, "JPEG is lossy")

    def test_bad_masks(self):
        write("black.png", left_half(0))
        write("small.png", left_half(255, 16, 9))
        for option in ("--mask", "--reference-mask"):
            self.transfer(
                f"in.png -r ref.png -o out.png {option} black.png", 1, "black.png: the mask is empty"
            )
            self.transfer(
                f"in.png -r ref.png -o out.png {option} small.png",
                1,
                "160x90, but the mask small.png is 16x9",
            )
        self.assertFalse(Path("out.png").exists())

    def test_nodata(self):
        write("in.png", np.array([[0, 0, 0, 0, 10, 20, 30, 40]], np.uint16))
        write("ref.png", np.array([[100, 110, 0, 120, 130]], np.uint16))
        self.assertEqual(
            self.result("in.png -r ref.png --nodata 0").tolist(), [[0, 0, 0, 0, 100, 110, 120, 130]]
        )

    def test_references_are_pooled(self):
        write("other.png", scene(3))
        write("both.png", np.vstack([read("ref.png").astype(np.uint8), scene(3)]))
        self.assert_near(self.result("-r ref.png -r other.png in.png"), self.result("in.png -r both.png"))

    def test_a_saved_look_gives_the_same_picture(self):
        for options, saving, most in (
            ("--method distribution", "", 0),
            ("--method linear", "", 1),
            ("", "--lut-1d", 0),
            ("--method distribution --only tone --strength 0.6", "--lut-size 65", 2),
        ):
            with self.subTest(options):
                direct = self.result(f"in.png -r ref.png {options}")
                self.transfer(f"in.png -r ref.png {options} --save-lut look.cube {saving}")
                self.assert_near(self.result("in.png --lut look.cube"), direct, most)

    @unittest.skipUnless(shutil.which("ffmpeg"), "needs ffmpeg")
    def test_ffmpeg_agrees(self):
        ours = self.result("in.png -r ref.png --method distribution --save-lut look.cube")
        subprocess.run("ffmpeg -v error -i in.png -vf lut3d=look.cube theirs.png".split(), check=True)
        self.assert_near(read("theirs.png"), ours, 2)

    def test_a_grey_photo_stays_grey_under_a_lut(self):
        self.transfer("in.png -r ref.png --method linear --save-lut look.cube")
        write("grey.png", scene(1)[..., 0].copy())
        self.transfer("grey.png --lut look.cube -o out.png", 0, "it is grey and stays so")
        self.assertEqual(read("out.png").shape, (90, 160))

    def test_preview(self):
        self.transfer("in.png -r ref.png --preview sheet.png")
        self.assertEqual(sorted(os.listdir()), ["in.png", "ref.png", "sheet.png"])
        self.assertGreater(read("sheet.png").shape[1], 3 * 160)
        self.transfer("in.png -r ref.png -o same.png --preview same.png", 1, "would be written there")

    def test_wrong_usage(self):
        for line, says in (
            ("-r ref.png --save-lut a.cube --dither", "no LUT can hold --dither"),
            ("-r ref.png --save-lut a.cube --keep-detail", "no LUT can hold --keep-detail"),
            ("-r ref.png --save-lut a.cube --nodata 0", "no LUT can hold --nodata"),
            ("-r ref.png --save-lut a.cube --mask in.png --confine", "no LUT can hold --confine"),
            ("-r ref.png --save-lut a.cube --lut-1d --method linear", "--lut-1d holds only"),
            ("-r ref.png --save-lut a.txt", "must end in .cube"),
            ("-r ref.png --lut a.cube", "--lut gives one"),
            ("-r ref.png --method best", "--method"),
            ("-r ref.png --strength 1.5", "--strength"),
            ("-r ref.png --strength nan", "--strength"),
            ("-r ref.png --confine", "--mask"),
            ("-r ref.png --nodata 0.5", "whole number"),
            ("ref.png -r ref.png", "need a folder"),
        ):
            self.transfer(f"in.png {line} -o out.png", 2, says)
        self.transfer("in.png -r ref.png", 2, "--output is required")
        self.assertEqual(sorted(os.listdir()), ["in.png", "ref.png"])


class Batches(Case):
    def test_a_bad_file_does_not_stop_the_rest(self):
        for number in range(5):
            write(f"card/{number}.PNG", scene(number))
        Path("card/2.PNG").write_bytes(b"not a picture")
        Path("card/._0.PNG").write_bytes(b"resource fork")
        Path("card/notes.txt").write_text("not a photo")
        said = self.transfer("card -r ref.png -o done/today", 1, "card/2.PNG: ")
        self.assertEqual(said.splitlines()[1:], ["transfer: 1 of 5 photos failed"])
        self.assertEqual(sorted(os.listdir("done/today")), ["0.PNG", "1.PNG", "3.PNG", "4.PNG"])
        self.assert_near(read("done/today/1.PNG"), self.result("in.png -r ref.png"))

    def test_a_bad_first_file_does_not_lose_the_lut_or_the_preview(self):
        Path("a.png").write_bytes(b"not a picture")
        self.transfer(
            "a.png in.png -r ref.png --sequence pooled --save-lut l.cube --preview p.png --method linear",
            1,
            "a.png",
        )
        self.assertTrue(Path("l.cube").exists() and Path("p.png").exists())

    def test_a_lut_or_preview_that_cannot_be_written_stops_the_batch(self):
        for option in ("--save-lut absent/a.cube", "--preview absent/a.png"):
            said = self.transfer(f"in.png ref.png -r ref.png -o done --sequence pooled {option}", 1, "absent")
            self.assertEqual((said.count("\n"), os.listdir("done")), (1, []))

    def test_format(self):
        self.transfer("in.png ref.png -r ref.png -o done --format jpeg")
        self.assertEqual(sorted(os.listdir("done")), ["in.jpeg", "ref.jpeg"])

    def test_a_preview_alone_shows_the_first_photo_that_can_be_read(self):
        Path("a.png").write_bytes(b"not a picture")
        self.transfer("a.png in.png -r ref.png --preview batch.png", 1, "a.png")
        self.transfer("in.png -r ref.png --preview single.png")
        self.assert_near(read("batch.png"), read("single.png"))

    def test_a_grey_photo_has_the_same_preview_in_a_batch(self):
        write("grey.png", scene(1)[..., 0].copy())
        self.transfer("grey.png in.png -r ref.png -o done --preview batch.png")
        self.transfer("grey.png -r ref.png --preview single.png")
        self.assert_near(read("batch.png"), read("single.png"))

    def test_a_reference_is_read_once_for_photos_of_one_kind(self):
        for number in range(3):
            write(f"grey/{number}.png", scene(number)[..., 0].copy())
        for sequence in ("each", "pooled", "smooth"):
            line = [TRANSFER, *f"grey -r /dev/stdin -o done --sequence {sequence}".split()]
            subprocess.run(line, input=Path("ref.png").read_bytes(), check=True)

    def test_a_bad_reference_is_reported_once(self):
        write("small.png", left_half(255, 16, 9))
        for sequence in ("each", "pooled", "smooth"):
            for options, says in (
                ("-r ref.png -r absent.png", "absent.png: cannot open"),
                ("-r ref.png --reference-mask small.png", "ref.png: its size is 160x90"),
            ):
                said = self.transfer(f"in.png ref.png {options} -o done --sequence {sequence}", 1, says)
                self.assertEqual(said.count("\n"), 1)
        self.assertEqual(os.listdir("done"), [])

    def test_an_option_that_does_not_suit_is_reported_once_for_each_cause(self):
        for number in range(6):
            write(f"card/{number}.png", scene(number) if number != 4 else scene(4, 16, 9))
        write("small.png", left_half(255, 16, 9))
        said = self.transfer("card -r ref.png --mask small.png -o done", 1, "but the mask small.png is 16x9")
        self.assertEqual(said.splitlines()[1:], ["transfer: 5 of 6 photos failed"])
        self.assertEqual(os.listdir("done"), ["4.png"])
        said = self.transfer("card -r ref.png --nodata 256 -o done", 1, "it has 8 bits")
        self.assertEqual(said.splitlines()[1:], ["transfer: 6 of 6 photos failed"])

    def test_one_lut_serves_photos_of_every_kind(self):
        self.transfer("in.png -r ref.png --method linear --save-lut look.cube")
        grey = scene(1)[..., 0].copy()
        kinds = (scene(1), np.dstack([scene(2), grey]), grey, grey.astype(np.uint16) * 257, scene(3))
        for number, pixels in enumerate(kinds):
            write(f"card/{number}.png", pixels)
        options = "--lut look.cube --only tone --strength 0.8"
        self.transfer(f"card {options} -o done")
        for number in range(len(kinds)):
            self.assert_near(read(f"done/{number}.png"), self.result(f"card/{number}.png {options}"))

    def test_frames_are_compared_with_the_first_that_has_pixels(self):
        linear = PngImagePlugin.PngInfo()
        linear.add(b"gAMA", (100000).to_bytes(4, "big"))
        write("frames/0.png", np.zeros((9, 9, 4), np.uint8))
        for number in range(1, 4):
            write(f"frames/{number}.png", scene(number), pnginfo=linear if number < 3 else None)
        for options in ("-r ref.png --sequence pooled", "-r ref.png --sequence smooth", "--sequence smooth"):
            said = self.transfer(f"frames -o done {options}", 0, "frames/0.png: every pixel is transparent")
            self.assertEqual(said.count("\n"), 2)
            self.assertIn("frames/3.png: its colour profile is not that of frames/1.png", said)

    def test_clashes_are_refused_before_any_work(self):
        write("other/in.png", scene(3))
        write("in.jpg", scene(3))
        self.transfer("ref.png in.png other/in.png -r ref.png -o done", 1, "both in.png and other/in.png")
        self.transfer("in.png in.jpg -r ref.png -o done --format jpg", 1, "both in.jpg and in.png")
        self.transfer("other -r ref.png -o other", 1, "would overwrite the input")
        self.transfer("in.png ref.png -r ref.png -o done --save-lut a.cube", 2, "--sequence pooled")
        self.transfer("absent/ -r ref.png -o done", 1, "absent/: cannot open")
        self.assertFalse(Path("done").exists())
        Path("done").mkdir()
        self.transfer("done -r ref.png -o more", 1, "no PNG or JPEG")

    def test_skip_existing_resumes_with_the_same_results(self):
        for number in range(4):
            write(f"frames/{number}.png", scene(number))
        for sequence in ("each", "pooled", "smooth"):
            line = f"frames -r ref.png -o {sequence} --sequence {sequence} --skip-existing"
            self.transfer(line)
            whole = Path(sequence, "2.png").read_bytes()
            Path(sequence, "2.png").unlink()
            Path(sequence, "0.png").write_bytes(b"kept")
            self.transfer(line)
            self.assertEqual(Path(sequence, "2.png").read_bytes(), whole)
            self.assertEqual(Path(sequence, "0.png").read_bytes(), b"kept")
            self.transfer(line)

    def test_a_blinking_light_does_not_move_a_pooled_look(self):
        for number in range(10):
            frame = scene(1)
            frame[:17, :17] = 255 if number % 2 else frame[:17, :17]
            write(f"frames/{number}.png", frame)

        def blink(sequence):
            self.transfer(f"frames -r ref.png -o {sequence} --sequence {sequence}")
            return np.abs(read(f"{sequence}/4.png") - read(f"{sequence}/5.png"))[17:].mean()

        self.assertEqual(blink("pooled"), 0)
        self.assertLess(blink("smooth"), blink("each") / 5)

    def test_smooth_removes_flicker_in_natural_order(self):
        count = 90
        drift = np.linspace(0.7, 1.2, count)
        gains = drift + np.random.default_rng(1).uniform(-0.06, 0.06, count)
        for number, gain in enumerate(gains):
            write(f"frames/frame{number}.png", (scene(1) * gain).round().astype(np.uint8))
        Path("frames/frame40b.png").write_bytes(b"")
        self.transfer("frames -o done --sequence smooth", 1, "frame40b.png")
        after = (
            np.array([read(f"done/frame{number}.png").mean() for number in range(count)]) / scene(1).mean()
        )
        self.assertLess(np.diff(after - drift).std(), np.diff(gains - drift).std() / 10)
        self.assert_near(after, drift, 0.03)

    def test_smooth_leaves_a_wholly_transparent_frame_alone(self):
        for number, alpha in enumerate((255, 0, 255)):
            write(f"frames/{number}.png", np.dstack([scene(1), np.full((90, 160), alpha, np.uint8)]))
        write("dark.png", scene(2) // 2)
        self.transfer("frames -r dark.png -o done --sequence smooth", 0, "nothing to match")
        self.assert_near(read("done/1.png"), read("frames/1.png"))
        self.assertLess(read("done/0.png").mean(), read("frames/0.png").mean())

    def test_a_terminal_gets_a_bar_with_the_time_left(self):
        # The second photo comes through a pipe, which holds the run until it is long enough for a bar.
        os.mkfifo("slow.png")
        ours, theirs = pty.openpty()
        with subprocess.Popen([TRANSFER, *"in.png slow.png -r ref.png -o done".split()], stderr=theirs):
            subprocess.run("(sleep 1; cat in.png) >slow.png", shell=True, check=True)
        self.assertRegex(os.read(ours, 4096).decode(), r"\[#+ *\] +\d+%, \d+:\d\d left")


unittest.main()
