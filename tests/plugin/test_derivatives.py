"""The warning of derivatives in divergent flow, and the notes about inlined calls."""

import re
from pathlib import Path

import harness
from harness import BUILD

PLUGIN = ["--plugin", BUILD / "examples/plugins/divergent-derivatives.so"]
SOURCE = Path(__file__).with_name("derivatives.frag")

NESTED = """#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out float color;
float slope(float x) {
    return dFdx(x);
}
float edge(float x) {
    if (x > 0.0)
        return slope(x);
    return 0.0;
}
void main() {
    color = edge(uv.x);
}"""


def marked_lines():
    """For each case, the lines that must get a warning."""
    cases = []
    for number, line in enumerate(SOURCE.read_text().splitlines(), 1):
        if re.match(r"#(el)?if CASE", line):
            cases.append(set())
        elif line.endswith("// warns"):
            cases[-1].add(number)
    return cases


class Derivatives(harness.TestCase):
    def test_just_the_marked_lines_get_a_warning(self):
        cases = marked_lines()
        self.assertEqual(len(cases), 8)
        for case, expected in enumerate(cases):
            # From Vulkan 1.3 on, glslang makes `discard` into a demotion, which is harmless.
            module = harness.compile_glsl(SOURCE, "-g", f"-DCASE={case}", env="vulkan1.1")
            for flags in (["-O"], ["-Os"], ["--ssa", "--divergent-derivatives"]):
                with self.subTest(case=case, flags=flags):
                    said = self.spvkit("opt", *PLUGIN, *flags, "-", "-o", "-", stdin=module).stderr
                    lines = re.findall(r"warning: a derivative.* at derivatives.frag:(\d+)", said)
                    self.assertEqual(set(map(int, lines)), expected, said)

    def test_notes_give_the_inlined_calls_and_the_branch(self):
        def places(debug_flag):
            module = harness.compile_glsl(NESTED, debug_flag, stage="frag")
            said = self.spvkit("opt", *PLUGIN, "-O", "-", "-o", "-", stdin=module).stderr
            return re.findall(r"(?:warning|note): ([^,[]*[^ ,[]).* at shader.frag:(\d+)", said)

        warning = ("a derivative is taken in divergent control flow", "5")
        branch = ("a quad may come apart here", "8")
        inner, outer = (
            ("'slope' was inlined into 'edge'", "9"),
            ("'edge' was inlined into 'main'", "13"),
        )
        self.assertEqual(places("-gVS"), [warning, inner, outer, branch, outer])
        self.assertEqual(places("-g"), [warning, branch])
