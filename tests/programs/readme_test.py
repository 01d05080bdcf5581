"""Checks that the code which the manual quotes is the text of an example, and so is built and run by the tests."""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])

# These pages are about linking the library. Each opens with a quotation, and has no C or C++ that is not one.
LINKING = "api blur c embedding files formats grading halide installing looks pixels smoothing".split()
OPENING_LINES = 6


def quotations(page, must_quote):
    """Checks each block of code that follows a line with a link to an example, and yields the line that it starts on."""
    text = page.read_text()
    for block in re.finditer(r"```(c|cpp|cmake)\n(.*?)```", text, re.S):
        language, quoted = block[1], " ".join(block[2].split())
        before = text[: block.start()]
        line_before = before.rstrip().rpartition("\n")[2]
        name = r"CMakeLists\.txt" if language == "cmake" else r"\.(?:c|cpp|cu|h)"
        sources = re.findall(rf"\]\(([^)]*examples/[^)]*{name})\)", line_before)
        if sources:
            example = " ".join((page.parent / sources[-1]).read_text().split())
            assert quoted and quoted in example, f"the code in {page.name} is not in {sources[-1]}"
            yield before.count("\n") + 1
        else:
            assert language == "cmake" or not must_quote, f"this line of {page.name} names no example: {line_before}"


assert list(quotations(root / "README.md", must_quote=True)), "README.md quotes no example"
starts = {page.stem: list(quotations(page, page.stem in LINKING)) for page in root.glob("docs/*.md")}
for name in LINKING:
    assert starts[name] and starts[name][0] <= OPENING_LINES, f"{name}.md does not open with an example"
