"""size_test.py PROGRAM

PROGRAM is one_look.cpp, stripped. It must work, and be at most 12 MB."""

import subprocess
import sys
import unittest
from pathlib import Path

PROGRAM = Path(sys.argv.pop(1))


class Size(unittest.TestCase):
    def test_it_applies_the_look(self):
        self.assertEqual(subprocess.check_output([PROGRAM, "host"], text=True), "200 200\n")

    def test_it_is_at_most_12_mb(self):
        print(PROGRAM.stat().st_size, "bytes")
        self.assertLessEqual(PROGRAM.stat().st_size, 12_000_000)


unittest.main()
