"""A program of our own on the libraries: beside Khronos', and under SPVKIT_OPTIONS."""

import os
import re
import shlex
import shutil
import struct
import unittest
from pathlib import Path

import harness
from harness import BUILD, ROOT, TOOLS

PLUGINS = BUILD / "examples/plugins"

# In the manner of the lists that Slang and Filament register.
SMALL_PASSES = shlex.split("""
    --wrap-opkill --eliminate-dead-branches --merge-return --inline-entry-points-exhaustive
    --eliminate-dead-code-aggressive --private-to-local --eliminate-local-single-block
    --eliminate-local-single-store --eliminate-dead-code-aggressive --scalar-replacement
    --convert-local-access-chains --eliminate-local-single-block --eliminate-local-single-store
    --eliminate-dead-code-aggressive --eliminate-local-multi-store --eliminate-dead-code-aggressive
    --ccp --eliminate-dead-code-aggressive --redundancy-elimination --combine-access-chains
    --simplify-instructions --vector-dce --eliminate-dead-inserts --eliminate-dead-branches
    --simplify-instructions --if-conversion --copy-propagate-arrays --reduce-load-size
    --eliminate-dead-code-aggressive --merge-blocks --redundancy-elimination
    --eliminate-dead-branches --merge-blocks --simplify-instructions""")

# The optimizers that DXC makes for one shader.
LIKE_DXC = shlex.split("--legalize-hlsl --compact-ids + -O --compact-ids + --trim-capabilities")

SHADER = """#version 450
    layout(binding = 0) buffer B { double wide; float x, y; };
    float twice(float a) { float b = a; return b + b; }
    void main() {
        wide *= wide;
        x = twice(pow(x, y));
    }"""


VALID = """OpCapability Shader OpCapability Int16 OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %out OpName %one "branch" OpDecorate %out Location 0
    %void = OpTypeVoid %fn = OpTypeFunction %void %bool = OpTypeBool %true = OpConstantTrue %bool
    %short = OpTypeInt 16 0 %small = OpConstant %short 1
    %float = OpTypeFloat 32 %one = OpConstant %float 1
    %pointer = OpTypePointer Output %float %out = OpVariable %pointer Output
    %main = OpFunction %void None %fn %entry = OpLabel
    OpSelectionMerge %end None OpBranchConditional %true %then %else
    %then = OpLabel %sum = OpFAdd %float %one %one OpStore %out %sum OpBranch %end
    %else = OpLabel OpBranch %end
    %end = OpLabel OpReturn OpFunctionEnd"""

# The code of a broken rule follows from its message, so a change of wording may show here.
FAULTS = [
    ("OpCapability Int16", "OpCapability Int16 OpCapability Kernel"),
    ("Location 0", 'Location 0 OpDecorate %out UserTypeGOOGLE "x"'),
    ("OpMemoryModel Logical GLSL450", ""),
    ("%void = OpTypeVoid", "%void = OpTypeVoid OpCapability Int8"),
    ("%bool = OpTypeBool", "%bool = OpTypeBool %pipe = OpTypePipe ReadOnly"),
    ("%bool = OpTypeBool", "%bool = OpTypeBool OpReturn"),
    ("%short 1", "%short !0x10000"),
    ("OpDecorate %out Location 0", ""),
    ("OpDecorate %out Location 0", "OpDecorate %out BuiltIn Position"),
    ("OpSelectionMerge %end None", ""),
    ("%else = OpLabel OpBranch %end", "%else = OpLabel OpBranch %else"),
    ("OpFAdd", "OpIAdd"),
    ("OpFAdd %float %one %one", "OpFAdd %float %one %nothing"),
    ("OpFAdd %float %one %one", "OpConvertUToF %float %one"),
    ("OpStore %out %sum", "OpStore %out %small"),
    ("OpFunctionEnd", ""),
]


def host(*arguments, libraries=BUILD / "spirv-tools", words="", **options):
    environment = {**os.environ, "LD_LIBRARY_PATH": str(libraries), "SPVKIT_OPTIONS": words}
    return harness.run(BUILD / "tests/compat/compat_host", *arguments, env=environment, **options)


def khronos(*arguments):
    return host(*arguments, libraries=TOOLS / "tools/lib")


