"""Goes through docs/retargeting.md on OpenCL, for one variant: tune, rebuild, see the choice, verify.

The arguments are the ordinary `bromide` command, a new build folder, and the command that configures it.
"""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ORDINARY, BUILD, *CONFIGURE = sys.argv[1:]
TUNER, REBUILT = f"{BUILD}/tuner/bromide", f"{BUILD}/bin/bromide"


def run(*command, **environment):
    return subprocess.run(command, capture_output=True, text=True, env={**os.environ, **environment})


def build(target, profiles=""):
    subprocess.run([*CONFIGURE, "-B", BUILD, f"-DBROMIDE_PROFILES={profiles}"], check=True)
    subprocess.run([CONFIGURE[0], "--build", BUILD, "--target", target], check=True)


class Tuner(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        build("bromide_tuner")
        cls.on_pocl = "pocl" in run(TUNER, "devices").stdout.split("out of")[0] and "opencl:1" not in DEVICES

    def setUp(self):
        self.profile = Path(self.enterContext(tempfile.TemporaryDirectory())) / "my card.json"

    def tune(self, *options, **environment):
        return run(TUNER, "tune", "--device", "opencl", "--shrink", "32", "-o", self.profile, *options, **environment)

    def test_the_whole_loop(self):
        tuned = self.tune()
        self.assertEqual(tuned.returncode, 0, tuned.stderr)
        self.assertRegex(tuned.stdout, r"\nadd float32 +(\d+)/\1 (.|\n)*gain over default.*\nadd +1 +\d\.\d\dx")
        (schedule,) = json.loads(self.profile.read_bytes())["schedules"]
        self.assertLessEqual(schedule["measured"]["us"], schedule["measured"]["default_us"])

        build("bromide_command", self.profile)
        self.assertIn("profile my card (it matches the device)", run(REBUILT, "devices").stdout)
        self.assertIn("profile default (named by", run(REBUILT, "devices", BROMIDE_PROFILE="default").stdout)
        verified = run(REBUILT, "verify", "--device", "opencl", "--only", "^add float32")
        self.assertEqual(verified.returncode, 0, verified.stdout + verified.stderr)

    def test_it_needs_no_library_that_a_target_machine_may_lack(self):
        self.assertNotRegex(run("ldd", TUNER).stdout, "jpeg|png|lcms|exif|Halide|stdc")

    def test_candidates_that_cannot_launch_are_skipped(self):
        if not self.on_pocl:
            self.skipTest("needs PoCL alone")
        tuned = self.tune(POCL_MAX_WORK_GROUP_SIZE="128")
        self.assertRegex(tuned.stdout, r"skipped .*: cannot launch: .*128")
        profile = json.loads(self.profile.read_bytes())
        self.assertEqual(profile["needs"]["work_group_size"], 128)
        self.assertLessEqual(profile["schedules"][0]["parameters"]["block_threads"], 128)

    def test_wrong_results_never_reach_a_profile(self):
        if not self.on_pocl:
            self.skipTest("needs PoCL alone")
        # PoCL's compiler is told that every block is the first.
        tuned = self.tune(POCL_EXTRA_BUILD_FLAGS="-Dget_group_id=get_global_offset")
        self.assertEqual(tuned.returncode, 1)
        self.assertIn("wrong result", tuned.stdout)
        self.assertFalse(self.profile.exists())

    def test_refusals_come_before_any_work(self):
        self.profile.write_text("precious")
        for options, status, cause in (
            ([], 1, "--force"),
            (["--force", "--only", "nothing"], 2, "nothing matches"),
            (["--budget", "0"], 2, "--budget"),
        ):
            refused = self.tune(*options)
            self.assertEqual((refused.returncode, refused.stdout), (status, ""))
            self.assertIn(cause, refused.stderr)
        self.assertIn("no candidates for host", run(TUNER, "tune", "--device", "host", "-o", f"{self.profile}.new").stderr)
        self.assertIn("absent/", run(TUNER, "tune", "-o", self.profile.parent / "absent/a.json").stderr)
        self.assertEqual(self.profile.read_text(), "precious")
        self.assertEqual(list(self.profile.parent.iterdir()), [self.profile])


class OrdinaryCommand(unittest.TestCase):
    def test_it_says_how_to_get_the_candidates(self):
        result = run(ORDINARY, "tune")
        self.assertEqual(result.returncode, 1)
        self.assertIn("--target bromide_tuner", result.stderr)

    def test_an_unknown_profile_is_refused(self):
        result = run(ORDINARY, "devices", BROMIDE_PROFILE="misspelt")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, 'BROMIDE_PROFILE: .* "misspelt"; the choices are auto, default')


DEVICES = run(ORDINARY, "devices").stdout
if "opencl:0" not in DEVICES:
    print("skipped: no OpenCL device")
    sys.exit(77)
unittest.main(argv=sys.argv[:1])
