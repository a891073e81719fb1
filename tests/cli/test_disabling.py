"""A pass that is disabled does not run, not even on behalf of another."""

import harness

SOURCE = """#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) buffer B { uint i, o[]; };
uint twice(uint x) { uint local = x; local += x; return local; }
void main() {
    uint x = i;
    [[unroll]] for (uint k = 0; k < 3; k++) o[k] = x;
    o[3] = x / 7u;
    o[4] = x / 7u;
    o[5] = twice(x) + twice(x + 1);
}"""
VERTEX = """#version 450
layout(location = 0) out float a;
void main() { a = 2.0; gl_Position = vec4(1); }"""
FRAGMENT = """#version 450
layout(location = 0) in float a;
layout(location = 0) out float o;
void main() { o = a * 4.0; }"""


class Disabling(harness.TestCase):
    def optimize(self, *flags):
        module = harness.compile_glsl(SOURCE)
        return harness.disassemble(self.spvkit("opt", *flags, "-", "-o", "-", stdin=module).stdout)

    def test_unrolling_does_not_simplify_the_function(self):
        for flags, divisions in [([], 1), (["--disable-pass=simplify"], 2)]:
            text = self.optimize("-O", *flags)
            self.assertNotIn("OpLoopMerge", text)
            self.assertEqual(text.count("OpUDiv"), divisions)

    def test_inlining_does_not_promote_variables(self):
        for flags, stays in [([], False), (["--disable-pass=ssa"], True)]:
            text = self.optimize("--inline", "--ssa", *flags)
            self.assertNotIn("OpFunctionCall", text)
            self.assertEqual("OpStore %local" in text, stays)

    def test_a_pipeline_does_not_simplify_what_it_moves(self):
        self.write("vert.spv", harness.compile_glsl(VERTEX, stage="vert"))
        self.write("frag.spv", harness.compile_glsl(FRAGMENT, stage="frag"))
        for flags, stays in [([], False), (["--disable-pass=simplify"], True)]:
            self.spvkit("pipeline", "vert.spv", "frag.spv", *flags, "--out-dir", "out")
            text = harness.disassemble(self.folder / "out/frag.spv")
            self.assertNotIn(" Input", text)
            self.assertEqual("OpFMul" in text, stays)
