"""What a one-file test cannot show: how the outputs for two inputs relate, and bad options."""

import re

import harness

SHADER = """#version 460
layout(binding = 0) buffer Data { uint a, b; float f; };
uint twice(uint x) { return x * 2; }
void main() { %s b = twice(a); }
"""


class NumberingAndOptions(harness.TestCase):
    def optimize(self, module, *flags, **options):
        return self.spvkit("opt", *flags, "-", "-o", "-", stdin=module, **options)

    def ids_by_name(self, extra, *flags):
        module = self.optimize(harness.compile_glsl(SHADER % extra), *flags).stdout
        text = harness.disassemble(module, "--raw-id")
        return {name: number for number, name in re.findall(r'OpName %(\d+) "(.+)"', text)}

    def test_canonical_ids_survive_an_edit_elsewhere(self):
        edit = "f = sin(f);"
        self.assertNotEqual(self.ids_by_name(""), self.ids_by_name(edit))
        canonical = self.ids_by_name("", "--canonicalize-ids")
        edited = self.ids_by_name(edit, "--canonicalize-ids")
        for name in ("main", "twice(u1;", "x", "Data"):
            self.assertEqual(canonical[name], edited[name], name)

    def test_canonical_ids_survive_stripping_and_keep_the_result(self):
        harness.require_pinned_tools()
        before = self.write("before.spv", harness.compile_glsl(SHADER % ""))
        after = self.optimize(before.read_bytes(), "--canonicalize-ids", "--strip-debug").stdout
        main = self.ids_by_name("", "--canonicalize-ids")["main"]
        self.assertIn(f"%{main} = OpFunction", harness.disassemble(after, "--raw-id"))
        environment = harness.with_pinned_libraries()
        self.spvkit("verify", before, self.write("after.spv", after), env=environment)

    def test_bad_options_are_named(self):
        for flag in (
            "--convert-to-sampled-image=0:1 2",
            "--switch-descriptorset=1",
            "--switch-descriptorset=1:2 3:4",
            "--struct-packing=Data:tight",
            "--loop-unroll-partial=0",
            "--modify-maximal-reconvergence=toggle",
        ):
            with self.subTest(flag):
                result = self.optimize(harness.minimal_module(), flag, status=None)
                self.assertIn(result.returncode, (1, 2))
                self.assertIn(f"'{flag.split('=')[1]}'", result.stderr)
                self.assertEqual(result.stdout, b"")
