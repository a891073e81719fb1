"""--nonwritable-propagation: each rule on a small module, then all of DXC's output."""

import re

import harness

FLAG = "--nonwritable-propagation"
HLSL = harness.ROOT / "tests/hlsl"

TEMPLATE = """
OpCapability Shader
OpCapability Linkage
OpCapability VariablePointers
OpCapability UntypedPointersKHR
OpExtension "SPV_KHR_untyped_pointers"
OpMemoryModel Logical GLSL450
{names}
OpDecorate %Block Block
{decorations}
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%true = OpConstantTrue %bool
%Inner = OpTypeStruct %uint
%Block = OpTypeStruct {members}
%Array = OpTypeArray %Block %one
%to_block = OpTypePointer StorageBuffer %Block
%to_array = OpTypePointer StorageBuffer %Array
%to_uint = OpTypePointer StorageBuffer %uint
%untyped = OpTypeUntypedPointerKHR StorageBuffer
%takes_nothing = OpTypeFunction %void
%takes_pointer = OpTypeFunction %void %to_uint
{globals}
%write = OpFunction %void None %takes_pointer
%target = OpFunctionParameter %to_uint
%write_entry = OpLabel
OpStore %target %one
OpReturn
OpFunctionEnd
%read = OpFunction %void None %takes_pointer
%source = OpFunctionParameter %to_uint
%read_entry = OpLabel
%value = OpLoad %uint %source
OpReturn
OpFunctionEnd
%main = OpFunction %void None %takes_nothing
%entry = OpLabel
{code}
OpReturn
OpFunctionEnd
"""

A = "%a = OpVariable %to_block StorageBuffer\n"
B = "%b = OpVariable %to_block StorageBuffer\n"
INTO_A = "%p = OpAccessChain %to_uint %a %zero\n"
INTO_B = "%q = OpAccessChain %to_uint %b %zero\n"
MEMBERS = ["Block 0", "Block 1"]


def nonwritable(text):
    """What carries the decoration, as "variable" or "struct member", repeats included."""
    return sorted(re.findall(r"Decorate %(.*) NonWritable", text))


class Rules(harness.TestCase):
    def check(self, expected, *, members="%uint %uint", marked=(0, 1), **parts):
        """Runs the pass twice. `parts` may hold globals, code, decorations, options and warns."""
        declared = parts.get("globals", A)
        names = ["Block", *re.findall(r"%(\w+) = Op\w*Variable", declared)]
        decorations = [parts.get("decorations", ""), "OpMemberDecorate %Inner 0 Offset 0"]
        for index in range(len(members.split())):
            decorations.append(f"OpMemberDecorate %Block {index} Offset {index * 16}")
        decorations += [f"OpMemberDecorate %Block {index} NonWritable" for index in marked]
        module = harness.assemble(
            TEMPLATE.format(
                names="\n".join(f'OpName %{name} "{name}"' for name in names),
                decorations="\n".join(decorations),
                members=members,
                globals=declared,
                code=parts.get("code", ""),
            )
        )
        command = ["opt", FLAG + parts.get("options", ""), "-", "-o", "-"]
        result = self.spvkit(*command, stdin=module)
        harness.validate(result.stdout)
        self.assertEqual(nonwritable(harness.disassemble(result.stdout)), expected)
        self.assertEqual(re.findall(r"warning: .*'(\w+)'", result.stderr), parts.get("warns", []))
        self.assertEqual(self.spvkit(*command, stdin=result.stdout).stdout, result.stdout)

    def test_all_members_must_carry_it(self):
        self.check(["a"])
        self.check(["a", "b"], globals=A + B)
        self.check(["Block 1"], marked=[1])
        self.check([], members="", marked=[])

    def test_struct_members_count_only_if_strict(self):
        self.check(["a"], members="%uint %Inner", marked=[0])
        self.check(["Block 0"], members="%uint %Inner", marked=[0], options="=strict")
        self.check(["a"], members="%uint %Inner", options="=strict")
        self.check([], members="%Inner", marked=[])

    def test_arrays_only_on_request(self):
        array = "%many = OpVariable %to_array StorageBuffer\n"
        self.check(MEMBERS, globals=array)
        self.check(["many"], globals=array, options="=arrays,strict")
        self.check([*MEMBERS, "a"], globals=A + array)

    def test_untyped_variables(self):
        typed = "%a = OpUntypedVariableKHR %untyped StorageBuffer %Block\n"
        other = "%b = OpUntypedVariableKHR %untyped StorageBuffer %Inner\n"
        chain = "%p = OpUntypedAccessChainKHR %untyped %Block %{} %zero\n"
        self.check(["a"], globals=typed, code=chain.format("a") + "%x = OpLoad %uint %p")
        self.check(MEMBERS, globals=typed, code=chain.format("a") + "OpStore %p %one", warns=["a"])
        self.check([*MEMBERS, "a"], globals=typed + other, code=chain.format("b"))

    def test_a_written_variable_is_not_promoted(self):
        for code in [
            "OpStore %p %one",
            "%x = OpAtomicIAdd %uint %p %one %zero %one",
            "OpCopyMemory %p %q",
            "%x = OpFunctionCall %void %write %p\n%y = OpFunctionCall %void %read %q",
            "%r = OpCopyObject %to_uint %p\nOpStore %r %one\n%x = OpAtomicLoad %uint %q %one %zero",
        ]:
            with self.subTest(code):
                self.check([*MEMBERS, "b"], globals=A + B, code=INTO_A + INTO_B + code, warns=["a"])

    def test_writes_through_variable_pointers(self):
        either = "%r = OpSelect %to_uint %true %p %q\nOpStore %r %one"
        self.check(MEMBERS, globals=A + B, code=INTO_A + INTO_B + either, warns=["a", "b"])
        holder = "%to_pointer = OpTypePointer Private %to_uint\n%h = OpVariable %to_pointer Private"
        held = "OpStore %h %p\n%r = OpLoad %to_uint %h\n"
        self.check(["a"], globals=A + holder, code=INTO_A + held + "%x = OpLoad %uint %r")
        self.check(MEMBERS, globals=A + holder, code=INTO_A + held + "OpStore %r %one", warns=["a"])

    def test_members_stay_for_others_with_the_type(self):
        other = "%to_pushed = OpTypePointer PushConstant %Block\n"
        other += "%pushed = OpVariable %to_pushed PushConstant"
        self.check([*MEMBERS, "a"], globals=A + other)

    def test_nothing_is_decorated_twice(self):
        self.check(["a"], decorations="OpDecorate %a NonWritable")

    def test_it_is_in_no_recipe(self):
        for recipe in harness.standard_recipes():
            self.assertNotIn(FLAG, self.spvkit("passes", recipe).text)

    def test_it_includes_only_the_plugin_header(self):
        source = (harness.ROOT / "src/passes/rewrite/nonwritable.c").read_text(encoding="utf-8")
        self.assertEqual(re.findall(r"#include (.*)", source), ['"spvkit/plugin.h"'])


