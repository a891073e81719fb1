"""The links between the README, the docs and the files of the repository."""

import re

import harness
from docs.pages import PAGES
from harness import ROOT


class Links(harness.TestCase):
    def test_each_link_leads_to_a_file(self):
        for page in PAGES:
            prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
                with self.subTest(page=page.name, target=target):
                    self.assertTrue((page.parent / target).exists())

    def test_the_readme_lists_every_page(self):
        readme = (ROOT / "README.md").read_text(encoding="utf-8")
        pages = [f"docs/{page.name}" for page in ROOT.glob("docs/*.md")]
        self.assertEqual([page for page in pages if f"({page})" not in readme], [])
