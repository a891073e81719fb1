"""Shader code that a plugin injects, and the NaN trap."""

import struct

import harness
from harness import BUILD, ROOT

INJECTOR = ["--plugin", BUILD / "tests/plugin/injector.so"]
TRAP = ["--plugin", BUILD / "examples/plugins/nan-trap.so"]
FLOOR, POW, MODF = 8, 26, 35
POINTS = ["start", "after-inlining", "after-ssa", "before-cleanup", "end", "after-packing"]

PROGRAM = """#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { vec2 pairs[4]; float values[4]; };
%s
void main() {
    uint i = gl_LocalInvocationIndex;
    for (uint k = 0; k <= i; k++)
        values[i] = F(values[i]) * 0.5;
    pairs[i] = F(pairs[i]);
}"""

CODE = """
layout(binding = BINDING) buffer Log { uint calls[4]; };
float curve(float x) {
    calls[gl_LocalInvocationIndex]++;
    if (x < 0.0)
        return -x;
    return x + float(gl_LocalInvocationIndex);
}
vec2 curve(const vec2 v) { return gl_LocalInvocationIndex > 1 ? v.yx : v; }
"""
UNUSED = "layout(binding = 9) uniform U { double wide; }; float other() { return float(wide); }"

MAKES_NANS = """#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { float numbers[4]; uint results[4]; };
%s
void main() {
    for (int i = 0; i < 4; i++) {
        float root = sqrt(numbers[i]);
        vec2 ratio = vec2(numbers[i]) / numbers[i];
        float passed_on = root * 2.0 + ratio.y;
        results[i] = isnan(passed_on) ? 1u : 0u;
    }
    %s
}"""


def library(source, env="vulkan1.0", binding=1):
    text = f"#version 450\n{source}"
    return harness.compile_glsl(text, "--no-link", f"-DBINDING={binding}", env=env)


def program(env="vulkan1.0", code="", function="floor", *flags):
    return harness.compile_glsl(PROGRAM % code, f"-DF={function}", "-DBINDING=1", *flags, env=env)


class Injection(harness.TestCase):
    def setUp(self):
        super().setUp()
        harness.require_pinned_tools()

    def inject(self, module, code, *flags, at="end", glsl=FLOOR, name="curve", status=0):
        self.write("library.spv", code)
        step = f"substitute=library=library.spv,glsl={glsl},with={name}"
        flags = [*flags, f"--insert={step}@{at}"] if at else [*flags, f"--{step}"]
        return self.spvkit("opt", *INJECTOR, *flags, "-", "-o", "-", stdin=module, status=status)

    def assert_all_equal(self, expected, results):
        paths = [self.write(f"{i}.spv", result) for i, result in enumerate(results)]
        harness.verify(self.write("expected.spv", expected), *paths, "--rounds=1")

    def test_the_recipe_inlines_it_at_every_point(self):
        module, code, results = program(), library(CODE + UNUSED), []
        for point in POINTS:
            result = self.inject(module, code, "-O", "--target-env=vulkan1.0", at=point).stdout
            harness.validate(result, env="vulkan1.0")
            text = harness.disassemble(result)
            self.assertNotRegex(text, "OpFunctionCall|Linkage|Float64|Binding 9", point)
            self.assertNotRegex(text, "OpVariable .* Function", point)
            self.assertEqual(text.count("BuiltIn LocalInvocationIndex"), 1)
            results.append(result)
        results += [self.inject(module, code, flag).stdout for flag in ("-Os", "--legalize-hlsl")]
        self.assert_all_equal(program(code=CODE, function="curve"), results)

    def test_without_a_recipe_the_module_keeps_its_own_code(self):
        module = program("vulkan1.0", "float curve(float x) { return 1.0; }", "floor", "--ku")
        result = self.inject(module, library(CODE), at=None).stdout
        harness.validate(result, env="vulkan1.0")
        text = harness.disassemble(result)
        self.assertEqual((text.count("OpFunctionCall"), text.count("OpFunctionEnd")), (2, 4))
        self.assert_all_equal(program(code=CODE, function="curve"), [result])

    def test_the_module_keeps_its_version(self):
        results = []
        for own, theirs in [("1.0", "1.3"), ("1.1", "1.2"), ("1.3", "1.0"), ("1.2", "1.3")]:
            module = program(f"vulkan{own}")
            result = self.inject(module, library(CODE, f"vulkan{theirs}"), "-O").stdout
            self.assertEqual(result[4:8], module[4:8])
            self.assertNotIn("OpExtension", harness.disassemble(result))
            harness.validate(result, env=f"vulkan{own}")
            results.append(result)
        self.assert_all_equal(program(code=CODE, function="curve"), results)

    def test_debug_information_on_either_side(self):
        for own, theirs in [("-gVS", "-gVS"), ("-gVS", "-g0"), ("-g0", "-g")]:
            code = harness.compile_glsl(
                f"#version 450\n{CODE}", "--no-link", "-DBINDING=1", theirs, env="vulkan1.3"
            )
            result = self.inject(program("vulkan1.1", "", "floor", own), code, "-O").stdout
            harness.validate(result, env="vulkan1.1")

    def test_a_library_from_hlsl(self):
        source = """#version 450
            layout(binding = 0) buffer Data { float x, y; };
            void main() { x = pow(x, y); }"""
        module = harness.compile_glsl(source, env="vulkan1.0")
        code = ROOT / "tests/hlsl/library/math_exports.ref.spv"
        result = self.inject(module, code, "-O", glsl=POW, name="falloff").stdout
        harness.validate(result, env="vulkan1.0")
        stub = source.replace(
            "void main", "float falloff(float a, float b) { return a; } void main"
        )
        caller = self.write("caller.spv", harness.compile_glsl(stub.replace("pow", "falloff")))
        linked = self.spvkit("link", caller, code, "--override=falloff", "-o", "-").stdout
        self.assert_all_equal(linked, [result])

    def test_a_result_through_a_pointer(self):
        source = """OpCapability Shader
            %glsl = OpExtInstImport "GLSL.std.450"
            OpMemoryModel Logical GLSL450
            OpEntryPoint Fragment %main "main" %out
            OpExecutionMode %main OriginUpperLeft
            OpDecorate %out Location 0
            %void = OpTypeVoid
            %float = OpTypeFloat 32
            %type = OpTypeFunction %void
            %local = OpTypePointer Function %float
            %output = OpTypePointer Output %float
            %out = OpVariable %output Output
            %three = OpConstant %float 3
            %main = OpFunction %void None %type
            %entry = OpLabel
            %part = OpVariable %local Function
            %rest = OpExtInst %float %glsl Modf %three %part
            %whole = OpLoad %float %part
            %sum = OpFAdd %float %rest %whole
            OpStore %out %sum
            OpReturn
            OpFunctionEnd"""
        code = library("float split(float x, out float y) { y = x * 10.0; return x + 1.0; }")
        result = self.inject(source.encode(), code, "-O", at="start", glsl=MODF, name="split")
        self.assertRegex(harness.disassemble(result.stdout), r"OpStore %\w+ %float_34")

    def test_a_descriptor_can_be_moved(self):
        code = library(CODE, binding=0)
        clash = self.inject(program(), code, status=1).stderr
        self.assertIn("binding clash: set 0, binding 0", clash)
        self.assertIn("pass 'substitute' of plugin 'injector' could not be linked in", clash)
        moved = self.inject(program(), code, "-O", name="curve,bind=Log").stdout
        self.assertRegex(harness.disassemble(moved), "(?s)Binding 0.*Binding 1")

    def test_mistakes_are_named(self):
        wave = "#extension GL_KHR_shader_subgroup_arithmetic : require\n"
        wave += "float curve(float x) { return subgroupAdd(x); } vec2 curve(vec2 x) { return x; }"
        unset = "float gain = 2.0; float curve(float x) { return x * gain; }"
        unset += "vec2 curve(vec2 x) { return x; }"
        model = "#pragma use_vulkan_memory_model\n"
        model += f"#extension GL_KHR_memory_scope_semantics : require\n{CODE}"
        for code, name, message in [
            (library(CODE), "curv", "has no curv(float); it exports curve(float&), curve(vec2)"),
            (library(CODE), "curve,bind=Lo", "library.spv has no descriptor called 'Lo'"),
            (program(), "curve", "it exports no function"),
            (library(CODE)[:100], "curve", "failed in its call to add_library"),
            (library(wave, "vulkan1.1"), "curve", "cannot be made into SPIR-V 1.0"),
            (library(unset), "curve", "gain is read before 'main' stores anything to it"),
            (library(model, "vulkan1.2"), "curve", "this has the Vulkan memory model"),
        ]:
            result = self.inject(program(), code, name=name, status=1)
            self.assertIn(message, result.stderr.replace("Function ", ""))
            self.assertEqual(result.stdout, b"")


