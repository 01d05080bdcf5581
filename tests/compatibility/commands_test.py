"""commands_test.py FOLDER [--record]

Holds the commands in FOLDER to release 0.1.0: their flags and defaults, their pixels, and the names in their reports.
--record, with that release's commands, writes released/commands.json again."""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

COMMANDS = Path(sys.argv.pop(1)).resolve()
RELEASED = Path(__file__).resolve().parent / "released"
SUBCOMMANDS = ["bench", "blur", "compare", "devices", "smooth", "tune", "verify"]

# Each line writes out.png, or the file after "#". A flag that is left out shows its default.
JOBS = """
transfer a.png -r b.png -o out.png
transfer a.png --reference b.png -r frames/1.png --method linear --device host --output out.png
transfer a.png -r b.png --method distribution --max-pixels 5000 -o out.png
transfer a.png -r b.png --method histogram --strength 0.4 --only tone -o out.png
transfer a.png -r b.png --only color --max-slope 1.2 -o out.png
transfer steps.png -r b.png --dither -o out.png
transfer steps.png -r b.png --dither --seed 5 -o out.png
transfer a.png -r b.png --only colour --keep-detail -o out.png
transfer a.png -r b.png --mask mask.png --reference-mask mask.png --nodata 0 -o out.png
transfer a.png -r b.png --mask mask.png --confine --feather 3 -o out.png
transfer a.png --lut grid.cube --preview preview.png -o out.png
transfer a.png --lut curves.cube -o out.png
transfer a.png -r b.png -o out.jpg # out.jpg
transfer a.png -r b.png --quality 40 -o out.jpg # out.jpg
transfer frames -r b.png -o each # each/2.png
transfer frames -r b.png --sequence pooled --format jpg --skip-existing -o pooled # pooled/2.jpg
transfer frames -r b.png --sequence smooth -o smooth # smooth/2.png
transfer frames --sequence smooth --neighbours 1 -o steady # steady/2.png
bromide blur a.png --radius 2 -o out.png
bromide blur a.png --radius 4 --depth mask.png --focus 0.3 --device host --max-pixels 5000 -o out.png
bromide smooth a.png --sigma 3 -o out.png
bromide smooth a.png --sigma 3 --window 1 --power 1 --tolerance 1e-5 --max-iterations 200 --output out.png
""".strip().splitlines()


