"""empty_selection_test.py CMAKE CTEST SOURCE BUILD

A check that is given nothing to check must fail."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CMAKE, CTEST, SOURCE, BUILD = (Path(sys.argv.pop(1)) for _ in range(4))


class EmptySelections(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_it(self, *command, **environment):
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env={**os.environ, **environment})
        return done.returncode, done.stdout

    def assert_fails(self, words, *command, **environment):
        status, output = self.run_it(*command, **environment)
        self.assertNotIn(status, (0, 77), output)
        self.assertIn(words, output)

    def test_test_cases(self):
        self.assert_fails("No test cases matched", BUILD / "bin/api_tests", "[call],[mistyped]")
        self.assert_fails("nothing was checked", BUILD / "bin/api_tests", "a call that does not fit*", "-c", "mistyped")

    def test_variants(self):
        tests = BUILD / "bin/device_tests", "[variants]"
        self.assert_fails("BROMIDE_TEST_VARIANTS", *tests, BROMIDE_TEST_VARIANTS="mistyped", BROMIDE_TEST_DEVICE="host")
        self.assert_fails("BROMIDE_TEST_VARIANTS", *tests, BROMIDE_TEST_VARIANTS="_cuda", BROMIDE_TEST_DEVICE="host")
        self.assert_fails("BROMIDE_VARIANT_FILTER", CMAKE, "-S", SOURCE / "tests/retargeting/profile_reader", "-B", self.folder,
                          f"-DBROMIDE_GENERATORS_FROM={BUILD}", "-DBROMIDE_VARIANT_FILTER=mistyped")

    def test_rows_of_bench_and_verify(self):
        for command in "bench", "verify":
            self.assert_fails("nothing matches", BUILD / "bin/bromide", command, "--device", "host", "--only", "mistyped")

    def test_the_readmes_examples(self):
        check = sys.executable, SOURCE / "tests/programs/readme_test.py", self.folder
        shutil.copytree(SOURCE / "examples", self.folder / "examples")
        for text, words in (("No code.\n", "quotes no example"),
                            ("```cpp\nint main\n```\n", "names no example"),
                            ("[This](examples/library/main.cpp) is it.\n```cpp\nmistyped\n```\n", "is not in")):
            (self.folder / "README.md").write_text(text)
            self.assert_fails(words, *check)

    def test_ci_without_a_device(self):
        (self.folder / "CTestTestfile.cmake").write_text("""
            add_test(ops:host true)
            add_test(ops:opencl sh -c "exit 77")
            add_test(verify:opencl echo cannot open)
            set_tests_properties(ops:opencl verify:opencl PROPERTIES SKIP_RETURN_CODE 77 SKIP_REGULAR_EXPRESSION cannot)""")
        report = self.folder / "report.xml"
        self.assertEqual(self.run_it(CTEST, "--test-dir", self.folder, "--output-junit", report)[0], 0)
        require = sys.executable, SOURCE / ".ci/require_ran.py", report
        self.assertEqual(self.run_it(*require, "host"), (0, ""))
        self.assert_fails("ops:opencl was skipped, and must run\nverify:opencl was skipped", *require, "host", "opencl")
        self.assert_fails("no test matches mistyped", *require, "mistyped")


unittest.main()