class BesideKhronos(harness.TestCase):
    def assert_same_lines(self, *arguments):
        ours, theirs = host(*arguments).text.splitlines(), khronos(*arguments).text.splitlines()
        for our_line, their_line in zip(ours, theirs):
            self.assertEqual(our_line, their_line)
        self.assertEqual(len(ours), len(theirs))
        self.assertGreater(len(ours), 100)

    def test_tables(self):
        self.assert_same_lines("tables")

    def test_parsing(self):
        first = harness.shaders()[0].read_bytes()
        damaged = [first[:-4] + struct.pack("<I", word) for word in (0, 0x1FFFF, 0x20038)]
        odd = [self.write(f"{i}.spv", module) for i, module in enumerate(damaged)]
        self.assert_same_lines(
            "parse", *harness.shaders(), *harness.shaders(folder="shaders-debug"), *odd
        )

    def test_result_codes(self):
        for number, (old, new) in enumerate([("", ""), *FAULTS]):
            self.write(f"text/{number:02}.spvasm", VALID.replace(old, new, 1))
        self.spvkit("as", "--target-env", "vulkan1.1", "text", "--out-dir", "binary")
        arguments = ["codes", "vulkan1.1", *sorted(self.folder.glob("binary/*"))]
        ours, theirs = host(*arguments).text.split(), khronos(*arguments).text.split()
        self.assertEqual(ours, theirs)
        self.assertEqual((ours[0], ours.count("0")), ("0", 1))

    def test_linking_the_halves_of_a_shader(self):
        whole = self.write("whole.spv", harness.compile_glsl(SHADER))
        self.spvkit("lib", whole, "--import", "twice", "-o", "program.spv")
        self.spvkit("lib", whole, "--export", "twice", "--drop-entry-points", "-o", "library.spv")
        halves = [self.folder / "program.spv", self.folder / "library.spv"]
        host("link", self.folder / "linked.spv", *halves)
        harness.validate(self.folder / "linked.spv")
        harness.verify(whole, self.folder / "linked.spv")
        self.assertIn("twice", host("link", self.folder / "x.spv", halves[0], status=1).text)

    def test_small_passes_do_as_well_with_few_runs(self):
        sizes, output = {host: 0, khronos: 0}, self.folder / "out.spv"
        for shader in harness.shaders("p*.frag"):
            for run in (khronos, host):
                run("opt", shader, output, *SMALL_PASSES)
                sizes[run] += output.stat().st_size
            every_run = harness.spvkit("opt", *SMALL_PASSES, shader, "-o", "-").stdout
            self.assertEqual(len(output.read_bytes()), len(every_run))
        self.assertLessEqual(sizes[host], sizes[khronos])
        report = host("opt", shader, output, *SMALL_PASSES, words="--time-report").stderr
        self.assertIn(len(re.findall(r"^  simplify ", report, re.MULTILINE)), range(2, 6))


