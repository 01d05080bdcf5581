"""command_files_test.py TRANSFER: folders, pipes, colour spaces, numbers, and machines that are short of something."""

import os
import subprocess
import time
import unittest
from pathlib import Path

import numpy as np
from command_case import TRANSFER, Case, contents, encoded, left_half, p3_levels, png_chunk, read, scene, write, write_p3

# No thread starts when one stack is larger than all the memory that the process may have.
NO_THREADS = "prlimit --as=3221225472 --stack=4294967296"

# Root may write anywhere, unless it gives that up.
AS_A_USER = "setpriv --bounding-set -dac_override" if os.geteuid() == 0 else ""


def write_frames(count):
    for number in range(count):
        write(f"frames/{number}.png", scene(number))


class Threads(Case):
    def test_the_job_is_the_same_with_any_number_of_threads_or_none(self):
        write_frames(20)
        for sequence in ("each", "pooled", "smooth"):
            line = f"frames -r ref.png -r in.png --sequence {sequence}"
            self.transfer(f"{line} -o one --threads 1")
            self.transfer(f"{line} -o many --threads 16")
            self.transfer(f"{line} -o none --threads 16", before=NO_THREADS)
            self.assertEqual(len(contents("one")), 20)
            self.assertTrue(contents("one") == contents("many") == contents("none"))

    def test_threads_says_how_many_photos_are_open_at_once(self):
        names = [f"{number}.png" for number in range(6)]
        for name in names:
            os.mkfifo(name)
        for threads in (1, 4):
            line = [TRANSFER, *names, *f"-r ref.png -o done --threads {threads}".split()]
            with subprocess.Popen(line) as running:
                pipes = [open(name, "wb") for name in names[:threads]]
                time.sleep(0.2)
                with self.assertRaises(OSError):
                    os.open(names[threads], os.O_WRONLY | os.O_NONBLOCK)
                if threads == 1:
                    self.assertEqual(len(os.listdir(f"/proc/{running.pid}/task")), 1)
                for number, name in enumerate(names):
                    with pipes[number] if number < threads else open(name, "wb") as pipe:
                        pipe.write(Path("in.png").read_bytes())
            self.assertEqual(running.returncode, 0)


class Outputs(Case):
    def test_an_empty_file_is_not_done(self):
        write_frames(2)
        self.transfer("frames -r ref.png -o done")
        whole = contents("done")
        Path("done/1.png").write_bytes(b"")
        self.transfer("frames -r ref.png -o done --skip-existing")
        self.assertEqual(contents("done"), whole)

    def test_a_folder_that_takes_no_file_stops_the_job_with_one_message(self):
        write_frames(40)
        Path("locked").mkdir(0o555)
        for sequence in ("each", "pooled", "smooth"):
            line = f"frames -r ref.png --threads 16 --sequence {sequence}"
            for folder, before in (("locked", AS_A_USER), ("small", "ulimit -f 1;")):
                said = self.transfer(f"{line} -o {folder}", 1, "--skip-existing", before)
                self.assertEqual((said.count("\n"), os.listdir(folder)), (1, []))

    def test_one_protected_file_fails_alone(self):
        write_frames(3)
        write("done/0.png", scene())
        Path("done/0.png").chmod(0o444)
        self.transfer("frames -r ref.png -o done --threads 1", 1, "1 of 3 photos failed", AS_A_USER)
        self.assertEqual(len(os.listdir("done")), 3)

    def test_stdout_gets_the_format_of_the_source_or_the_one_named(self):
        write("in.jpg", scene(1))
        Path("misnamed.png").write_bytes(Path("in.jpg").read_bytes())
        for source, options, name in (
            ("in.png", "", "a.png"),
            ("misnamed.png", "", "a.jpg"),
            ("in.jpg", "--format png", "a.png"),
            ("in.png", "--format jpg", "a.jpg"),
        ):
            self.transfer(f"{source} -r ref.png -o {name}")
            self.transfer(f"{source} -r ref.png -o - {options} >named")
            self.transfer(f"- -r ref.png -o - {options} | cat >piped", before=f"cat {source} |")
            self.assertTrue(Path(name).read_bytes() == Path("named").read_bytes() == Path("piped").read_bytes())
        self.assertFalse(Path("-").exists())

    def test_what_stdout_cannot_take(self):
        self.assertEqual(self.on_a_terminal("in.png -r ref.png -o -", "stdout"), (2, ""))
        self.transfer("in.png ref.png -r ref.png -o -", 2, "stdout holds one picture")
        self.transfer("in.png -r ref.png -o - >/dev/full", 1, "stdout: cannot write")


