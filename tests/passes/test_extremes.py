"""Modules at the edges: huge ids, unknown instructions, and depths that would overflow a stack."""

import re
import resource
import struct

import harness
from harness.words import pack

HEAD = """OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450
OpDecorate %f LinkageAttributes "f" Export
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%pointer = OpTypePointer Function %uint
%unary = OpTypeFunction %uint %uint
%one = OpConstant %uint 1
"""
UNKNOWN_OPCODE = 0xFFF0
STACK_BYTES = 256 << 10


def function(name, *lines):
    """The text of `uint name(uint name_x)`."""
    opening = f"%{name} = OpFunction %uint None %unary\n%{name}_x = OpFunctionParameter %uint"
    return "\n".join([opening, f"%{name}_entry = OpLabel", *lines, "OpFunctionEnd\n"])


def limit_stack():
    resource.setrlimit(resource.RLIMIT_STACK, (STACK_BYTES, STACK_BYTES))


class Extremes(harness.TestCase):
    def optimize(self, text, *flags):
        module = self.spvkit("as", *flags, "-", "-o", "-", stdin=text.encode()).stdout
        return self.spvkit("opt", "-O", "-", "-o", "-", stdin=module, preexec_fn=limit_stack)

    def optimized_text(self, text):
        return self.spvkit("dis", "-", stdin=self.optimize(text).stdout).text

    def test_inlining_at_the_id_bound(self):
        callee = function("g", "%4194302 = OpIMul %uint %g_x %g_x", "OpReturnValue %4194302")
        calls = ["%a = OpFunctionCall %uint %g %f_x", "%b = OpFunctionCall %uint %g %a"]
        text = HEAD + callee + function("f", *calls, "OpReturnValue %b")
        module = self.optimize(text, "--preserve-numeric-ids").stdout
        harness.validate(module)
        self.assertEqual(harness.disassemble(module).count("OpIMul"), 2)
        self.assertLess(struct.unpack_from("<I", module, 12)[0], 20)

    def test_unrolling_that_would_explode_warns_once(self):
        loops = "".join(f"[[unroll]] for (int i{n} = 0; i{n} < 100; i{n}++)" for n in range(5))
        source = f"""#version 450
            #extension GL_EXT_control_flow_attributes : require
            layout(binding = 0) buffer Data {{ float v[]; }};
            void main() {{ {loops} v[i0] += v[i4]; }}"""
        module = harness.compile_glsl(source)
        result = self.spvkit("opt", "--ssa", "--simplify", "--unroll", "-", "-o", "-", stdin=module)
        self.assertEqual(result.stderr.count("warning"), 1)
        self.assertIn("unrolling stops at 262144", result.stderr)
        self.assertLess(len(result.stdout), 262144 * 24)

    def test_inlining_that_would_explode_warns_once(self):
        """Inlining all of it would take 2**40 instructions."""
        text = HEAD + function("g0", "%p = OpIMul %uint %g0_x %g0_x", "OpReturnValue %p")
        names = [f"g{n}" for n in range(40)] + ["f"]
        for callee, name in zip(names, names[1:]):
            text += function(
                name,
                f"%{name}_a = OpFunctionCall %uint %{callee} %{name}_x",
                f"%{name}_b = OpFunctionCall %uint %{callee} %{name}_a",
                f"OpReturnValue %{name}_b",
            )
        result = self.optimize(text)
        harness.validate(result.stdout)
        self.assertEqual(result.stderr.count("warning"), 1)
        self.assertIn("more than 2097152 instructions", result.stderr)

    def test_unknown_instruction_may_use_and_change_anything_it_names(self):
        lines = [
            "%100 = OpVariable %pointer Function",
            "OpStore %100 %one",
            "%101 = OpIAdd %uint %f_x %f_x",
            f"!{3 << 16 | UNKNOWN_OPCODE} !100 !101",
            "%102 = OpLoad %uint %100",
            "OpReturnValue %102",
        ]
        result = self.optimize(HEAD + function("f", *lines), "--preserve-numeric-ids")
        self.assertIn("warning", result.stderr)
        self.assertIn(str(UNKNOWN_OPCODE), result.stderr)
        self.assertIn(struct.pack("<3I", 3 << 16 | UNKNOWN_OPCODE, 100, 101), result.stdout)
        text = self.spvkit("dis", "--raw-id", "-", stdin=result.stdout).text
        for kept in ("%100 = OpVariable", "OpStore %100", "%101 = OpIAdd", "OpLoad"):
            self.assertIn(kept, text)

    def test_function_with_an_unknown_instruction_keeps_its_values_to_itself(self):
        unknown = f"!{1 << 16 | UNKNOWN_OPCODE}"
        frozen = function("g", "%local = OpIAdd %uint %g_x %g_x", unknown, "OpReturnValue %one")
        text = (
            HEAD + frozen + function("f", "%sum = OpIAdd %uint %local %one", "OpReturnValue %sum")
        )
        result = self.spvkit("opt", "-O", "-", "-o", "-", stdin=text.encode(), status=1)
        self.assertIn("belongs to another function", result.stderr)

    def test_type_built_on_an_unknown_one_may_not_hold_itself(self):
        def instruction(op, *args):
            return [len(args) + 1 << 16 | op, *args]

        words = [0x07230203, 0x10600, 0, 4, 0]
        words += instruction(17, 1) + instruction(17, 5) + instruction(14, 0, 1)
        words += instruction(UNKNOWN_OPCODE, 1) + instruction(30, 2, 1, 2)  # %2 = struct %1 %2
        result = self.spvkit("reflect", "--skip-validation", "-", stdin=pack(words), status=1)
        self.assertIn("%2 is used before its definition", result.stderr)

    def test_long_chain_of_values_with_one_much_used_operand(self):
        lines = ["%v0 = OpCopyObject %uint %f_x"]
        for i in range(1, 20001):
            lines += [f"%c{i} = OpCopyObject %uint %v{i - 1}", f"%v{i} = OpIMul %uint %c{i} %v0"]
        text = self.optimized_text(HEAD + function("f", *lines, "OpReturnValue %v20000"))
        self.assertEqual((text.count("OpIMul"), text.count("OpCopyObject")), (20000, 0))

    def test_long_chain_of_calls(self):
        text = HEAD + function("g0", "OpReturnValue %g0_x")
        for i, name in enumerate([*(f"g{i}" for i in range(1, 5000)), "f"]):
            call = f"%r{i} = OpFunctionCall %uint %g{i} %{name}_x"
            text += function(name, call, f"OpReturnValue %r{i}")
        self.assertNotIn("OpFunctionCall", self.optimized_text(text))

    def test_variable_read_after_many_branches(self):
        lines = ["%v = OpVariable %pointer Function", "OpStore %v %one"]
        lines.append("%c = OpIEqual %bool %f_x %one")
        for i in range(5000):
            lines += [f"OpSelectionMerge %m{i} None", f"OpBranchConditional %c %t{i} %m{i}"]
            lines += [f"%t{i} = OpLabel", f"OpBranch %m{i}", f"%m{i} = OpLabel"]
        lines += ["%r = OpLoad %uint %v", "OpReturnValue %r"]
        text = self.optimized_text(HEAD + function("f", *lines))
        self.assertIn("OpReturnValue %uint_1", text)
        self.assertEqual(text.count("OpLabel"), 1)

    def switch_with_own_variables(self, count):
        lines = [f"%v{i} = OpVariable %pointer Function" for i in range(count)]
        lines += ["%shared = OpVariable %pointer Function", "OpStore %shared %one"]
        lines += [f"OpStore %v{i} %one" for i in range(count)]
        cases = " ".join(f"{i} %c{i}" for i in range(count))
        lines += ["OpSelectionMerge %merge None", f"OpSwitch %f_x %merge {cases}"]
        for i in range(count):
            lines += [f"%c{i} = OpLabel", f"OpStore %v{i} %f_x", "OpStore %shared %f_x"]
            lines.append("OpBranch %merge")
        lines += ["%merge = OpLabel", "%s0 = OpLoad %uint %shared"]
        for i in range(count):
            lines += [f"%l{i} = OpLoad %uint %v{i}", f"%s{i + 1} = OpIMul %uint %s{i} %l{i}"]
        text = self.optimized_text(HEAD + function("f", *lines, f"OpReturnValue %s{count}"))
        return text.count("OpVariable"), text.count("OpPhi")

    def test_variables_whose_phis_would_be_quadratic_stay_in_memory(self):
        self.assertEqual(self.switch_with_own_variables(100), (0, 101))
        self.assertEqual(self.switch_with_own_variables(300), (300, 1))

    def test_extracts_from_a_long_chain_of_inserts(self):
        """Element i is written twice, and read from the middle of the chain and from its end."""
        count = 600
        text = HEAD + "".join(f"%k{i} = OpConstant %uint {i + 2}\n" for i in range(2 * count))
        text += f"%array = OpTypeArray %uint %k{count - 1}\n%a0 = OpConstantNull %array\n"
        lines, total, expected = [], "%f_x", []
        for i in range(2 * count):
            lines.append(f"%p{i} = OpIMul %uint %f_x %k{i}")
            lines.append(f"%a{i + 1} = OpCompositeInsert %array %p{i} %a{i} {i % count}")
        for i in range(0, count, 7):
            for step in (2 * count, count, count + i):
                name = len(expected)
                lines.append(f"%e{name} = OpCompositeExtract %uint %a{step} {i}")
                lines.append(f"%t{name} = OpUDiv %uint {total} %e{name}")
                total = f"%t{name}"
                expected.append(str(2 + (i + count if step > i + count else i)))
        lines.append(f"%unwritten = OpCompositeExtract %uint %a{2 * count} {count}")
        lines += [f"%r = OpIAdd %uint {total} %unwritten", "OpReturnValue %r"]
        module = self.spvkit("as", "-", "-o", "-", stdin=(text + function("f", *lines)).encode())
        result = self.spvkit("opt", "--simplify", "-", "-o", "-", stdin=module.stdout)
        text = self.spvkit("dis", "-", stdin=result.stdout).text
        factors = dict(re.findall(r"(%\w+) = OpIMul %uint %\w+ %uint_(\d+)", text))
        divisors = re.findall(r"OpUDiv %uint %\w+ (%\w+)", text)
        self.assertEqual([factors.get(divisor) for divisor in divisors], expected)
        self.assertNotRegex(text, "OpCompositeExtract|OpIAdd")

    def test_huge_array_is_split_by_what_is_used(self):
        text = HEAD + "%length = OpConstant %uint 1000000000\n%far = OpConstant %uint 999999999\n"
        text += "%array = OpTypeArray %uint %length\n%whole = OpTypePointer Function %array\n"
        lines = ["%v = OpVariable %whole Function", "%p = OpAccessChain %pointer %v %far"]
        lines += ["OpStore %p %f_x", "%r = OpLoad %uint %p", "OpReturnValue %r"]
        module = self.spvkit("as", "-", "-o", "-", stdin=(text + function("f", *lines)).encode())
        result = self.spvkit("opt", "--split-aggregates", "-", "-o", "-", stdin=module.stdout)
        self.assertNotIn("OpAccessChain", self.spvkit("dis", "-", stdin=result.stdout).text)
