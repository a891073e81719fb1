"""Linking by SPV_INTEL_function_variants. Each result is specialized as a driver would do it."""

import operator
import os
import re

import harness
from harness import BUILD

TARGETS = "module,target,features\n"
ARCHITECTURES = "module,category,family,op,architecture\n"

SHADER = """#version 450
    {declarations}
    layout(binding = 0) buffer B {{ float x, y; }};
    float scale(float a) {{ return {scale}; }}
    void bump(inout float a) {{ a += {bump}; }}
    void main() {{ x = scale(y) + 2.0; bump(x); {more} }}"""
BASE = {"declarations": "", "scale": "a * 2.0", "bump": "1.0", "more": ""}

OF_THE_EXTENSION = "ConditionalINTEL|FunctionVariantsINTEL|SPV_INTEL_function_variants"
COMPARISONS = {170: operator.eq, 174: operator.ge, 178: operator.le}
LOGIC = {"LogicalAnd": all, "LogicalOr": any, "LogicalNot": lambda values: not values[0]}


def specialize(module, target, features=(), architecture=(0, 0, 0), lacks=()):
    """The module for a device, by the extension's rules."""
    text = harness.disassemble(module, "--raw-id", "--no-header")
    lines = [line.split() for line in text.splitlines()]
    known = {}
    for result, _, opcode, _, *operands in (line for line in lines if "=" in line and line[4:]):
        numbers = [int(word) for word in operands if word.isdigit()]
        if opcode == "OpSpecConstantTargetINTEL":
            known[result] = numbers[0] == target and set(numbers[1:]) <= set(features)
        elif opcode == "OpSpecConstantArchitectureINTEL":
            compare = COMPARISONS[numbers[2]]
            known[result] = (*numbers[:2],) == architecture[:2] and compare(
                architecture[2], numbers[3]
            )
        elif opcode == "OpSpecConstantCapabilitiesINTEL":
            known[result] = not set(operands) & set(lacks)
        elif opcode == "OpSpecConstantOp":
            known[result] = LOGIC[operands[0]]([known[word] for word in operands[1:]])

    gone = {line[1] for line in lines if "ConditionalINTEL" in line and not known[line[3]]}
    gone |= set(known)
    code, skips = [], False
    for line in lines:
        skips |= "OpFunction" in line and line[0] in gone
        if skips:
            gone.update(line[:1] if "=" in line else [])
            skips = line != ["OpFunctionEnd"]
        elif plain := re.fullmatch("OpConditional(.*)INTEL", line[0]):
            code += [[f"Op{plain[1]}", *line[2:]]] * known[line[1]]
        elif "OpConditionalCopyObjectINTEL" in line:
            (chosen,) = (value for test, value in zip(line[4::2], line[5::2]) if known[test])
            code.append([line[0], "=", "OpCopyObject", line[3], chosen])
        else:
            code.append(line)

    def subject(line):
        return line[re.search("Name|Decorate|ExecutionMode", line[0]) is not None]

    kept = (" ".join(line) for line in code if subject(line) not in gone)
    return harness.assemble(
        "\n".join(line for line in kept if not re.search(OF_THE_EXTENSION, line))
    )


