"""The point after a pipeline's packing, and the neighbours that a pass sees there."""

import re

import harness
from harness import BUILD

INJECTOR = ["--plugin", BUILD / "tests/plugin/injector.so"]

VERTEX = """#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out vec2 a;
layout(location = 1) out vec4 unread;
layout(location = 2) out vec2 b;
void main() { unread = gl_Position = position; a = sin(position.xy); b = cos(position.zw); }"""

FRAGMENT = """#version 450
layout(location = 0) in vec2 a;
layout(location = 2) in vec2 b;
layout(location = 0) out vec4 color;
void main() { color = vec4(a, b); }"""


def notes(result):
    return re.findall(r"^(\S+): note: (.*) \[look\]", result.stderr, re.MULTILINE)


class AfterPacking(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.write("v.spv", harness.compile_glsl(VERTEX, stage="vert"))
        self.write("f.spv", harness.compile_glsl(FRAGMENT, stage="frag"))

    def pipeline(self, options, *inputs, status=0):
        flags = [*INJECTOR, f"--insert=look{options}@after-packing", "--out-dir", "out"]
        return self.spvkit("pipeline", *flags, *(inputs or ["f.spv", "v.spv"]), status=status)

    def test_each_stage_sees_its_packed_neighbours_in_order(self):
        expected = [
            ("v.spv", "side 0: none (0)"),
            ("v.spv", "side 1: stage 4 in f.spv with 1 locations"),
            ("f.spv", "side 0: stage 0 in v.spv with 1 locations"),
            ("f.spv", "side 1: none (0)"),
        ]
        self.assertEqual(notes(self.pipeline("")), expected)
        self.write("list.txt", "v.spv f.spv")
        self.assertEqual(notes(self.pipeline("", "--manifest", "list.txt")), expected)

    def test_a_module_with_both_stages_runs_once(self):
        self.spvkit("link", "v.spv", "f.spv", "-o", "both.spv")
        said = [text for _, text in notes(self.pipeline("", "both.spv"))]
        self.assertEqual(len(said), 4)
        self.assertIn("side 1: stage 4 in this module with 1 locations", said)

    def test_what_is_added_there_stays_and_must_match(self):
        said = notes(self.pipeline("=vary=both"))
        self.assertIn(("f.spv", "side 0: stage 0 in v.spv with 2 locations"), said)
        for name in ("v.spv", "f.spv"):
            harness.validate(self.folder / "out" / name, env="vulkan1.3")
            self.assertIn("Location 1", harness.disassemble(self.folder / "out" / name))
        self.assertIn("could not be made to match", self.pipeline("=vary=input", status=1).stderr)

    def test_a_wrong_call_on_a_neighbour_fails_the_job(self):
        edit = self.pipeline("=edit", status=1).stderr
        self.assertIn("wrong call to erase: a neighbouring stage can only be read", edit)
        self.assertIn("wrong call to opcode", self.pipeline("=stale", status=1).stderr)
        self.assertEqual(self.files("out"), [])

    def test_in_other_jobs_it_is_last_and_there_are_no_neighbours(self):
        flags = [*INJECTOR, "--insert=look@after-packing", "-O", "--strip-debug"]
        listed = self.spvkit("passes", *flags).text.split()
        self.assertEqual(listed[-3:], ["--strip-debug", "--point=after-packing", "--look"])
        said = notes(self.spvkit("opt", *flags, "v.spv", "-o", "out.spv"))
        self.assertEqual([text for _, text in said], ["side 0: none (0)", "side 1: none (0)"])