def run(line, folder=None):
    program, *arguments = line.split()
    done = subprocess.run([COMMANDS / program, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, f"{line}: {done.stderr}"
    return done


def flags_of(command):
    """Each spelling in the help, with the default and the choices that it shows."""
    flags = {}
    for names, value in re.findall(r"^  (-[-\w,]+)(?: (\S+))?", run(f"{command} --help").stdout, re.M):
        choices, default = re.search(r"\{(.*)\}", value), re.search(r"=(.*)", value)
        for name in names.split(","):
            flags[name] = [f"default {default[1]}"] if default else []
            flags[name] += [f"choice {choice}" for choice in choices[1].split(",")] if choices else []
    return flags


def all_flags():
    return {command: flags_of(command) for command in ["transfer", "bromide", *(f"bromide {name}" for name in SUBCOMMANDS)]}


def write_inputs(folder):
    y, x, c = np.mgrid[:47, :61, :3]
    noise = (x * 7919 + y * 104729 + c * 31) ** 2 % 61
    scene = np.where(c == 1, x + 2 * y, 2 * x + y) + noise
    scene[0, :3] = 0
    pictures = {"a": scene, "b": 255 - (scene * scene // 255)[::-1, :, ::-1], "steps": scene // 8 + 100,
                "mask": np.clip(8 * x - y - 60, 0, 255)[..., 0]}
    pictures |= {f"frames/{i}": scene * percent // 100 for i, percent in enumerate([90, 93, 88, 92, 89])}
    (folder / "frames").mkdir()
    for name, pixels in pictures.items():
        Image.fromarray(pixels.astype(np.uint8)).save(folder / f"{name}.png")
    for cube in RELEASED.glob("*.cube"):
        (folder / cube.name).write_bytes(cube.read_bytes())


def result_of(job, folder):
    """The mean of the picture that a job writes, and a spread of its samples."""
    line, _, name = job.partition(" # ")
    messages = run(line, folder).stderr
    assert "--lut" not in line or messages == "", f"{line}: {messages}"
    samples = np.asarray(Image.open(folder / (name or "out.png"))).ravel()
    return [round(samples.mean(), 3), *samples[np.arange(48) * 7919 % samples.size].tolist()]


def bench_names():
    report = json.loads(run("bromide bench --device host --quick --json --threads 1").stdout)
    rows = report["results"]
    # Only a command in its build folder finds its peers.
    assert all(peer.keys() >= {"name", "seconds", "error"} for row in rows for peer in row["peers"])
    return {"cases": [row["case"] for row in rows], "keys": list(report), "row keys": sorted(set.intersection(*map(set, rows)))}


def verify_names():
    return re.findall(r"^(.*?)(?: +\S+){3}  ok$", run("bromide verify --device host").stdout, re.M)


class Commands(unittest.TestCase):
    def setUp(self):
        self.released = json.loads((RELEASED / "commands.json").read_text())
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        write_inputs(self.folder)

    def assert_kept(self, released, now):
        self.assertTrue(released)
        self.assertEqual([name for name in released if name not in now], [])

    def test_flags_keep_their_spellings_defaults_and_choices(self):
        for command, flags in all_flags().items():
            with self.subTest(command):
                self.assert_kept(self.released["flags"][command], flags)
                for name, facts in self.released["flags"][command].items():
                    self.assertLessEqual(set(facts), set(flags[name]), name)

    def test_jobs_give_the_same_pixels(self):
        self.assertEqual(list(self.released["jobs"]), JOBS)
        for job, expected in self.released["jobs"].items():
            with self.subTest(job):
                # Instruction sets may round floats differently, and JPEG libraries differ a little more.
                levels = 3 if "jpg" in job else 1
                mean, *samples = result_of(job, self.folder)
                self.assertAlmostEqual(mean, expected[0], delta=levels / 10)
                np.testing.assert_allclose(samples, expected[1:], rtol=0, atol=levels)

    def test_saved_tables_keep_their_sizes(self):
        for flags, heading in ("", "LUT_3D_SIZE 33"), ("--lut-size 5", "LUT_3D_SIZE 5"), ("--lut-1d", "LUT_1D_SIZE 256"):
            run(f"transfer a.png -r b.png --save-lut saved.cube {flags}", self.folder)
            self.assertIn(heading, (self.folder / "saved.cube").read_text().splitlines()[:20])

    def test_compare_and_devices_print_the_same_lines(self):
        self.assertEqual(run("bromide compare a.png a.png -o sheet.png", self.folder).stdout, "largest error: 0 of 255\nPSNR: inf dB\n")
        self.assertRegex(run("bromide devices").stdout, r"\Ahost\b")

    def test_bench_keeps_its_cases_and_keys(self):
        for kind, names in bench_names().items():
            with self.subTest(kind):
                self.assert_kept(self.released["bench"][kind], names)

    def test_verify_keeps_its_rows(self):
        self.assert_kept(self.released["verify"], verify_names())


def record():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(folder)
        for cube, flags in ("grid", "--method linear --lut-size 4"), ("curves", "--lut-1d --lut-size 16"):
            run(f"transfer a.png -r b.png --save-lut {cube}.cube {flags}", folder)
            (RELEASED / f"{cube}.cube").write_bytes((folder / f"{cube}.cube").read_bytes())
        jobs = {job: result_of(job, folder) for job in JOBS}
    text = json.dumps({"flags": all_flags(), "jobs": jobs, "bench": bench_names(), "verify": verify_names()}, indent=1)
    (RELEASED / "commands.json").write_text(re.sub(r"\[[^][]*\]", lambda items: " ".join(items[0].split()), text) + "\n")


if "--record" in sys.argv:
    record()
else:
    unittest.main()
