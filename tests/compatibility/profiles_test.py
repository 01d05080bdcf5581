"""profiles_test.py CMAKE SOURCE BUILD

Gives the configure step the profiles of release 0.1.0, which must open whole and with no warning."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CMAKE, SOURCE, BUILD = sys.argv.pop(1), Path(sys.argv.pop(1)), sys.argv.pop(1)
RELEASED = Path(__file__).resolve().parent / "released"


class Profiles(unittest.TestCase):
    def open(self, text):
        """Returns the C++ that a profile becomes, which stands before that of the shipped ones."""
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "mine.json").write_text(text)
        done = subprocess.run([CMAKE, "-S", SOURCE / "tests/retargeting/profile_reader", "-B", folder / "build",
                               f"-DBROMIDE_GENERATORS_FROM={BUILD}", f"-DBROMIDE_PROFILES={folder}/mine.json"],
                              capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return (folder / "build/generated/profile_rows.inc").read_text().split('"hopper-')[0]

    def test_a_profile_as_the_tuner_wrote_it(self):
        text = (RELEASED / "profile.json").read_text()
        schedules, row = json.loads(text)["schedules"], self.open(text)
        self.assertTrue(any(schedule["parameters"] for schedule in schedules))
        for schedule in schedules:
            words = [schedule[column] for column in ("op", "input", "output", "channels", "mode")] + ["opencl"]
            words += [word for pair in sorted(schedule["parameters"].items()) for word in pair]
            self.assertIn(f'"bromide_{"_".join(map(str, words))}"', row)

    def test_every_variant_and_parameter_that_a_profile_could_name(self):
        profile = json.loads((RELEASED / "profile.json").read_text()) | {"schedules": []}
        for op, known in json.loads((RELEASED / "schedules.json").read_text()).items():
            for variant in known["variants"]:
                columns = dict(zip(("input", "output", "channels", "mode"), variant.split("/")))
                profile["schedules"].append({"op": op, **columns, "parameters": dict.fromkeys(known["parameters"], 64)})
        self.assertGreater(len(profile["schedules"]), 100)
        for backend in "cuda", "opencl":
            self.assertIn(f'{{"mine", false, Backend::{backend}', self.open(json.dumps(profile | {"backend": backend})))


unittest.main()
