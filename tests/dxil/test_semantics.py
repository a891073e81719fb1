"""What DXC's own SPIR-V cannot vouch for. Each HLSL shader in shaders/ is run against a GLSL shader
that has the expected values, or works them out plainly. The first line of an .hlsl file has the
flags that DXC made its .dxil with."""

import collections
import json
import re

import harness

SHADERS = harness.ROOT / "tests/dxil/shaders"
HLSL = harness.ROOT / "tests/hlsl"


def text_of(source, *flags):
    return harness.disassemble(harness.spvkit("dxil", *flags, source, "-o", "-").stdout)


class Running(harness.TestCase):
    def verify(self, expected, *flags, status=0):
        harness.require_pinned_tools()
        self.write("expected.spv", harness.compile_glsl(SHADERS / expected))
        self.spvkit("dxil", *flags, (SHADERS / expected).with_suffix(".dxil"), "-o", "ours.spv")
        harness.validate(self.folder / "ours.spv", env="vulkan1.3")
        command = ["verify", "--rounds", "2", "--groups", "1,1,1", "expected.spv", "ours.spv"]
        self.spvkit(*command, status=status, env=harness.with_pinned_libraries())

    def test_arithmetic_is_that_of_direct3d(self):
        self.verify("guards.comp")
        self.verify("guards.comp", "-O")

    def test_arithmetic_differs_without_guards(self):
        self.verify("guards.comp", "--no-d3d-guards", status=1)

    def test_partitioned_waves_and_waves_in_loops(self):
        self.verify("waves.comp")
        self.verify("waves.comp", "-O")

    def test_casts_widths_and_stored_handles(self):
        self.verify("memory.comp")

    def test_64_bit_texels_are_pairs_of_integers(self):
        self.verify("wide_texels.comp")
        formats = re.findall(
            r"OpTypeImage .* (\w+)", text_of(SHADERS / "wide_texels.dxil", "--dxc-defaults")
        )
        self.assertEqual(formats, ["Rg32ui", "Rgba32ui", "Rg32ui"])

    def test_offsets(self):
        self.verify("pixel.frag")

    def test_arithmetic_on_uninitialized_variables(self):
        self.verify("uninitialized.comp")

    def test_quads_of_a_compute_group(self):
        self.verify("quads.comp")

    def test_helper_lanes_have_no_coverage(self):
        self.verify("coverage.frag")
        self.verify("coverage.frag", "-O")

    def test_minimum_precision_fills_its_word_in_a_buffer(self):
        self.verify("min_precision.comp")

    def test_arrays_of_structs_are_laid_out_struct_by_struct(self):
        self.verify("struct_arrays.vert")


class Linking(harness.TestCase):
    def verify(self, *links):
        harness.require_pinned_tools()
        for number, modules in enumerate(links):
            self.spvkit("link", *modules, "-o", f"{number}.spv")
            harness.validate(self.folder / f"{number}.spv", env="vulkan1.3")
        results = [f"{number}.spv" for number in range(len(links))]
        self.spvkit("verify", "--rounds", "2", *results, env=harness.with_pinned_libraries())

    def test_dxil_stands_in_for_the_spirv_of_dxc(self):
        for name in ["math", "aggregate"]:
            with self.subTest(name):
                caller, exports = (
                    HLSL / f"library/{name}_{part}" for part in ["caller", "exports"]
                )
                self.verify(
                    [f"{caller}.dxil", f"{exports}.ref.spv"], [f"{caller}.dxil", f"{exports}.dxil"]
                )

    def test_glsl_calls_dxil_with_the_types_of_the_source(self):
        for name in ["boundary", "narrow_boundary", "row_major"]:
            with self.subTest(name):
                self.write("whole.spv", harness.compile_glsl(SHADERS / f"{name}.comp"))
                self.spvkit("lib", "whole.spv", "--import", "update", "-o", "caller.spv")
                self.verify(["whole.spv"], ["caller.spv", SHADERS / f"{name}.dxil"])

    def test_scenes_are_passed_and_guards_keep_their_mode(self):
        libraries = [SHADERS / f"passing_{part}.dxil" for part in ("tracer", "scene")]
        self.spvkit("link", "-O", *libraries, "-o", "linked.spv")
        harness.validate(self.folder / "linked.spv", env="vulkan1.3")
        text = harness.disassemble((self.folder / "linked.spv").read_bytes())
        bindings = dict(re.findall(r"OpDecorate (%\w+) Binding (\d)", text))
        loads = dict(re.findall(r"(%\w+) = OpLoad \S+ (%\w+)", text))
        for use, binding in [
            (r"OpTraceRayKHR", "0"),
            (r"OpHitObjectTraceRayEXT \S+", "0"),
            (r"OpRayQueryInitializeKHR \S+", "1"),
            (r"OpSampledImage \S+", "2"),
        ]:
            used = [bindings[loads[handle]] for handle in re.findall(rf"{use} (%\w+)", text)]
            self.assertEqual(used, [binding], use)
        widths = re.findall(r"OpExecutionMode %pixels SignedZeroInfNanPreserve (\d+)", text)
        self.assertEqual(widths, ["32", "64"])


