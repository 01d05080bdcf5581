"""Runs the `bromide` command, whose path is the first argument, as a user would."""

import json
import os
import subprocess
import sys
import tempfile
import unittest

BROMIDE = sys.argv.pop(1)


def run(*arguments, **environment):
    return subprocess.run([BROMIDE, *arguments], capture_output=True, text=True, env={**os.environ, **environment})


class Devices(unittest.TestCase):
    def test_lists_every_backend(self):
        result = run("devices")
        self.assertEqual(result.returncode, 0)
        self.assertEqual({line.split()[0].split(":")[0] for line in result.stdout.splitlines()}, {"host", "cuda", "opencl"})

    def test_says_why_a_backend_is_absent(self):
        with tempfile.TemporaryDirectory() as empty:
            hidden = {"OCL_ICD_VENDORS": empty, "OCL_ICD_FILENAMES": "", "CUDA_VISIBLE_DEVICES": ""}
            self.assertRegex(run("devices", **hidden).stdout, r"cuda +absent: \w.*\nopencl +absent: no ")
            refused = run("bench", "--device", "opencl", **hidden)
        self.assertEqual(refused.returncode, 1)
        self.assertRegex(refused.stderr, r"\Abromide: cannot open opencl: no .*\n\Z")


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