def buffers_in(text):
    """Each buffer variable, whether DXC named its type read-only, and whether it is an array."""
    definitions = dict(re.findall(r"%(\w+) = (Op.*)", text))
    for name, pointer in re.findall(
        r"%(\w+) = OpVariable %(\w+) (?:StorageBuffer|Uniform)$", text, re.M
    ):
        struct = definitions[pointer].split("%")[1]
        is_array = "Array" in definitions[struct].split()[0]
        if is_array:
            struct = definitions[struct].split()[1][1:]
        read_only = re.match(r"type_(StructuredBuffer|ByteAddressBuffer|TextureBuffer)", struct)
        if read_only or re.match(r"type_(RW|Append|Consume|ACS|RasterizerOrdered)", struct):
            yield name, bool(read_only), is_array


class DxcOutput(harness.TestCase):
    def test_just_the_read_only_buffers_are_promoted(self):
        harness.require_pinned_tools()
        rules = ["--scalar-block-layout", "--before-hlsl-legalization"]
        for path in HLSL.rglob("*.spv"):
            if path.name != "ps_evaluate_attribute.raw.spv":  # see tests/hlsl/README.md
                self.write(f"in/{path.parent.name}-{path.name}", path)
        for folder, flag in [("direct", FLAG), ("arrays", f"{FLAG}=arrays")]:
            self.assertEqual(self.spvkit("opt", flag, *rules, "in", "--out-dir", folder).stderr, "")

        counts = {"promoted": 0, "arrays": 0, "writable": 0}
        for name in self.files("in"):
            before, direct, arrays = (
                (self.folder / folder / name).read_bytes() for folder in ("in", "direct", "arrays")
            )
            for result in {direct, arrays} - {before}:
                harness.validate(result, *rules)
            texts = {m: self.spvkit("dis", "-", stdin=m).text for m in {direct, arrays}}
            for result in (direct, arrays):
                marked = nonwritable(texts[result])
                for variable, read_only, is_array in buffers_in(texts[result]):
                    expected = read_only and (result is arrays or not is_array)
                    self.assertEqual(marked.count(variable), expected, f"{name}: {variable}")
                    kind = "writable" if not read_only else "arrays" if is_array else "promoted"
                    counts[kind] += result is arrays
            self.assertNotRegex(texts[arrays], "OpMemberDecorate .* NonWritable", name)
        self.assertTrue(all(counts.values()), counts)
