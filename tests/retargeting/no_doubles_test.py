"""no_doubles_test.py BROMIDE TRANSFER PICTURES [--all]

Runs the commands on an OpenCL device that has no doubles: Mesa's Rusticl, on its CPU driver llvmpipe. That takes
seconds to compile a kernel, so without --all `verify` runs only the rows that involve doubles on other backends."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

BROMIDE, TRANSFER, PICTURES = sys.argv.pop(1), sys.argv.pop(1), Path(sys.argv.pop(1))
ALL = "--all" in sys.argv and sys.argv.pop(sys.argv.index("--all"))
os.environ.update(RUSTICL_ENABLE="llvmpipe", LP_CL="1", OCL_ICD_VENDORS="/etc/OpenCL/vendors/rusticl.icd")


def run(*command):
    return subprocess.run(command, capture_output=True, text=True)


if not re.search(r"opencl:0 +llvmpipe.*\n.*no doubles", run(BROMIDE, "devices").stdout):
    print("skipped: needs mesa-opencl-icd, with no doubles on llvmpipe")
    sys.exit(77)


class NoDoubles(unittest.TestCase):
    def test_verify_passes_all_but_the_ops_on_doubles(self):
        only = "." if ALL else "float64|^(box_blur|local variance|depth_of_field) float32|^guided_filter uint16"
        done = run(BROMIDE, "verify", "--device", "opencl", "--only", only)
        self.assertEqual(done.returncode, 0, done.stdout)
        refused = re.findall(r"^(.*?) +refused: .*needs double precision", done.stdout, re.M)
        self.assertEqual(refused, ["scan x float64", "scan y float64", "table float32 to float64"])
        passed = done.stdout.count("  ok\n")
        self.assertGreaterEqual(passed, 70 if ALL else 4)
        self.assertIn(f"All {passed} checks that ran agree, and 3 on doubles were refused.", done.stdout)

    def test_bench_leaves_out_the_cases_on_doubles(self):
        done = run(BROMIDE, "bench", "--device", "opencl", "--quick", "--only", "^add f(32|64)")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("add f32", done.stdout)
        self.assertNotIn("add f64", done.stdout)
        self.assertRegex(done.stderr, "left out add f64.*needs double precision")

    def test_transfer_gives_the_hosts_picture(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name in "source", "reference", "result":
            Image.open(PICTURES / f"{name}.png").resize((160, 107)).save(folder / f"{name}.png")
        methods = "histogram", "linear", "distribution", "natural", "light", "auto"
        jobs = [["-r", folder / "reference.png", "--method", method] for method in methods]
        # These need two versions of one picture.
        jobs.append(["-r", folder / "result.png", "--method", "local"])
        jobs.append(["-r", folder / "result.png", "--before", folder / "source.png"])
        for job in jobs + [job + ["--keep-detail"] for job in jobs]:
            with self.subTest(job[2:]):
                pictures = []
                for device in "host", "opencl":
                    output = folder / f"{device}.png"
                    done = run(TRANSFER, folder / "source.png", *job, "--device", device, "-o", output)
                    self.assertEqual(done.returncode, 0, done.stderr)
                    pictures.append(np.asarray(Image.open(output), int))
                    output.unlink()
                self.assertLessEqual(np.abs(pictures[0] - pictures[1]).max(), 1)


unittest.main()
