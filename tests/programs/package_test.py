"""package_test.py CPACK COMPILER C_COMPILER SOURCE BUILD FOLDER

Makes both packages, and uses them where they are unpacked. The .deb's files stay in FOLDER/deb for the examples."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

cpack, compiler, c_compiler, source, build, folder = map(Path, sys.argv[1:])
photos = [source / "docs/pictures/source.png", source / "docs/pictures/reference.png"]


def run(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


def files_in(root):
    return {str(path.relative_to(root)) for path in root.rglob("*") if path.is_file()}


shutil.rmtree(folder, ignore_errors=True)
run(cpack, "-B", folder, cwd=build)
(deb,), (tarball,) = folder.glob("*.deb"), folder.glob("*.tar.gz")
run("dpkg-deb", "--extract", deb, folder / "deb")
depends = run("dpkg-deb", "--field", deb, "Depends")
assert "libpng" in depends and not re.search("halide|python|cuda|opencl", depends, re.I), depends

with tempfile.TemporaryDirectory() as elsewhere:
    run("tar", "-xf", tarball, "--strip-components=1", "-C", elsewhere)
    prefix = Path(elsewhere)
    files = files_in(prefix)
    assert files == files_in(folder / "deb/usr")
    for wanted in """bin/transfer bin/bromide libbromide.a libbromide_io.a include/bromide/bromide.h bromide-config.cmake
            libbromide_c.so libbromide_c.so.1 include/bromide/bromide_c.h bromide_c.pc
            bromide.pc bromide_io.pc man1/transfer.1 man1/bromide.1 doc/bromide/LICENSE doc/bromide/NOTICE""".split():
        assert any(name.endswith(wanted) for name in files), f"the packages lack {wanted}"

    # Each man page has every option that its command's help has.
    for command, flag in ("transfer", "--help"), ("bromide", "--help-all"):
        page = (prefix / f"share/man/man1/{command}.1").read_text().replace("\\-", "-")
        options = set(re.findall(r"--[a-z-]+", run(prefix / "bin" / command, flag)))
        assert "--device" in options and all(option in page for option in options), command

    # No environment, no OpenCL driver, and no library but the system's.
    transfer = prefix / "bin/transfer"
    libraries = run("ldd", transfer)
    assert not re.search("halide|python|cuda|opencl|" + re.escape(str(build)), libraries, re.I), libraries
    run(transfer, photos[0], "-r", photos[1], "-o", "command.png", cwd=prefix, env={"OCL_ICD_VENDORS": "/nonexistent"})
    assert (prefix / "command.png").read_bytes().startswith(b"\x89PNG")

    search = {**os.environ, "PKG_CONFIG_PATH": str(next(prefix.rglob("pkgconfig")))}
    flags = run("pkg-config", "--cflags", "--libs", "bromide_io", env=search).split()
    run(compiler, "-std=c++17", prefix / "share/doc/bromide/examples/library/main.cpp", *flags, "-o", prefix / "match_photo")
    run(prefix / "match_photo", *photos, prefix / "library.png")
    assert (prefix / "library.png").read_bytes().startswith(b"\x89PNG")

    flags = run("pkg-config", "--cflags", "--libs", "bromide_c", env=search).split()
    run(c_compiler, "-std=c99", prefix / "share/doc/bromide/examples/c/main.c", *flags, "-o", prefix / "grade_in_c")
    libraries = next(prefix.rglob("libbromide_c.so.1")).parent
    assert "Two frames" in run(prefix / "grade_in_c", env={"LD_LIBRARY_PATH": str(libraries)})
