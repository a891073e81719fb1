"""Runs the commands that the README, the docs and --help show.

The `sh` blocks of a page and the `$ ` lines of its `console` blocks run in order in one folder.
A line that ends in `# fails` must fail. Lines that build or install are left to .ci/run."""

import functools
import os
import re
import shutil
from pathlib import Path

import harness
from docs.pages import PAGES
from harness import BUILD, ROOT

BLOCK = re.compile(r"^ *```(sh|console)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
NOT_RUN = re.compile(r"\s*(make|cmake|ctest|ninja|sudo|git|pip|\.ci/run|tests/run|tools/\S+)(\s|$)")

# The files that examples may name.
FIXTURES = {
    "shader.spv": BUILD / "shaders/pbr.frag.spv",
    "shader.frag": ROOT / "tests/shaders/pbr.frag",
    "common.glsl": ROOT / "tests/shaders/common.glsl",
    "shader.vert.spv": BUILD / "shaders/pbr.vert.spv",
    "shader.frag.spv": BUILD / "shaders/pbr.frag.spv",
    "shader.comp.spv": BUILD / "shaders/particles.comp.spv",
    "shaders/post.vert.spv": BUILD / "shaders/post.vert.spv",
    "shaders/post.frag.spv": BUILD / "shaders/post.frag.spv",
    "shader.dxil": ROOT / "tests/hlsl/stages/lit_ps.dxil",
    "shader.raw.spv": ROOT / "tests/hlsl/stages/lit_ps.raw.spv",
}


@functools.cache
def derived_fixtures():
    shader = FIXTURES["shader.spv"]
    return {
        "shader.spvasm": harness.disassemble(shader),
        "shader.opt.spv": harness.spvkit("opt", "-O", shader, "-o", "-").stdout,
    }


def commands_of(page):
    lines = []
    for language, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        block_lines = block.replace("\\\n", " ").splitlines()
        if language == "console":
            block_lines = [line.strip()[2:] for line in block_lines if line.strip()[:2] == "$ "]
        lines += [line for line in block_lines if not NOT_RUN.match(line)]
    return lines


class Examples(harness.TestCase):
    def run_commands(self, lines):
        harness.shaders()  # skips the test if the fixtures are not built
        self.setUp()  # a new folder for each page
        for name, content in {**FIXTURES, **derived_fixtures()}.items():
            self.write(name, content)
        (self.folder / "build").symlink_to(BUILD)
        (self.folder / "tests").symlink_to(ROOT / "tests")
        for name in ("examples", "include"):
            shutil.copytree(ROOT / name, self.folder / name)

        script = [re.sub(r"(.*)# fails$", r"if \1; then exit 1; fi", line) for line in lines]
        environment = harness.with_pinned_libraries()
        folders = [BUILD, Path(harness.tool("spirv-val")).parent, environment["PATH"]]
        environment["PATH"] = os.pathsep.join(map(str, folders))
        result = harness.run(
            "sh", "-exc", "\n".join(script), cwd=self.folder, env=environment, status=None
        )
        self.assertEqual(result.returncode, 0, result.stderr[-1000:])

    def test_pages(self):
        self.assertTrue(commands_of(ROOT / "docs/cli.md"))
        for page in PAGES:
            if lines := commands_of(page):
                with self.subTest(page.name):
                    self.run_commands(lines)

    def test_help(self):
        for name in harness.subcommands():
            with self.subTest(name):
                examples = harness.spvkit(name, "--help").text.split("Examples:\n")[1]
                self.run_commands(examples.splitlines())
