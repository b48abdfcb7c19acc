"""Every link in the docs, and every page that the source names, leads somewhere."""

import re
import unittest

from harness import ROOT
from pages import DOCS

PAGES = [ROOT / "README.md", *DOCS.glob("*.md")]


def prose_of(page):
    text = page.read_text(encoding="utf-8")
    return re.sub(r"^```.*?^```", "", text, flags=re.MULTILINE | re.DOTALL)


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(target, anchor):
    return target.exists() and (not anchor or anchor in anchors_of(target))


class LinksTest(unittest.TestCase):
    def test_every_link_between_pages_resolves(self):
        links = [(page, path, anchor) for page in PAGES
                 for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", prose_of(page))]
        self.assertIn((ROOT / "README.md", "docs/bots.md", "the-sandbox"), links)
        broken = [f"{page.name}: {path}#{anchor}" for page, path, anchor in links
                  if not resolves(page.parent / path if path else page, anchor)]
        self.assertEqual(broken, [])

    def test_every_page_named_in_the_source_or_a_man_page_exists(self):
        files = [file for folder in ("client", "common", "server", "docs/man", "docs/examples")
                 for file in (ROOT / folder).rglob("*") if file.is_file()]
        named = [(file, page, anchor) for file in files for page, anchor in re.findall(
            r"\b([a-z][a-z-]*\.md)\b#?([\w-]*)", file.read_text(encoding="utf-8", errors="ignore"))]
        self.assertIn((DOCS / "man/ttt.6", "playing.md", ""), named)
        broken = [f"{file.name}: {page}#{anchor}" for file, page, anchor in named
                  if not resolves(DOCS / page, anchor)]
        self.assertEqual(broken, [])
