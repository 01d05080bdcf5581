"""Checks that the README's C++ is the text of the example that is compiled, and that the manual's links lead somewhere."""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
example = [line.strip() for line in (root / "examples/library/main.cpp").read_text().splitlines()]
(snippet,) = re.findall(r"```cpp\n(.*?)```", (root / "README.md").read_text(), re.S)
assert snippet in "\n".join(example) + "\n", "the README's C++ is not in examples/library/main.cpp"

for page in [root / "README.md", *root.glob("docs/*.md")]:
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), f"{page.name} links to {target}"
