"""library_test.py LIBRARY SOURCE

Checks what the shared library shows to the dynamic linker."""

import _ctypes
import ctypes
import re
import subprocess
import sys
from pathlib import Path

library, source = map(Path, sys.argv[1:])


def run(*command):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


header = (source / "include/bromide/bromide_c.h").read_text()
declared = set(re.findall(r"^BROMIDE_API [^(]*?(\w+)\(", header, re.M))
assert "bromide_grade" in declared

symbols = [line.split() for line in run("nm", "--dynamic", "--defined-only", library).splitlines()]
exported = {name for _, _, name in symbols} - {"BROMIDE_1"}
wanted = {f"{name}@@BROMIDE_1" for name in declared}
assert exported == wanted, sorted(exported ^ wanted)

dynamic = run("readelf", "--dynamic", library)
assert re.findall(r"\(SONAME\).*\[(.*)\]", dynamic) == ["libbromide_c.so.1"], dynamic
needed = re.findall(r"\(NEEDED\).*\[(.*)\]", dynamic)
assert needed and all(re.match(r"lib(c|m|dl|pthread|gcc_s|stdc\+\+)\.so|ld-", name) for name in needed), needed

tried = set(re.findall(r"(bromide_\w+)\(", (source / "tests/c_api/arguments_test.c").read_text()))
assert declared <= tried, f"arguments_test.c does not try {sorted(declared - tried)}"

# A plug-in that links it can be unloaded, even after this thread has been given an error.
loaded = ctypes.CDLL(str(library))
assert loaded.bromide_set_host_threads(2) == 0 and loaded.bromide_set_host_threads(-1) != 0
assert library.name in Path("/proc/self/maps").read_text()
_ctypes.dlclose(loaded._handle)
assert library.name not in Path("/proc/self/maps").read_text()