class Annotations(harness.TestCase):
    def test_precise_arithmetic_is_not_contracted(self):
        self.assertIn("NoContraction", text_of(HLSL / "arith/precise_compensated_sum.dxil"))
        self.assertNotIn("NoContraction", text_of(HLSL / "arith/float_operators.dxil"))

    def test_modes_keep_special_floats_and_helper_lanes(self):
        module = harness.spvkit("dxil", SHADERS / "modes.dxil", "-o", "-").stdout
        harness.validate(module, env="vulkan1.3")
        self.assertCountEqual(
            re.findall(r"OpExecutionMode %main (.*)", harness.disassemble(module)),
            [
                "OriginUpperLeft",
                "MaximallyReconvergesKHR",
                "RequireFullQuadsKHR",
                "SignedZeroInfNanPreserve 32",
            ],
        )

    def test_image_formats_are_those_of_dxc(self):
        module = harness.spvkit(
            "dxil", "--dxc-defaults", SHADERS / "formats.dxil", "-o", "-"
        ).stdout
        harness.validate(module, env="vulkan1.3")
        formats = re.findall(r"OpTypeImage .* (\w+)", harness.disassemble(module))
        self.assertEqual(formats, ["R64i", "R64ui", "Rg16f"])

    def test_guards_come_with_the_mode_that_keeps_them(self):
        def widths(*flags):
            text = text_of(SHADERS / "special_floats.dxil", *flags)
            return re.findall(r"OpExecutionMode .* SignedZeroInfNanPreserve (\d+)", text)

        self.assertEqual(widths(), ["16", "32", "64"])
        self.assertEqual(widths("--no-d3d-guards"), [])

    def test_only_what_a_group_may_pass_data_through_is_coherent(self):
        def coherent(name, *flags):
            text = text_of(SHADERS / f"{name}.dxil", *flags)
            return set(re.findall(r"OpDecorate %([A-Za-z]+)\w* Coherent", text))

        self.assertEqual(coherent("uav_neighbour_after_barrier"), {"Shared"})
        self.assertEqual(coherent("uav_neighbour_after_barrier", "--dxc-defaults"), set())
        self.assertEqual(coherent("needs"), {"Images"})

    def test_only_atomics_have_a_format(self):
        text = text_of(SHADERS / "needs.dxil")
        images = re.findall(r"OpTypeImage %(\w+) 2D 2 0 0 2 (\w+)", text)
        self.assertCountEqual(
            images, [("uint", "R32ui"), ("uint", "Unknown"), ("float", "Unknown")]
        )
        self.assertIn("OpDecorate %Read NonWritable", text)

    def test_reflect_lists_what_the_device_needs(self):
        module = harness.spvkit("dxil", "-O", SHADERS / "needs.dxil", "-o", "-").stdout
        harness.validate(module, env="vulkan1.3")
        self.assertCountEqual(
            json.loads(harness.spvkit("reflect", "-", stdin=module).text)["requirements"],
            [
                {"name": "robustBufferAccess2"},
                {"name": "robustImageAccess2"},
                {"name": "residentBuffers"},
                {"name": "standardSampleLocations"},
                {"name": "texelGatherOffset", "least": -32, "most": 31},
                {"name": "subgroupSize", "least": 16, "most": 32, "entry_point": "main"},
            ],
        )

    def test_a_hit_object_that_is_still_in_use_is_not_overwritten(self):
        module = harness.spvkit("dxil", "-O", SHADERS / "hit_objects.dxil", "-o", "-").stdout
        harness.validate(module, env="vulkan1.3")
        text = harness.disassemble(module)
        bodies = dict(re.findall(r"(?s)%(\w+) = OpFunction (.*?)OpFunctionEnd", text))
        single, nearest = bodies["single"], bodies["nearest"]
        (only,) = set(re.findall(r"Op\w*HitObject\w+EXT (?:%[a-z]\w* )?(%\d+)", single))
        self.assertIn(f"{only} = OpVariable", single)
        (target,) = re.findall(r"OpHitObjectTraceRayEXT (%\w+)", nearest)
        (slot,) = re.findall(rf"{target} = OpAccessChain \S+ \S+ (\S+)", nearest)
        self.assertRegex(nearest, rf"{slot} = OpExtInst %uint \S+ FindILsb")
        rebound = r"(?s)(OpHitObjectSetShaderBindingTableRecordIndexEXT.*?OpHitObjectExecute.*?){2}"
        self.assertRegex(nearest, rebound)

    def test_loops_are_tested_at_the_top_and_nothing_is_copied_to_be_indexed(self):
        text = text_of(SHADERS / "loops.dxil")
        self.assertEqual(re.findall(r"OpLoopMerge .*\n *(\w+)", text), ["OpBranchConditional"] * 4)
        self.assertNotRegex(text, r"OpVariable .* Function|OpVectorExtractDynamic")
        text = text_of(HLSL / "ray/query_candidate_loop.dxil")
        self.assertEqual(text.count("OpRayQueryProceedKHR"), 1)

    def test_loops_carry_only_what_changes(self):
        text = text_of(SHADERS / "carried.dxil", "-O")
        headers = [block for block in text.split("OpLabel") if "OpLoopMerge" in block]
        self.assertEqual([header.count("OpPhi") for header in headers], [3, 2, 2])

    def test_read_only_buffers_are_non_writable(self):
        text = text_of(HLSL / "basic/cs_copy.dxil")
        self.assertEqual(re.findall(r"OpDecorate %(\w+) NonWritable", text), ["In"])

    def test_non_uniform_reaches_the_sampled_image(self):
        text = text_of(HLSL / "memory/unbounded_nonuniform.dxil")
        (sampled,) = re.findall(r"(%\w+) = OpSampledImage", text)
        self.assertIn(f"OpDecorate {sampled} NonUniform", text)

    def test_constants_are_folded_and_nothing_is_left_unused(self):
        for name in ["memory/byte_address_templated", "memory/resource_arrays", "arith/int_signed"]:
            with self.subTest(name):
                text = text_of(HLSL / f"{name}.dxil")
                self.assertNotRegex(text, r"= Op(IAdd|ISub|ShiftRightLogical) %uint \S+ %uint_0\n")
                self.assertNotRegex(text, r"= Op(I[A-Z]|Shift|Bitwise)\w+ %\w+( %uint_\d+){2}\n")
                results = re.findall(r"(%\w+) = Op(?:Constant|IAdd|IMul|Select|AccessChain) ", text)
                uses = collections.Counter(re.findall(r"%\w+", text))
                self.assertGreater(len(results), 10)
                self.assertEqual([result for result in results if uses[result] < 2], [])

    def test_source_lines_are_kept(self):
        source = HLSL / "real/sdf_ray_march.hlsl"
        text = text_of(source.with_suffix(".zi.dxil"))
        self.assertRegex(text, r'OpString ".*sdf_ray_march.hlsl"')
        lines = source.read_text().splitlines()
        numbers = re.findall(r"OpLine %\w+ (\d+) \d+\n.* = OpExtInst %float %\w+ Sin ", text)
        self.assertTrue(numbers)
        for number in numbers:
            self.assertIn("sin", lines[int(number) - 1])

    def test_helper_lanes_skip_wave_operations(self):
        pattern = r"(?s)OpIsHelperInvocationEXT.*OpBranchConditional.*OpGroupNonUniformFAdd"
        self.assertRegex(text_of(SHADERS / "switches.dxil"), pattern)
        self.assertNotRegex(text_of(SHADERS / "switches.dxil", "--no-d3d-guards"), pattern)

    def test_the_coverage_of_one_sample_does_not_pass_for_that_of_the_pixel(self):
        source = SHADERS / "sample_coverage.dxil"
        refusal = harness.spvkit("dxil", source, "-o", "-", status=1)
        self.assertIn("SV_Coverage is not supported", refusal.stderr)
        self.assertIn("SampleMask", text_of(source, "--dxc-defaults"))
        self.assertIn("SampleMask", text_of(SHADERS / "sample_helper.dxil"))

    def test_libraries_have_readable_names(self):
        text = text_of(HLSL / "library/offline_overloads.dxil")
        self.assertCountEqual(
            re.findall(r'LinkageAttributes "(.*)" (\w+)', text),
            [
                ("Steps::longest", "Export"),
                *3 * [("blend", "Export")],
                ("countSteps", "Import"),
            ],
        )
