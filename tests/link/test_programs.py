"""Programs that were split into libraries behave as they do when they are compiled whole."""

import itertools

import harness
from link import linking
from link.linking import HLSL, glsl


class Programs(linking.TestCase):
    def parts(self, debug=(), envs=("vulkan1.0",) * 3):
        program, shade, noise = (
            glsl(name, *flags, *(["-gVS"] if name in debug else []), env=env)
            for (name, *flags), env in zip(
                [["program.frag"], ["shade.frag", "--no-link"], ["noise.frag", "--no-link"]], envs
            )
        )
        return [self.lib(program, "--import", "*"), self.lib(shade, "--import", "noise"), noise]

    def assert_as_small(self, linked, whole):
        optimized = self.spvkit("opt", "-O", "-", "-o", "-", stdin=whole).stdout
        limit = linking.instruction_count(optimized) * 1.02
        self.assertLessEqual(linking.instruction_count(linked), limit)

    def test_glsl(self):
        whole = glsl("program.frag", "-DWHOLE")
        plain = self.parts()
        debug = self.parts(debug={"program.frag", "shade.frag", "noise.frag"})
        linked = {f"order{i}": self.link(p) for i, p in enumerate(itertools.permutations(plain))}
        linked["debug"] = self.link(debug)
        linked["debug_last"] = self.link([*plain[:2], debug[2]])
        linked["debug_first"] = self.link([debug[1], plain[0], plain[2]])
        linked["versions"] = self.link(self.parts(envs=("vulkan1.0", "vulkan1.3", "vulkan1.1")))

        libraries = self.link(debug[1:], "--create-library", env="spv1.0")
        linked["libraries_first"] = self.link([libraries, plain[0]], env="vulkan1.0")
        partial = self.link(plain[:2], "--allow-partial-linkage", env="spv1.0")
        linked["program_first"] = self.link([plain[2], partial], env="vulkan1.0")
        stubs = [glsl("program.frag"), glsl("shade.frag", "--no-link"), plain[2]]
        linked["override"] = self.link(stubs, "--override", "shade", "--override", "noise")

        for name, parts in {"optimized": plain, "optimized_debug": debug}.items():
            linked[name] = self.link(parts, "-O")
            self.assert_as_small(linked[name], whole)
        self.assert_same_results({name: (whole, module) for name, module in linked.items()})

    def test_what_is_common_stands_once_and_what_is_unused_goes(self):
        text = self.linked_text(self.parts(debug={"shade.frag", "noise.frag"}))
        for once in ["BuiltIn FragCoord", "Binding 0", "Binding 2", "SpecId 0", "DebugInfo.100"]:
            self.assertEqual(text.count(once), 1, once)
        self.assertEqual(text.count("OpVariable %_ptr_PushConstant"), 1)
        self.assertEqual(text.count('OpString "float"'), 1)
        for gone in ["Linkage", "DescriptorSet 3", "%unused_vf2_ = OpFunction"]:
            self.assertNotIn(gone, text)

    def test_glsl_calls_hlsl(self):
        whole = glsl("hlsl_caller.comp", "-DWHOLE")
        program = self.lib(glsl("hlsl_caller.comp"), "--import", "*")
        linked = {}
        for form in ["ref", "raw"]:
            parts = [HLSL / f"{name}_exports.{form}.spv" for name in ["math", "aggregate"]]
            linked[form] = self.link([*parts, program])
            self.assertEqual(harness.disassemble(linked[form]).count("Binding 3"), 1)
            linked[f"{form}_optimized"] = self.link([program, *parts], "-O")
        self.assert_as_small(linked["raw_optimized"], whole)
        self.assert_same_results({name: (whole, module) for name, module in linked.items()})

    def test_hlsl_calls_glsl(self):
        ripple = glsl(
            """layout(binding = 0) uniform Waves { vec4 wave; };
            vec2 ripple(const in vec2 p) { return p + sin(p.yx * wave.xy * 6.0) * wave.zw * 0.1; }
            """,
            "--no-link",
        )
        program = HLSL / "graphics_entries.raw.spv"
        linked = self.link([ripple, program], "--override", "ripple", "--legalize-hlsl", "-O")
        whole = self.link([HLSL / "graphics_entries.ref.spv"])
        self.assert_same_results({"ripple": (whole, linked)})

    def test_copies_of_one_module_share_its_private_state(self):
        whole = glsl(
            """layout(local_size_x = 4) in;
            layout(binding = 0) buffer Data { uint data[]; };
            uint seed = 7;
            shared uint tile[4];
            uint next() { return seed = seed * 5 + 1; }
            uint neighbour() { barrier(); return tile[gl_LocalInvocationIndex ^ 1] + next(); }
            void main() {
                seed += data[gl_GlobalInvocationID.x & 31];
                tile[gl_LocalInvocationIndex] = next();
                data[32 + (gl_GlobalInvocationID.x & 31)] = neighbour() + seed;
            }""",
            stage="comp",
        )
        pairs = {}
        for exports, imports in [("*", "*"), ("n*", "next"), ("*", "neighbour")]:
            parts = [
                self.lib(whole, "--export", exports, "--drop-entry-points"),
                self.lib(whole, "--import", imports),
            ]
            parts = [self.spvkit("opt", "-O", "-", "-o", "-", stdin=p).stdout for p in parts]
            pairs[str(len(pairs))] = (whole, self.link(parts))
        self.assert_same_results(pairs)

    def test_an_optimized_library_follows_the_float_modes_of_its_program(self):
        modes = "#extension GL_EXT_spirv_intrinsics : require\n" + "".join(
            f'spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], '
            f"capabilities = [{capability}], {mode}, 32);"
            for capability, mode in [(4468, 4463), (4465, 4460)]  # toward zero; flush to zero
        )
        main = """layout(binding = 0) buffer O { float a, b; };
            float sum() { return 0.0; } float same(float x) { return 0.0; }
            void main() { a = sum(); b = same(b); }"""
        source = """float same(float x) { return x * 1.0; }
            float sum() { float a = 1.0; precise float c = a + 1.5 / 16777216.0; return c; }"""
        library = glsl(source, "--no-link", stage="comp")
        library = self.spvkit("opt", "-O", "-", "-o", "-", stdin=library).stdout
        text = self.linked_text([glsl(modes + main, stage="comp"), library], "--override", "*")
        self.assertNotIn("1.00000012", text)
        self.assertIn("OpFAdd", text)
        self.assertIn("OpFMul", text)

    def test_unrelated_libraries_keep_their_private_state_apart(self):
        def counter(name, first):
            source = (
                f"uint n = {first}; uint {name}() {{ return n++; }} void main() {{ {name}(); }}"
            )
            return self.lib(glsl(source), "--export", name, "--drop-entry-points")

        main = "layout(location = 0) out uvec4 o; void main() { o = uvec4(f(), g(), f(), g()); }"
        program = glsl("uint f() { return 0; } uint g() { return 0; }" + main)
        whole = glsl("layout(location = 0) out uvec4 o; void main() { o = uvec4(3, 10, 4, 11); }")
        linked = self.link([program, counter("f", 3), counter("g", 10)], "--override", "?")
        self.assert_same_results({"counters": (whole, linked)})