class Variants(harness.TestCase):
    def shader(self, name, **parts):
        return self.write(name, harness.compile_glsl(SHADER.format(**{**BASE, **parts})))

    def variant(self, name, functions, **parts):
        """A library with these functions, and the whole shader that has them."""
        whole = self.shader(f"whole-{name}", **parts)
        exports = [word for function in functions for word in ("--export", function)]
        self.spvkit("lib", whole, *exports, "--drop-entry-points", "-o", name)
        return whole

    def base(self):
        whole = self.shader("whole.spv")
        self.spvkit("lib", whole, "--export", "scale", "--export", "bump", "-o", "base.spv")
        return whole

    def link(self, targets, architectures, *inputs, status=0):
        command = [BUILD / "tests/compat/compat_host", "variants", targets, architectures]
        environment = {**os.environ, "LD_LIBRARY_PATH": str(BUILD / "spirv-tools")}
        options = {"env": environment, "cwd": self.folder, "status": status}
        return harness.run(*command, "out.spv", *inputs, **options).text

    def assert_devices_get(self, *cases):
        pairs = []
        for number, (whole, device) in enumerate(cases):
            special = specialize(self.folder / "out.spv", **device)
            harness.validate(special, env="vulkan1.3")
            self.assertEqual(*("Float64" in harness.disassemble(m) for m in (whole, special)))
            pairs += [whole, self.write(f"device-{number}.spv", special)]
        harness.verify("--rounds", "2", "--pairs", *pairs)

    def test_calls_go_to_the_devices_functions(self):
        base = self.base()
        wide = self.variant("wide.spv", ["scale"], scale="float(double(a) * 3.0) + 2.0")
        both = self.variant(
            "both.spv",
            ["scale", "bump"],
            declarations="const float table[2] = {4.0, 5.0}; float count = 0.0;",
            scale="table[int(a > 0.0)]",
            bump="(count = 7.0)",
        )
        self.link(
            f"\ufeff{TARGETS}wide.spv, 4, 9/010\r\n\r\nwide.spv,5,\nboth.spv,6,",
            f"{ARCHITECTURES}both.spv,1,7,174,2\nboth.spv,1,7,178,3\nboth.spv,1,8,170,9\n",
            *("base.spv", "wide.spv", "both.spv"),
        )
        harness.validate(self.folder / "out.spv")
        self.assert_devices_get(
            (wide, {"target": 4, "features": [9, 10, 11]}),
            (base, {"target": 4, "features": [9]}),
            (wide, {"target": 5}),
            (base, {"target": 5, "lacks": ["Float64"]}),
            (both, {"target": 6, "architecture": (1, 7, 3)}),
            (base, {"target": 6, "architecture": (1, 7, 4)}),
            (both, {"target": 6, "architecture": (1, 8, 9)}),
        )

    def test_entry_points_have_variants(self):
        wide = self.shader("wide.spv", more="x = float(double(x) * 3.0);")
        plain = self.shader("plain.spv", bump="5.0")
        self.link(f"{TARGETS}plain.spv,1,", "", "wide.spv", "plain.spv")
        self.assert_devices_get((wide, {"target": 0}), (plain, {"target": 1}))

    def test_an_extension_goes_with_its_variant(self):
        self.base()
        extension = "#extension GL_ARB_shader_clock : require"
        self.variant("v.spv", ["scale"], declarations=extension, scale="float(clock2x32ARB().x)")
        self.link(f"{TARGETS}v.spv,1,", "", "base.spv", "v.spv")
        self.spvkit("val", "out.spv")
        for target in (0, 1):
            listing = harness.disassemble(specialize(self.folder / "out.spv", target))
            self.assertEqual("SPV_KHR_shader_clock" in listing, target == 1)

    def test_mistakes_are_explained(self):
        self.base()
        self.variant("v.spv", ["scale"])
        listing = harness.disassemble(self.folder / "v.spv").replace("Float 32", "Float 64")
        self.write("other.spv", harness.assemble(listing))
        for targets, architectures, variant, said in [
            ("v.spv,1,", "", "v.spv", "must start with the line 'module,target,features'"),
            (f"{TARGETS}v.spv,1", "", "v.spv", "are the fields to give"),
            (f"{TARGETS}w.spv,1,", "", "v.spv", "'w.spv' is not the name of an input"),
            (f"{TARGETS}v.spv,1,2/-3", "", "v.spv", "'-3' is not an unsigned"),
            ("", f"{ARCHITECTURES}v.spv,1,1,128,1", "v.spv", "128 is not the opcode"),
            (f"{TARGETS}other.spv,1,", "", "other.spv", "other.spv: the symbol 'scale.*type"),
        ]:
            self.assertRegex(self.link(targets, architectures, "base.spv", variant, status=1), said)
        self.link(f"{TARGETS}v.spv,1,", "", "base.spv", "v.spv")
        said = self.link(f"{TARGETS}v.spv,1,", "", "out.spv", "v.spv", status=1)
        self.assertIn("out.spv has variants already", said)
