"""require_ran.py REPORT PATTERN...

Fails if ctest's JUnit REPORT has a skipped test whose name matches a PATTERN, or no test at all for one."""

import re
import sys
from xml.etree import ElementTree


def problems(report: str, patterns: list[str]) -> list[str]:
    ran = {test.attrib["name"]: test.find("skipped") is None for test in ElementTree.parse(report).iter("testcase")}
    found = []
    for pattern in patterns:
        names = [name for name in ran if re.search(pattern, name)]
        found += [f"{name} was skipped, and must run" for name in names if not ran[name]]
        found += [] if names else [f"no test matches {pattern}"]
    return found


sys.exit("\n".join(problems(sys.argv[1], sys.argv[2:])) or None)
