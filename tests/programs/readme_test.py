"""Checks that C or C++ quoted from an example is that example's text, and that the manual's links lead somewhere."""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
readme = root / "README.md"
assert "```cpp\n" in readme.read_text(), "README.md quotes no example"
for page in [readme, *root.glob("docs/*.md")]:
    text = page.read_text()
    # A lambda in C++ looks like a link.
    prose = re.sub(r"```.*?```", "", text, flags=re.S)
    for target in re.findall(r"\]\((?!http)([^)#]+)", prose):
        assert (page.parent / target).exists(), f"{page.name} links to {target}"

    # A quotation is the code that follows a line with a link to an example's source.
    for block in re.finditer(r"```c(?:pp)?\n(.*?)```", text, re.S):
        line_before = text[: block.start()].rstrip().rpartition("\n")[2]
        sources = re.findall(r"\]\(([^)]*examples/[^)]*\.(?:c|cpp|cu|h))\)", line_before)
        assert sources or page != readme, f"the line before some C++ in README.md names no example: {line_before}"
        for source in sources[-1:]:
            example, quoted = (page.parent / source).read_text().split(), block[1].split()
            assert quoted and " ".join(quoted) in " ".join(example), f"the code in {page.name} is not in {source}"
