"""One-file tests of `spvkit opt`: a shader whose comments say what to run and what to expect.

The file is SPIR-V assembly (.spvasm, comments after `;`) or GLSL (.comp, .frag and so on, comments
after `//`). It is assembled or compiled, checked by spirv-val, optimized, checked again, and its
disassembly is matched by FileCheck against the CHECK lines.

    RUN: FLAGS          runs `spvkit opt FLAGS` and matches the CHECK lines
    RUN-NAME: FLAGS     one more run, which matches the NAME lines (NAME:, NAME-NOT: and so on)
    ENV: vulkan1.1      for all tools; the default is spv1.6 for assembly and vulkan1.3 for GLSL
    COMPILE: FLAGS      for glslang or spirv-as
    DIS: FLAGS          for spirv-dis
    VAL: FLAGS          for spirv-val, on input and output
    INPUT-VAL: FLAGS    for spirv-val on the input alone; `none` for an input that is invalid
    STDERR: TEXT        standard error must hold this text; without such a line it must be empty
    ERROR: TEXT         the run must exit with 1 and this text, and write nothing
    UNCHANGED:          the output must be the input, byte for byte
    VERIFY:             `spvkit verify` must find that input and output compute exactly the same,
                        on lavapipe and, unless it lacks something that they need, on SwiftShader
    REFERENCE: LINE     as VERIFY, but the GLSL of these lines stands in for the input: for one that
                        Vulkan cannot run, or a pass that is meant to change bindings or values
"""

import re
import shlex
import tempfile
import unittest
from pathlib import Path

import harness

GLSL_STAGES = "vert tesc tese geom frag comp task mesh rgen rint rahit rchit rmiss rcall"
SUFFIXES = {".spvasm", *(f".{stage}" for stage in GLSL_STAGES.split())}
STAGE_OF_MODEL = {"GLCompute": "comp", "Vertex": "vert", "Fragment": "frag"}
SETTINGS = {"RUN", "ENV", "COMPILE", "DIS", "VAL", "INPUT-VAL"}
EXPECTATIONS = {"STDERR", "ERROR", "UNCHANGED", "VERIFY", "REFERENCE"}
CHECK_KIND = re.compile(r"-(NOT|DAG|NEXT|SAME|LABEL|EMPTY|COUNT-\d+)$")
DIRECTIVE = re.compile(r"^\s*(?:;|//)\s*([A-Z][A-Z0-9_-]*):[ \t]*(.*?)\s*$", re.MULTILINE)


class FileTest(unittest.TestCase):
    def __init__(self, path):
        super().__init__()
        self.path = path
        self.directives = DIRECTIVE.findall(path.read_text(encoding="utf-8"))
        self.is_assembly = path.suffix == ".spvasm"
        self.env = (self.values("ENV") or ["spv1.6" if self.is_assembly else "vulkan1.3"])[0]

    def __str__(self):
        return str(self.path)

    def values(self, name):
        return [value for key, value in self.directives if key == name]

    def flags(self, *names):
        return [flag for name in names for line in self.values(name) for flag in shlex.split(line)]

    def unread_directives(self, prefixes):
        """A misspelt line, or one that no run is matched against, would check nothing."""
        read = SETTINGS | EXPECTATIONS
        if not self.values("ERROR") and not self.values("UNCHANGED"):
            read |= prefixes
        keys = [key for key, _ in self.directives if not key.startswith("RUN-")]
        return [key for key in keys if CHECK_KIND.sub("", key) not in read]

    def make_input(self):
        build = harness.assemble if self.is_assembly else harness.compile_glsl
        module = build(self.path, *self.flags("COMPILE"), env=self.env)
        if self.values("INPUT-VAL") != ["none"] and not self.values("ERROR"):
            harness.validate(module, *self.flags("VAL", "INPUT-VAL"), env=self.env)
        return module

    def make_reference(self):
        source = "\n".join(["#version 460", *self.values("REFERENCE")])
        stage = self.path.suffix[1:]
        if self.is_assembly:
            model = re.search(r"OpEntryPoint (\w+)", self.path.read_text(encoding="utf-8"))[1]
            stage = STAGE_OF_MODEL[model]
        return harness.compile_glsl(source, stage=stage)

    def verify(self, before, after):
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, "before.spv"), Path(folder, "after.spv")]
            paths[0].write_bytes(before)
            paths[1].write_bytes(after)
            arguments = ["--tolerance", "0", "--groups", "1,1,1", *paths]
            harness.verify(*arguments)
            second = harness.verify(*arguments, driver="swiftshader", status=None)
            if harness.DEVICE_LACKS not in second.text:
                self.assertEqual(second.returncode, 0, f"SwiftShader: {second.text}{second.stderr}")

    def check_run(self, module, flags, prefix):
        errors = self.values("ERROR")
        command = ["opt", "--target-env", self.env, "--validate-after-all", *flags, "-", "-o", "-"]
        result = harness.spvkit(*command, stdin=module, status=1 if errors else 0)
        expected = errors + self.values("STDERR")
        for text in expected:
            self.assertIn(text, result.stderr)
        if not expected:
            self.assertEqual(result.stderr, "")
        if errors:
            self.assertEqual(result.stdout, b"")
            return

        harness.validate(result.stdout, *self.flags("VAL"), env=self.env)
        if self.values("REFERENCE"):
            self.verify(self.make_reference(), result.stdout)
        if self.values("VERIFY"):
            self.verify(module, result.stdout)
        if self.values("UNCHANGED"):
            self.assertTrue(result.stdout == module, harness.disassemble(result.stdout))
            return
        text = harness.disassemble(result.stdout, *self.flags("DIS"))
        filecheck = [harness.tool("FileCheck"), self.path, f"--check-prefix={prefix}"]
        matched = harness.run(*filecheck, "--dump-input=never", stdin=text.encode(), status=None)
        if matched.returncode != 0:
            self.fail(f"opt {' '.join(flags)}\n{matched.stderr}\n{text}")

    def runTest(self):
        runs = [
            (key[len("RUN-") :] or "CHECK", flags)
            for key, flags in self.directives
            if key.split("-")[0] == "RUN"
        ]
        self.assertTrue(runs, "the file has no RUN line")
        self.assertEqual(self.unread_directives({prefix for prefix, _ in runs}), [])
        module = self.make_input()
        for prefix, flags in runs:
            self.check_run(module, shlex.split(flags), prefix)


def load(path):
    """The tests in a file or below a folder."""
    if not path.is_dir():
        return [FileTest(path)]
    return [FileTest(file) for file in sorted(path.rglob("*")) if file.suffix in SUFFIXES]