class NanTrap(harness.TestCase):
    def setUp(self):
        super().setUp()
        harness.require_pinned_tools()

    def test_it_counts_what_is_made_and_not_what_is_passed_on(self):
        def shader(lines=None):
            buffer = "layout(binding = 1) buffer NanTrap { uint count; uint lines[]; };"
            writes = "".join(f"lines[{i}] = {line}u;" for i, line in enumerate(lines or []))
            parts = (buffer, f"count = {len(lines)}u; {writes}") if lines else ("", "")
            return harness.compile_glsl(MAKES_NANS % parts, "-g")

        trapped = []
        inside_two = ["--legalize-hlsl", "-O", "--insert=nan-trap=binding=1@start"]
        for number, flags in enumerate([["--nan-trap=binding=1"], inside_two]):
            trapped.append(f"trapped{number}.spv")
            self.spvkit("opt", *TRAP, *flags, "-", "-o", trapped[-1], stdin=shader())
            harness.validate(self.folder / trapped[-1], env="vulkan1.3")
        data = self.write("data", struct.pack("4f4I", -1, 4, 0, -9, 0, 0, 0, 0))
        given = ["--buffer", f"0:0={data}", "--buffer", f"0:1={self.write('zeros', bytes(32))}"]
        given += ["--groups", "1"]
        # The root of -1, then 0 / 0, then the root of -9.
        for lines, status in [([7, 8, 7], 0), ([7, 8], 1)]:
            expected = self.write("expected.spv", shader(lines))
            harness.verify(expected, *trapped, *given, "--rounds=1", status=status, cwd=self.folder)

    def test_every_test_shader_stays_valid(self):
        shaders = harness.shaders()[::6] + harness.shaders("post.frag.gVS", "shaders-debug")
        self.spvkit("opt", *TRAP, "-O", "--scalar-block-layout", *shaders, "--out-dir", "out")
        trapped = 0
        for shader in shaders:
            result = self.folder / "out" / shader.name
            harness.validate(result, "--scalar-block-layout", env="vulkan1.3")
            trapped += b"NanTrap" in result.read_bytes()
        self.assertGreater(trapped, len(shaders) // 2)

    def test_its_options_are_numbers(self):
        module = harness.minimal_module()
        command = ["opt", *TRAP, "-", "-o", "-"]
        self.assertEqual(self.spvkit(*command, "--nan-trap", stdin=module).stdout, module)
        result = self.spvkit(*command, "--nan-trap=set=x", stdin=module, status=1)
        self.assertIn("set needs a number, not 'x'", result.stderr)
