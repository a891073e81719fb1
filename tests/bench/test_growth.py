"""The shaders of bench/growth.py: that they are valid, and that their DXIL says the same."""

import sys

import harness

sys.path.append(str(harness.ROOT / "bench"))
from growth_axes import AXES, generate
from growth_dxil import to_dxil


class Growth(harness.TestCase):
    def assemble(self, axis):
        text = generate(axis, 3).text().encode()
        return self.spvkit("as", "-", "-o", "-", stdin=text).stdout

    def test_each_axis_is_valid_before_and_after_optimizing(self):
        for axis in AXES:
            with self.subTest(axis):
                module = self.assemble(axis)
                harness.validate(self.spvkit("opt", "-O", "-", "-o", "-", stdin=module).stdout)

    def test_dxil_has_the_arithmetic_of_its_shader(self):
        for axis in ("branches", "cases", "array", "call_tree"):
            with self.subTest(axis):
                shader = generate(axis, 3)
                module = self.spvkit("dxil", "-", "-o", "-", stdin=to_dxil(shader)).stdout
                for op in ("OpIMul", "OpEntryPoint", "OpFunctionCall"):
                    self.assertEqual(harness.disassemble(module).count(op), shader.text().count(op))
