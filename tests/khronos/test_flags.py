"""spirv-opt's flags, held to docs/spirv-opt.md, which is held to spirv-opt's --help."""

import os
import re

import harness

PAGE = (harness.ROOT / "docs/spirv-opt.md").read_text(encoding="utf-8")
VALUES = {
    "--convert-to-sampled-image": "7:7",
    "--loop-fission": "8",
    "--loop-fusion": "8",
    "--loop-peeling-threshold": "8",
    "--loop-unroll-partial": "2",
    "--max-id-bound": "5000000",
    "--modify-maximal-reconvergence": "add",
    "--set-spec-const-default-value": "99:1",
    "--struct-packing": "Missing:std140",
    "--switch-descriptorset": "0:9",
    "--target-env": "vulkan1.3",
    "-Oconfig": os.devnull,
}


def rows(heading):
    """From each flag of a section's table to the cell after it."""
    section = PAGE.split(f"## {heading}\n")[1].split("\n## ")[0]
    return dict(re.findall(r"^\| `(-[\w-]+)[^`]*` \| (.*?) \|", section, re.MULTILINE))


OPTIONS = rows("Recipes and options")
SAME = rows("Passes of the same name")
ALIASES = rows("Flags that run another pass")


def with_value(flag):
    return f"{flag}={VALUES[flag]}" if flag in VALUES else flag


def steps(*flags):
    listing = harness.spvkit("passes", *flags).text
    return re.findall(r"^--[\w-]+", listing, re.MULTILINE)


class Flags(harness.TestCase):
    def test_every_flag_of_spirv_opt_has_one_row(self):
        harness.require_pinned_tools()
        text = harness.run(harness.tool("spirv-opt"), "--help").text
        listed = set(re.findall(r"^  (-[\w-]+)", text, re.MULTILINE)) - {"-h", "--version"}
        in_recipes = {f"--{name}" for name in re.findall(r"^\t\t([\w-]+)", text, re.MULTILINE)}
        self.assertIn("--ccp", listed & in_recipes)
        documented = [*OPTIONS, *SAME, *ALIASES]
        self.assertEqual((listed | in_recipes) - set(documented), set())
        self.assertCountEqual(documented, set(documented))

    def test_options_are_taken(self):
        for flag in OPTIONS:
            with self.subTest(flag):
                arguments = ["opt", with_value(flag), "-", "-o", "-"]
                harness.validate(self.spvkit(*arguments, stdin=harness.minimal_module()).stdout)

    def test_passes_run_what_the_page_says(self):
        expected = {flag: [flag] for flag in SAME}
        expected |= {flag: re.findall(r"--[\w-]+", cell) for flag, cell in ALIASES.items()}
        for flag, passes in expected.items():
            with self.subTest(flag):
                self.assertEqual(steps(with_value(flag)), passes)

    def test_values(self):
        self.assertEqual(steps("--scalar-replacement=0"), ["--split-aggregates"])
        self.assertEqual(steps("--reduce-load-size=0.9"), ["--narrow-loads"])
        self.assertIn("a number", self.spvkit("passes", "--scalar-replacement=x", status=2).stderr)
        self.assertIn("'--ssa-rewrite'", self.spvkit("passes", "--ssa-rewirte", status=2).stderr)
        for flag in ("--loop-unroll-partial", "--convert-to-sampled-image"):
            joined = self.spvkit("passes", with_value(flag)).text
            self.assertEqual(self.spvkit("passes", flag, VALUES[flag]).text, joined)
            self.write("config", f"# a comment\n{flag} {VALUES[flag]}\n")
            self.assertEqual(self.spvkit("passes", "-Oconfig=config").text, joined)

    def test_spirv_opts_own_list_for_speed_optimizes(self):
        text = harness.run(harness.tool("spirv-opt"), "--help").text
        listing = text.split("\n  -O\n")[1].split("\n  -Os\n")[0]
        flags = [f"--{name}" for name in re.findall(r"^\t\t(\S+)", listing, re.MULTILINE)]
        module = self.spvkit("opt", *flags, harness.shaders("pbr.frag")[0], "-o", "-").stdout
        harness.validate(module, env="vulkan1.3")
        self.assertNotRegex(harness.disassemble(module), "OpFunctionCall")