class Folders(Case):
    def test_what_is_skipped_is_counted(self):
        write_frames(2)
        for name in ("b.GIF", "a.cr3", "c.bmp", "notes.txt", "0.png.xmp", ".hidden.gif"):
            Path("frames", name).write_text("something")
        said = self.transfer("frames -r ref.png -o done", 0, "skipped 3 files in other formats, such as a.cr3")
        self.assertEqual((said.count("\n"), sorted(os.listdir("done"))), (1, ["0.png", "1.png"]))

    def test_pipes_and_devices_in_a_folder_are_skipped(self):
        write_frames(2)
        os.mkfifo("frames/pipe.jpg")
        os.symlink("/dev/null", "frames/device.png")
        os.symlink("../in.png", "frames/link.png")
        Path("frames/folder.png").mkdir()
        self.transfer("frames -r ref.png -o done", 0, "skipped 2 entries that are not regular files")
        self.assertEqual(sorted(os.listdir("done")), ["0.png", "1.png", "link.png"])
        self.transfer("in.png -r frames -o out.png", 0, "skipped 2 entries")

    def test_a_folder_of_references_is_pooled(self):
        write_frames(2)
        write("masks/0.png", left_half())
        write("masks/1.png", 255 - left_half())
        each = "in.png -r frames/0.png -r frames/1.png"
        self.assert_near(self.result("in.png -r frames"), self.result(each))
        self.assert_near(
            self.result("in.png -r frames --reference-mask masks"),
            self.result(f"{each} --reference-mask masks/0.png --reference-mask masks/1.png"),
        )
        self.transfer("in.png -r frames -o frames/1.png", 1, "would overwrite the input")

    def test_a_pattern_after_r_gets_a_warning(self):
        write_frames(3)
        write("shoot/a.png", scene())
        for line in ("shoot -r frames/*.png", "-r frames/*.png shoot/"):
            self.transfer(f"{line} -o done", 0, "-r takes one name, so frames/1.png and 1 more are sources")
        self.transfer("-r frames/0.png frames/1.png frames/2.png -o done")
        self.transfer("-r ref.png frames/*.png shoot -o done")


class Pipes(Case):
    def test_a_piped_reference_serves_grey_and_colour(self):
        write("grey.png", scene(1)[..., 0].copy())
        write("mask.png", left_half())
        self.transfer("in.png grey.png -r ref.png -r in.png --reference-mask mask.png -o files")
        self.transfer("in.png grey.png -r <(cat ref.png) -r in.png --reference-mask <(cat mask.png) -o pipes")
        self.assertEqual(contents("pipes"), contents("files"))

    def test_piped_sources_can_be_read_twice(self):
        for sequence in ("pooled", "smooth"):
            line = f"-r ref.png --sequence {sequence}"
            self.transfer(f"in.png ref.png {line} -o files")
            self.transfer(f"/dev/fd/3 /dev/fd/4 {line} -o pipes 3< <(cat in.png) 4< <(cat ref.png)")
            self.assertEqual(sorted(contents("pipes").values()), sorted(contents("files").values()))

    def test_any_one_input_may_be_stdin(self):
        self.transfer("in.png -r ref.png --method linear --save-lut look.cube")
        write("mask.png", left_half())
        for line, name in (
            ("in.png -r {}", "ref.png"),
            ("in.png -r ref.png --mask {}", "mask.png"),
            ("in.png --lut {}", "look.cube"),
        ):
            self.assert_near(self.result(f"{line.format('-')} <{name}"), self.result(line.format(name)))
        self.transfer("- -r - -o out.png <in.png", 2, "only one input")
        self.transfer("- -r ref.png -o in.png <in.png", 1, "would overwrite the input stdin")
        self.transfer("- -r ref.png -o out.png </dev/null", 1, "stdin: the file is empty")
        self.assertEqual(self.on_a_terminal("- -r ref.png -o out.png", "stdin")[0], 1)

    def test_a_stream_that_is_no_picture_is_not_read_to_its_end(self):
        self.transfer("- -r ref.png -o out.png", 1, "stdin: ", "ulimit -v 2000000; yes 2>/dev/null |")
        self.transfer("in.png --lut - -o out.png", 1, "stdin: line ", "ulimit -v 2000000; yes 2>/dev/null |")


