"""fetch_content_test.py CMAKE SOURCE BUILD HALIDE_ROOT OBJECT_CACHE

Builds an outside project that takes these sources from a git URL, with parts left out. To be quick, it takes
BUILD's generators and only the variants that it runs."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

cmake, source, native, halide_root, object_cache = sys.argv[1:]
source = Path(source)


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == 0, f"{command}\n{done.stdout}"
    return done.stdout


with tempfile.TemporaryDirectory() as folder:
    repository, build = Path(folder, "bromide"), Path(folder, "build")
    for part in "apps cmake docs examples generators include runtime".split():
        shutil.copytree(source / part, repository / part)
    for part in "CMakeLists.txt LICENSE NOTICE README.md".split():
        shutil.copy(source / part, repository)
    run("git", "init", "--quiet", "--initial-branch=main", cwd=repository)
    run("git", "add", ".", cwd=repository)
    run("git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false", "commit", "-qm", "Test", cwd=repository)

    def configure(build, *options):
        run(cmake, "-S", Path(__file__).parent / "fetch_content", "-B", build, f"-DURL={repository.as_uri()}", *options)

    def hidden(*packages):
        return [f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in packages]

    # As a user has it: with its own generators, and none of what the apps and tests need.
    configure(Path(folder, "plain"), f"-DBROMIDE_HALIDE_ROOT={halide_root}", *hidden("CLI11", "nlohmann_json", "Catch2"))

    configure(build, f"-DBROMIDE_GENERATORS_FROM={native}", f"-DBROMIDE_OBJECT_CACHE={object_cache}",
              "-DBROMIDE_VARIANT_FILTER=^bromide_(fill|add_(uint8|float32)|(histogram|transfer)_uint8|summed_area_table_uint8_uint64_any_plain)",
              "-DBROMIDE_WITH_CUDA=OFF", "-DBROMIDE_WITH_OPENCL=OFF", "-DBROMIDE_WITH_IO=OFF", *hidden("PNG", "JPEG", "PkgConfig"))
    run(cmake, "--build", build)
    run(build / "vector_add", "host")
    assert [archive.name for archive in build.rglob("*.a")] == ["libbromide.a"]
    assert not [*build.rglob("bromide_*_cuda*.o"), *build.rglob("bromide_*_opencl*.o")]
    for backend in "cuda", "opencl":
        refusal = subprocess.run([build / "vector_add", backend], text=True, capture_output=True)
        assert refusal.returncode != 0 and "leaves that backend out" in refusal.stderr, refusal

    configure(build, "-DBROMIDE_WITH_IO=ON", "-UCMAKE_DISABLE_FIND_PACKAGE_*")
    run(cmake, "--build", build)
    pictures, result = source / "docs/pictures", Path(folder, "result.png")
    run(build / "match_photo", pictures / "source.png", pictures / "reference.png", result)
    assert result.read_bytes().startswith(b"\x89PNG")
