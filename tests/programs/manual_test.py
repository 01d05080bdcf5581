"""manual_test.py TRANSFER BROMIDE

Every page of the manual leads with an example, the commands among those work as they are printed, and every link leads somewhere.
readme_test.py ties C and C++ to the programs in examples/, and tests/python/manual_test.py runs the Python."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from PIL import Image

COMMANDS = {name: Path(sys.argv.pop(1)).absolute() for name in ("transfer", "bromide")}
ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^```(\w*)\n(.*?)^```", re.S | re.M)
LINES_BEFORE_THE_EXAMPLE = 10

# All the commands on these pages are run, and not only the leading ones.
RUN_WHOLE = {"transfer.md", "cube.md", "checking.md", "tiff.md", "video.md"}

# These take too long or need the network. Each has the file that runs it, and the text with which that file does so.
RUN_ELSEWHERE = {
    "./run test": (".ci/run", "\n./run test "),
    "./run lint": (".ci/run", "\n./run lint\n"),
    "./run windows": (".ci/run", "\n./run windows "),
}

# Other ways to start the two commands. The arguments are tried on this build's own, and tests/windows runs the program under Wine.
LAUNCHER = re.compile(r"^(\./run |wine \S*/)(transfer|bromide)(\.exe)?")


def commands_in(example):
    lines = (re.sub(r"(^|\s)#.*", "", line).strip() for line in example.replace("\\\n", "").splitlines())
    return [line for line in lines if line]


def prose_of(page):
    """A lambda in C++ looks like a link, and a comment in a script looks like a heading."""
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.S)


def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def outputs_of(words):
    if words[0] == "ffmpeg":
        return words[-1:]
    return [name for flag, name in zip(words, words[1:]) if flag in ("-o", "--save-lut", "--preview", ">") and name != "-"]


def make_input(path, number):
    """All inputs show one scene, so that they line up. Each `number` has its own light."""
    with Image.open(ROOT / "docs/pictures/source.png") as source:
        scene = source.resize((240, 160)).point(lambda level: round(level * 0.9**number))
    if path.suffix == ".cube":
        path.write_text("LUT_1D_SIZE 2\n0 0 0\n1 0.9 0.8\n")
    elif path.suffix == ".mp4":
        encode = "ffmpeg -v error -f rawvideo -pix_fmt rgb24 -s 240x160 -i - -pix_fmt yuv420p".split()
        subprocess.run([*encode, path], input=scene.tobytes() * 3, check=True)
    elif path.suffix:
        scene.save(path)
    else:
        path.mkdir()
        for frame in range(3):
            make_input(path / f"{frame}.jpg", number + frame % 2)


class Manual(unittest.TestCase):
    def run_commands(self, lines):
        """Runs them in turn in a new folder, with each input that they name and do not make themselves."""
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "docs/pictures", folder / "docs/pictures")
        (folder / "bin").mkdir()
        for name, program in COMMANDS.items():
            (folder / "bin" / name).symlink_to(program)
        environment = {**os.environ, "PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}

        for line in lines:
            line = LAUNCHER.sub(r"\2", line)
            words = shlex.split(line)
            self.assertTrue({*COMMANDS, "ffmpeg"} & {*words}, f"no test runs this: {line}")
            outputs = outputs_of(words)
            inputs = [word for word in words if re.search(r"(\.(png|jpg|tif|webp|mp4|cube)|/)$", word) and word not in outputs]
            for number, name in enumerate(inputs):
                if not (folder / name).exists():
                    make_input(folder / name, number)

            done = subprocess.run(["bash", "-o", "pipefail", "-c", line], cwd=folder, env=environment,
                                  stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)
            self.assertEqual(done.returncode, 0, f"{line}\n{done.stderr}")
            self.assertTrue(outputs or done.stdout, f"this wrote nothing: {line}")
            for name in outputs:
                self.assert_written(folder / name)

    def assert_written(self, path):
        if path.is_dir():
            self.assertEqual(len(list(path.iterdir())), 3, path)
            for result in path.iterdir():
                self.assert_written(result)
        elif path.suffix in (".cube", ".mp4"):
            self.assertGreater(path.stat().st_size, 0, path)
        else:
            with Image.open(path) as picture:
                self.assertLess(*picture.convert("L").getextrema(), f"{path} is blank")

    def test_every_page_leads_with_an_example(self):
        for page in PAGES:
            with self.subTest(page.name):
                example = EXAMPLE.search(page.read_text())
                self.assertTrue(example, "it has no example")
                before = example.string[: example.start()]
                self.assertLessEqual(before.count("\n"), LINES_BEFORE_THE_EXAMPLE, "its first example comes too late")
                self.assertIn(example[1], ("sh", "c", "cpp", "cmake", "python"), "no test runs an example in this language")
                if example[1] == "python":
                    self.assertIn(f'"{page.relative_to(ROOT)}"', (ROOT / "tests/python/manual_test.py").read_text())
                elif example[1] != "sh":
                    sources = re.findall(r"\]\(([^)]*\.(?:c|cpp|cu|h|txt))\)", before)
                    self.assertTrue(sources, "no link says which source file its example is from")
                    source = (page.parent / sources[-1]).read_text()
                    self.assertTrue(" ".join(example[2].split()) in " ".join(source.split()), f"it is not in {sources[-1]}")

    def test_the_commands_work(self):
        ran = set()
        for page in PAGES:
            examples = EXAMPLE.findall(page.read_text())
            for language, example in examples if page.name in RUN_WHOLE else examples[:1]:
                lines = commands_in(example) if language == "sh" else []
                for line in lines:
                    if line in RUN_ELSEWHERE:
                        with self.subTest(page.name, line=line):
                            runner, text = RUN_ELSEWHERE[line]
                            self.assertTrue(text in (ROOT / runner).read_text(), f"{runner} does not run it")
                if here := [line for line in lines if line not in RUN_ELSEWHERE]:
                    ran.add(page.name)
                    with self.subTest(page.name, line=here[0]):
                        self.run_commands(here)
        self.assertLessEqual({"README.md", *RUN_WHOLE}, ran)

    def test_every_link_leads_somewhere(self):
        linked_from_readme = set()
        for page in PAGES:
            for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
                with self.subTest(page.name, link=name, anchor=anchor):
                    target = (page.parent / name).resolve() if name else page
                    self.assertTrue(target.exists(), "there is no such file")
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))
                    if page == PAGES[0]:
                        linked_from_readme.add(target)
        self.assertEqual(set(PAGES[1:]) - linked_from_readme, set(), "README.md does not list these pages")


unittest.main()
