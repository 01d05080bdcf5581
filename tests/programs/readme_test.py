"""Checks that C++ quoted from an example is that example's text, and that the manual's links lead somewhere."""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
for page in [root / "README.md", *root.glob("docs/*.md")]:
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), f"{page.name} links to {target}"
    for source, snippet in re.findall(r"\]\(([^)]*examples/[^)]*)\):\n\n```cpp\n(.*?)```", page.read_text(), re.S):
        example, quoted = ((page.parent / source).read_text().split(), snippet.split())
        assert " ".join(quoted) in " ".join(example), f"the C++ in {page.name} is not in {source}"
