"""`spvkit lib`, and linkage under the passes."""

import harness
from link import linking
from link.linking import HLSL, action, assembly, glsl, linkage

SOURCE = """
layout(location = 0) out vec4 color;
float gain = 2.0;
vec3 tint(vec3 c, float amount) { return c * amount * gain; }
float tint(const in float c) { return c * 0.5; }
float fog(float depth) { return exp(-depth); }
void main() { color = vec4(tint(vec3(1), fog(gl_FragCoord.z)), tint(1.0)); }
"""


class Lib(linking.TestCase):
    def listing(self, *flags, module=None):
        text = self.spvkit("lib", "-", "--list", *flags, stdin=module or glsl(SOURCE)).text
        return [" ".join(line.split()) for line in text.splitlines()]

    def assert_fails(self, *flags, expected, module=None):
        result = self.spvkit("lib", "-", *flags, "-o", "o", stdin=module or glsl(SOURCE), status=1)
        for text in expected:
            self.assertIn(text, result.stderr)
        self.assertEqual(self.files(), [])

    def test_list(self):
        self.assertEqual(
            self.listing(),
            [
                "local Private float gain",
                "entry void main()",
                "local vec3 tint(vec3&, float&)",
                "local float tint(float)",
                "local float fog(float&)",
            ],
        )

    def test_an_overload_is_named_in_any_of_three_ways(self):
        for name in ["tint(vec3, float)", "tint(float3,float)", "tint(vf3;f1;"]:
            listing = self.listing("--export", name)
            self.assertIn("export vec3 tint(vec3&, float&)", listing)
            self.assertIn("local float tint(float)", listing)

    def test_a_name_overrules_a_glob(self):
        self.assertEqual(
            self.listing("--export", "*", "--import", "fog", "--drop-entry-points"),
            [
                "export Private float gain",
                "export vec3 tint(vec3&, float&)",
                "export float tint(float)",
            ],
        )

    def test_names_are_those_that_compilers_export(self):
        module = self.lib(glsl(SOURCE), "--import", "fog", "--import", "gain")
        harness.validate(module)
        text = harness.disassemble(module)
        self.assertIn('LinkageAttributes "fog" Import', text)
        self.assertIn('LinkageAttributes "gain" Import', text)
        self.assertNotIn(" Exp ", text)

    def test_every_wrong_name_is_reported(self):
        flags = ["--export", "tint", "--import", "fgo", "--export", "main", "--export", "fog(int)"]
        expected = [
            "'tint' is ambiguous",
            "candidate: vec3 tint(vec3&, float&), or 'tint(vf3;f1;'",
            "candidate: float tint(float)",
            "matches 'fgo'; did you mean 'fog'?",
            "cannot export 'main': it is an entry point",
            "candidate: float fog(float&)",
        ]
        self.assert_fails(*flags, expected=expected)

    def test_overloads_from_dxc(self):
        module = (HLSL / "offline_overloads.ref.spv").read_bytes()
        listing = self.listing("--import", "blend(int, int)", module=module)
        self.assertIn("import int blend(int&, int&)", listing)
        self.assertIn("export vec4 blend(vec4&, vec4&)", listing)

    def test_a_vulkan_target_lets_linkage_through(self):
        module = self.lib(glsl(SOURCE), "--export", "fog", "--target-env", "vulkan1.0")
        self.assertIn('LinkageAttributes "fog" Export', harness.disassemble(module))

    def test_an_unknown_instruction_is_refused(self):
        module = harness.assemble(assembly()) + (0x0001F000).to_bytes(4, "little")
        self.assert_fails(expected=["newer than spvkit's grammar", "61440"], module=module)

    def test_a_repeated_decoration_is_repaired_in_every_job(self):
        self.write("a.spv", harness.assemble(assembly(linkage("f", "Export") * 2, "", action("f"))))
        for job in [["opt"], ["opt", "-O"], ["lib"], ["link", "--create-library"]]:
            result = self.spvkit(*job, "a.spv", "-o", "-")
            self.assertIn("warning", result.stderr)
            harness.validate(result.stdout)
            self.assertEqual(harness.disassemble(result.stdout).count("LinkageAttributes"), 1)

    def test_decorations_that_disagree_are_an_error(self):
        head = linkage("f", "Export") + 'OpDecorate %f LinkageAttributes "g" Export'
        module = harness.assemble(assembly(head, "", action("f")))
        self.assert_fails(expected=['disagree: "f" Export and "g" Export'], module=module)

    def test_recipes_keep_linkage(self):
        module = self.lib(glsl(SOURCE), "--export", "tint(*", "--import", "fog")
        before = [line for line in self.listing(module=module) if not line.startswith("local")]
        for recipe in ["-O", "-Os", "--legalize-hlsl"]:
            optimized = self.spvkit("opt", recipe, "-", "-o", "-", stdin=module).stdout
            harness.validate(optimized)
            self.assertCountEqual(self.listing(module=optimized), before)
            self.assertEqual(harness.disassemble(optimized).count("LinkageAttributes"), 4)

    def test_recipes_keep_blocks_whole_for_the_linker(self):
        module = glsl(
            """layout(binding = 0) uniform U { float a, b; }; layout(location = 0) out float o;
            float second() { return b; } void main() { o = a + second(); }"""
        )
        halves = [["--import", "second"], ["--export", "second", "--drop-entry-points"]]
        parts = [self.lib(module, *flags) for flags in halves]
        parts = [self.spvkit("opt", "-Os", "-", "-o", "-", stdin=part).stdout for part in parts]
        self.assertEqual(self.linked_text(parts).count("Binding"), 1)

    def test_an_import_may_read_and_write_what_is_shared(self):
        source = """layout(location = 0) out float o; float state;
            void step() { state += 1.0; }
            void main() { state = 1.0; step(); float s = state; state = 5.0; step(); o = s; }"""
        module = self.lib(glsl(source), "--import", "step")
        text = harness.disassemble(self.spvkit("opt", "-O", "-", "-o", "-", stdin=module).stdout)
        self.assertRegex(
            text,
            r"OpStore %state %float_1\n.*OpFunctionCall.*\n.*OpLoad %float %state\n"
            r".*OpStore %state %float_5\n.*OpFunctionCall",
        )
