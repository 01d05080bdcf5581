"""Runs `bromide bench`, whose path is the first argument, with the peers that are Python packages."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BROMIDE = sys.argv.pop(1)


def bench(only, *arguments, **environment):
    command = [BROMIDE, "bench", "--device", "host", "--quick", "--json", "--only", only, *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=True, env=os.environ | environment)
    return {row["case"]: row["peers"] for row in json.loads(result.stdout)["results"]}, result.stderr


class Peers(unittest.TestCase):
    def check(self, only, names, tolerance):
        for threads in ("1", "3"):
            rows, warnings = bench(only, "--threads", threads)
            self.assertEqual(warnings, "")
            for case, peers in rows.items():
                with self.subTest(case=case, threads=threads):
                    self.assertEqual([peer["name"] for peer in peers], names)
                    self.assertLessEqual(max(peer["error"] for peer in peers), tolerance)

    def test_exact_ops_agree(self):
        self.check("^histogram u", ["OpenCV", "ihist"], 0)
        self.check("^(histogram f32|curve u8|table u8>u32|transpose|add f)", ["OpenCV"], 0)

    def test_integer_results_are_within_a_level(self):
        self.check(r"^(blur|guided) r\d+ u", ["OpenCV"], 1)
        self.check("^lut33 (on noise )?u", ["OpenColorIO"], 1)

    def test_float_results_are_close(self):
        self.check(r"^(table f32|blur r\d+ f32|statistics r\d+ u8)", ["OpenCV"], 1e-4)
        self.check("^lut33 f32", ["OpenColorIO"], 1e-5)

    def with_ihist_replaced(self, source):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        Path(folder, "ihist.py").write_text(source)
        rows, warnings = bench("^histogram u16", PYTHONPATH=folder)
        [peers] = rows.values()
        return {peer["name"]: peer["error"] for peer in peers}, warnings

    def test_a_wrong_result_shows(self):
        errors, _ = self.with_ihist_replaced("def histogram(*_, **__): pass")
        self.assertGreater(errors["ihist"], 0)

    def test_a_peer_that_is_missing_or_fails_is_named_and_left_out(self):
        for source, warning in [
            ("raise ImportError('no ihist here')", "left out a peer: no ihist here"),
            ("def histogram(*_, **__): raise ValueError('too wide')", "ValueError: too wide(.|\n)*left out ihist for histogram u16"),
        ]:
            errors, warnings = self.with_ihist_replaced(source)
            self.assertEqual(errors, {"OpenCV": 0})
            self.assertRegex(warnings, warning)


unittest.main()