class ColourSpaces(Case):
    def test_as_stored_converts_no_reference(self):
        write("tagged.png", scene(1), pnginfo=png_chunk(b"gAMA", (50994).to_bytes(4, "big")))
        self.assertIn("tagged.png's gAMA", self.transfer("tagged.png -r in.png -o out.png", 0, "--as-stored"))
        self.assertGreater(np.abs(read("out.png") - scene(1)).max(), 5)
        self.assert_near(self.result("tagged.png -r in.png --as-stored"), scene(1))
        self.assert_near(self.result("in.png -r tagged.png --as-stored"), scene(1))

    def test_a_lut_gives_one_look_in_any_colour_space(self):
        self.transfer("in.png -r ref.png --method distribution --max-slope 2 --save-lut look.cube")
        write_p3("p3.png", scene(1))
        expected = p3_levels(self.result("in.png --lut look.cube"))
        self.assertGreater(np.abs(self.result("p3.png --lut look.cube") - expected).max(), 10)
        # The table doubles the rounding of the two 8-bit photos.
        errors = np.abs(self.result("p3.png --lut look.cube --lut-space sRGB") - expected)
        self.assertTrue(errors.max() < 4 and errors.mean() < 0.6, (errors.max(), errors.mean()))
        self.assert_near(self.result("in.png --lut look.cube --lut-space srgb"), self.result("in.png --lut look.cube"))

        write("mask.png", left_half())
        confined = self.result("p3.png --lut look.cube --lut-space srgb --mask mask.png --confine")
        self.assert_near(confined[:, 80:], read("p3.png")[:, 80:])

    def test_a_lut_keeps_the_shadows_of_a_photo_in_linear_light(self):
        Path("root.cube").write_text("LUT_1D_SIZE 3\n0 0 0\n0.8 0.8 0.8\n1 1 1\n")
        light = np.linspace(0, 0.05, 1000)[None]
        write("linear.png", (light * 65535).round().astype(np.uint16), pnginfo=png_chunk(b"gAMA", b"\0\1\x86\xa0"))
        result = self.result("linear.png --lut root.cube --lut-space srgb")
        self.assert_near(encoded(result / 65535) * 255, encoded(light) * 1.6 * 255, 1.5)

    def test_a_saved_lut_may_be_for_another_colour_space(self):
        write_p3("p3.png", scene(1))
        write_p3("p3_ref.png", read("ref.png"))
        direct = self.result("p3.png -r p3_ref.png --method linear --strength 0.8 --save-lut a.cube --lut-space srgb")
        self.assert_near(p3_levels(self.result("in.png --lut a.cube")), direct, 3)

    def test_wrong_usage(self):
        for line, says in (
            ("-r ref.png --lut-space srgb", "needs --lut or --save-lut"),
            ("--lut a.cube --lut-space mine", "display-p3"),
            ("--lut a.cube --as-stored", "--lut gives one"),
            ("-r ref.png --save-lut a.cube --lut-1d --lut-space srgb", "--lut-1d cannot hold"),
        ):
            self.transfer(f"in.png {line} -o out.png", 2, says)


class Numbers(Case):
    def test_numbers_are_decimal(self):
        write("mask.png", left_half())
        write_frames(12)
        for line in (
            "--quality {}",
            "--dither --seed {}",
            "--mask mask.png --confine --feather {}",
            "--max-slope {}",
            "--sequence smooth --neighbours {}",
        ):
            for number in ("10", "010", "1e1"):
                self.transfer(f"frames -r ref.png --format jpg -o {number} " + line.format(number))
            self.assertTrue(contents("10") == contents("010") == contents("1e1"), line)
        self.transfer("in.png -r ref.png --method linear --save-lut a.cube --lut-size 033 --max-pixels 1e9")
        self.assertIn("LUT_3D_SIZE 33", Path("a.cube").read_text())

    def test_what_is_no_such_number(self):
        for option, says in (
            ("--quality 0x46", "not a decimal number"),
            ("--quality 70%", "not a decimal number"),
            ("--quality 70.5", "not a whole number"),
            ("--max-pixels 1e30", "not from 1 up"),
            ("--dither --seed 4294967296", "not from 0 to 4294967295"),
            ("--threads 0", "not from 1 to 256"),
        ):
            self.transfer(f"in.png -r ref.png -o out.png {option}", 2, says)


unittest.main()
