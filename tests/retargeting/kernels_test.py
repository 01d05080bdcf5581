"""kernels_test.py LIST_KERNELS [--all]

Checks the OpenCL kernels for cards that are not here. All are checked for doubles and against the limits of AMD's
gfx1030 (Radeon RX 6800). clang compiles one form of each op for that card, or with --all every form."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

LIST_KERNELS = sys.argv.pop(1)
ALL = "--all" in sys.argv and sys.argv.pop(sys.argv.index("--all"))

CARD = "gfx1030"
# The card allows 1024 threads, but AMD's OpenCL compiles a kernel for 256 unless the kernel asks for more.
MOST_THREADS = 256
MOST_LOCAL_BYTES = 65536
# A device gets any other profile only if it meets that profile's stated needs.
PROFILES_FOR_ANY_CARD = {"default", "compact"}

# Debian's rocm-device-libs has OpenCL's built-in functions, as bitcode that clang 14 cannot read.
CLANG = shutil.which("clang-15")
BUILT_INS = next(Path("/usr/lib").glob("*/amdgcn/bitcode"), None)
if not CLANG or not BUILT_INS:
    print("skipped: needs clang-15 and rocm-device-libs")
    sys.exit(77)


def compile_for_card(source):
    """Returns the whole numbers that clang records of each kernel, by the kernel's name."""
    done = subprocess.run([CLANG, "-target", "amdgcn-amd-amdhsa", f"-mcpu={CARD}", f"--rocm-device-lib-path={BUILT_INS}",
                           "-cl-std=CL1.2", "-O2", "-w", "-S", "-o", "-", source], capture_output=True, text=True)
    if done.returncode != 0:
        raise AssertionError(f"{source.name} does not compile:\n{done.stderr}")
    entries = re.split(r"\n  - ", done.stdout.split("amdhsa.kernels:")[1].split("amdhsa.target:")[0])[1:]
    return {re.search(r"\n    \.name: +(\S+)", entry)[1]:
            {key: int(value) for key, value in re.findall(r"\n    \.(\w+): +(\d+)(?=\n)", entry)} for entry in entries}


class Kernels(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.launches, cls.for_any_card = defaultdict(dict), set()
        for line in subprocess.check_output([LIST_KERNELS, cls.folder], text=True).splitlines():
            form, profiles, kernel, threads, local_bytes = line.split()
            cls.launches[form][kernel] = int(threads), int(local_bytes)
            if PROFILES_FOR_ANY_CARD & set(profiles.split(",")):
                cls.for_any_card.add(form)
        cls.sources = {path.stem: path for path in sorted(cls.folder.glob("*.cl"))}
        assert cls.sources and cls.for_any_card

    def test_only_ops_on_doubles_use_them(self):
        for form, source in self.sources.items():
            self.assertEqual(bool(re.search("double|fp64", source.read_text())), "float64" in form, form)

    def test_every_kernel_fits(self):
        for form, source in self.sources.items():
            with self.subTest(form):
                kernels = set(re.findall(r"__kernel void (_kernel\w+)\(", source.read_text()))
                self.assertEqual(set(self.launches[form]), kernels, "every kernel must have been launched")
                for kernel, (threads, local_bytes) in self.launches[form].items():
                    self.assertLessEqual(threads, MOST_THREADS if form in self.for_any_card else 1024, kernel)
                    self.assertLessEqual(local_bytes, MOST_LOCAL_BYTES, kernel)

    def test_clang_compiles_them(self):
        by_size = sorted(self.for_any_card, key=lambda form: (-self.sources[form].stat().st_size, form))
        smallest_of_each_op = {re.split(r"_(?:u?int|float)\d", form)[0]: form for form in by_size}
        forms = list(self.sources if ALL else smallest_of_each_op.values())
        with ThreadPoolExecutor(os.cpu_count() if ALL else 1) as pool:
            compiled = list(pool.map(compile_for_card, [self.sources[form] for form in forms]))
        rows = []
        for form, kernels in zip(forms, compiled):
            for kernel, (threads, local_bytes) in self.launches[form].items():
                facts = kernels[kernel]
                local_bytes += facts["group_segment_fixed_size"]
                with self.subTest(form=form, kernel=kernel):
                    self.assertLessEqual(local_bytes, MOST_LOCAL_BYTES)
                    if form in self.for_any_card:
                        self.assertLessEqual(threads, facts["max_flat_workgroup_size"])
                        rows.append((threads, local_bytes, facts["vgpr_count"], facts["vgpr_spill_count"]))
        print(f"{CARD}: compiled {sum(len(self.launches[form]) for form in forms)} kernels of {len(forms)} forms.",
              "Those for any card take at most {} threads, {} local bytes and {} registers, and spill at most {}."
              .format(*map(max, zip(*rows))))


unittest.main()
