#!/usr/bin/env python3
"""Usage: skips.py RUN REPORT LIST

Fails if ctest's JUnit report shows a skipped test that the list does not allow in that run.
ctest knows only of GoogleTest's skips, and not why, so this reads what each test printed.
"""

import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from xml.etree import ElementTree

SKIPS = [re.compile(pattern, re.MULTILINE) for pattern in (
    r"^\S+:\d+: Skipped\n(?P<reason>.*)",  # GoogleTest
    r"(^|\.\.\. )skipped (['\"])(?P<reason>.*)\2$",  # unittest -v
    r"^ *(not )?ok \d+ - .* # (SKIP|TODO) ?(?P<reason>.*)",  # Node's TAP
)]


def skips_in(report: str) -> Iterator[tuple[str, str]]:
    """Each skip's test, as ctest names it, and its reason."""
    for case in ElementTree.parse(report).iter("testcase"):
        output = case.findtext("system-out", "")
        reasons = [match["reason"] for pattern in SKIPS for match in pattern.finditer(output)]
        if not reasons and case.get("status") in ("notrun", "disabled"):
            reasons = [""]
        for reason in reasons:
            yield case.attrib["name"], reason


def main(run: str, report: str, listing: str) -> int:
    lines = Path(listing).read_text(encoding="utf-8").splitlines()
    allowed = [line.split(maxsplit=2) for line in lines if line and not line.startswith("#")]
    status = 0
    for test, reason in skips_in(report):
        if not any(its_run == run and fnmatchcase(test, pattern) and its_reason == reason
                   for its_run, pattern, its_reason in allowed):
            print(f"{test} was skipped, which {listing} does not allow in the run \"{run}\":",
                  reason or "It gives no reason.", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 4 else __doc__)
