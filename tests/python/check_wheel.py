"""Builds the wheel, installs it into a fresh virtual environment, and uses it there."""

import subprocess
import sys
import tempfile
from pathlib import Path

root = Path(sys.argv[1])
subprocess.run([root / "run", "wheel"], check=True)
(wheel,) = (root / "build/dist").iterdir()

with tempfile.TemporaryDirectory() as folder:

    def run(*command):
        return subprocess.run(command, check=True, cwd=folder, stdout=subprocess.PIPE, text=True).stdout

    run("python3", "-m", "venv", "fresh")
    programs = Path(folder, "fresh/bin")
    run(programs / "pip", "install", "--disable-pip-version-check", wheel)
    installed = {line.split("==")[0] for line in run(programs / "pip", "list", "--format=freeze").split()}
    assert installed - {"pip", "setuptools"} == {"bromide", "numpy"}, installed

    program = "import bromide, numpy; print(bromide.match_histograms(numpy.array([2, 1]), numpy.array([5, 7])))"
    assert run(programs / "python", "-c", program) == "[7. 5.]\n"

    pictures = root / "docs/pictures"
    run(programs / "transfer", pictures / "source.png", "-r", pictures / "reference.png", "-o", "out.jpg")
    assert Path(folder, "out.jpg").read_bytes()[:2] == b"\xff\xd8"

    # A user's type checker sees the package's types.
    Path(folder, "user.py").write_text("import bromide\nreveal_type(bromide.load_look('a.cube').method)\n")
    assert '"str | None"' in run(sys.executable, "-m", "mypy", "--python-executable", programs / "python", "user.py")