class Options(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.input = self.write("in.spv", harness.compile_glsl(SHADER, "-g"))
        self.output = self.folder / "out.spv"

    def compile(self, words, flags=LIKE_DXC, **options):
        return host("opt", self.input, self.output, *flags, words=words, cwd=self.folder, **options)

    def passes_run(self, words, flags=LIKE_DXC):
        """For each optimizer."""
        reports = self.compile(f"{words} --time-report", flags).stderr.split("CPU time")[1:]
        return [re.findall(r"^  (\S+)", report, re.MULTILINE) for report in reports]

    def test_a_pass_runs_once_for_a_shader(self):
        ways = ["--safe-pow", "--insert safe-pow@after-ssa", "--insert=safe-pow@start"]
        for flags in (LIKE_DXC, ["--legalize-hlsl", "-O", "-Os"], SMALL_PASSES):
            for words in ways:
                with self.subTest(words=words, flags=flags):
                    runs = self.passes_run(f"--plugin '{PLUGINS}/safe-pow.so' {words}", flags)
                    self.assertEqual(sum(run.count("safe-pow") for run in runs), 1)
                    self.assertIn("FAbs", harness.disassemble(self.output))

    def test_a_pass_waits_for_an_optimizer_that_has_its_place(self):
        runs = self.passes_run("--insert relax-float-ops@after-ssa", ["--compact-ids", "+", "-O"])
        self.assertEqual(runs[0], ["compact-ids"])
        self.assertEqual(runs[1][runs[1].index("ssa") + 1], "relax-float-ops")

    def test_a_pass_waits_for_raw_hlsl_to_be_legalized(self):
        raws = sorted((ROOT / "tests/hlsl").rglob("*.raw.spv"))
        self.input = next(raw for raw in raws if "ointer" in harness.complaint(raw))
        runs = self.passes_run("--strip-debug", ["--compact-ids", "+", *LIKE_DXC])
        self.assertEqual([run.count("strip-debug") for run in runs], [0, 1, 0, 0])

    def test_dxcs_optimizer_legalizes_what_dxc_did_not_have_legalized(self):
        raws = sorted((ROOT / "tests/hlsl").rglob("*.raw.spv"))
        self.input = next(raw for raw in raws if "ointer" in harness.complaint(raw))
        first, second = self.passes_run("", ["-O", "+", "-O"])
        self.assertEqual(("check-legal" in first, "check-legal" in second), (True, False))

    def test_a_warning_comes_once_with_its_line(self):
        text = self.compile(f"--plugin '{PLUGINS}/perf-lint.so'").text
        self.assertRegex(text, r"^warning: shader.comp:5: double precision.*\n  at shader.comp:5\n")
        self.assertEqual(text.count("double precision"), 1)
        self.compile(f"--plugin '{PLUGINS}/perf-lint.so' --werror", status=1)

    def test_a_warning_that_the_host_would_drop_is_printed(self):
        words, module = f"--plugin '{PLUGINS}/perf-lint.so'", self.input.read_bytes()
        self.assertEqual(self.compile(words, ["-O"]).stderr, "")
        self.input.write_bytes(module[:8] + struct.pack("<I", 14 << 16) + module[12:])  # by DXC
        self.assertEqual(self.compile(words).stderr, "")
        printed = self.compile(words, ["-O", "+", "--trim-capabilities"]).stderr
        self.assertRegex(printed, r"^shader.comp:5: warning: double precision.*\n$")

    def test_a_privileged_process_does_not_read_the_variable(self):
        """A set-group-ID program is one."""
        own = os.getegid()
        others = [own + 1] if os.geteuid() == 0 else [g for g in os.getgroups() if g != own]
        if not others:
            raise unittest.SkipTest("needs root or a second group")
        if os.statvfs(self.folder).f_flag & os.ST_NOSUID:
            raise unittest.SkipTest("the temporary folder ignores set-group-ID")
        program = shutil.copy(BUILD / "tests/compat/compat_host_with_path", self.folder)
        command = [program, "opt", self.input, self.output, "-O"]
        environment = {**os.environ, "SPVKIT_OPTIONS": "--no-such-flag"}
        harness.run(*command, env=environment, status=1)
        os.chown(program, -1, others[0])
        Path(program).chmod(0o2710)
        harness.run(*command, env=environment)

    def test_edits_hold_for_every_optimizer(self):
        runs = self.passes_run("--disable-pass unroll --replace-pass simplify-cfg=relax-float-ops")
        for run in runs[:2]:
            self.assertIn("relax-float-ops", run)
            self.assertFalse({"unroll", "simplify-cfg"} & set(run))

    def test_the_unroll_flag_asks_for_costs_and_legality(self):
        (run,) = self.passes_run("", ["--loop-unroll"])
        self.assertEqual(run[:3], ["unroll", "unroll-for-legality", "simplify-cfg"])

    def test_a_recipe_takes_the_place_of_the_hosts(self):
        self.write("my.recipe", "# spvkit recipe 1\n-Os --strip-debug\n")
        self.compile("--recipe my.recipe", ["-O"])
        expected = harness.spvkit("opt", "-Os", "--strip-debug", self.input, "-o", "-").stdout
        self.assertEqual(self.output.read_bytes(), expected)
        runs = self.passes_run("-Os")
        self.assertEqual(["simplify-parameters" in run for run in runs], [False, True, False])
        self.assertIn("simplify-parameters", self.passes_run("-Os", ["--compact-ids"])[0])

    def test_a_host_may_name_a_plugins_pass(self):
        self.compile(f"--plugin '{PLUGINS}/safe-pow.so'", ["--safe-pow"])
        self.assertIn("FAbs", harness.disassemble(self.output))

    def test_mistakes_fail(self):
        self.write("loads.recipe", f"--plugin '{PLUGINS}/safe-pow.so'")
        for words, said in {
            "--strip-debgu": "--strip-debug",
            "--plugin missing.so": "missing.so",
            "--plugin": "needs a file",
            "--recipe missing.recipe": "missing.recipe",
            "--recipe loads.recipe": "--plugin",
            "--insert ssa@nowhere": "nowhere",
            "--replace-pass strip-debgu=ssa": "strip-debug",
            "'--ssa": "quote",
        }.items():
            with self.subTest(words):
                text = self.compile(words, status=1).text
                self.assertRegex(text, f"^error: .*SPVKIT_OPTIONS: .*{said}")
                self.assertFalse(self.output.exists())

    def test_the_program_does_not_read_the_variable(self):
        environment = {**os.environ, "SPVKIT_OPTIONS": "--no-such-flag"}
        harness.spvkit("opt", "-O", self.input, "-o", self.output, env=environment)
