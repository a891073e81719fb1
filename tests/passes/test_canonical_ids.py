"""--canonicalize-ids: how the outputs for two inputs relate, which no one-file test can show."""

import re

import harness

SHADER = """#version 460
layout(binding = 0) buffer Data { uint a, b; float f; };
uint twice(uint x) { return x * 2; }
void main() { %s b = twice(a); }
"""


class CanonicalIds(harness.TestCase):
    def optimize(self, module, *flags):
        return self.spvkit("opt", *flags, "-", "-o", "-", stdin=module)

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
        before = self.write("before.spv", harness.compile_glsl(SHADER % ""))
        after = self.optimize(before.read_bytes(), "--canonicalize-ids", "--strip-debug").stdout
        main = self.ids_by_name("", "--canonicalize-ids")["main"]
        self.assertIn(f"%{main} = OpFunction", harness.disassemble(after, "--raw-id"))
        harness.verify(before, self.write("after.spv", after))
