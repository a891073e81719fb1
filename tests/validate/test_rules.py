"""Each fault gets the error that names it, and unusual valid modules get none."""

import json

import harness

TEMPLATE = """OpCapability Shader
{capabilities}
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel {model}
OpEntryPoint {stage} %main "main" {interface}
{modes}
{decorations}
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%vec2 = OpTypeVector %float 2
%vec4 = OpTypeVector %float 4
%local = OpTypePointer Function %float
%yes = OpConstantTrue %bool
%u0 = OpConstant %uint 0
%u1 = OpConstant %uint 1
%u2 = OpConstant %uint 2
%u3 = OpConstant %uint 3
%f = OpConstant %float 1
%v2 = OpConstantNull %vec2
{types}
%main = OpFunction %void None %fn
%entry = OpLabel
{body}
OpReturn
OpFunctionEnd
{functions}"""

DEFAULTS = dict.fromkeys(["capabilities", "interface", "decorations", "types", "functions"], "")
DEFAULTS |= {
    "model": "Logical GLSL450",
    "stage": "GLCompute",
    "modes": "OpExecutionMode %main LocalSize 1 1 1",
}
FRAGMENT = {"stage": "Fragment", "modes": "OpExecutionMode %main OriginUpperLeft"}
BOUND = "OpDecorate %r DescriptorSet 0; OpDecorate %r Binding 0"
TEXTURE = {
    "interface": "%r",
    "decorations": BOUND,
    "types": """%image = OpTypeImage %float 2D 0 0 0 1 Unknown; %both = OpTypeSampledImage %image
        %p = OpTypePointer UniformConstant %both; %r = OpVariable %p UniformConstant""",
}
SHARED = {
    "interface": "%w",
    "types": "%p = OpTypePointer Workgroup %uint; %w = OpVariable %p Workgroup",
}
INPUTS = "%p = OpTypePointer Input %vec2; %a = OpVariable %p Input; %b = OpVariable %p Input"
DIAMOND = """OpSelectionMerge %end None; OpBranchConditional %yes %then %end
    %then = OpLabel; %x = OpFNegate %float %f; OpBranch %end; %end = OpLabel;"""


def module(body="", **parts):
    return TEMPLATE.format(**{**DEFAULTS, **parts, "body": body}).replace(";", "\n")


def buffer(offset, body=""):
    return module(
        body,
        interface="%r",
        decorations=f"""{BOUND}; OpDecorate %s Block; OpMemberDecorate %s 0 Offset 0
            OpMemberDecorate %s 1 Offset {offset}""",
        types="""%s = OpTypeStruct %float %vec2; %p = OpTypePointer Uniform %s
            %part = OpTypePointer Uniform %float; %r = OpVariable %p Uniform""",
    )


def mesh(counts):
    return module(
        f"OpSetMeshOutputsEXT {counts}",
        capabilities='OpCapability MeshShadingEXT; OpExtension "SPV_EXT_mesh_shader"',
        stage="MeshEXT",
        modes="""OpExecutionMode %main LocalSize 1 1 1; OpExecutionMode %main OutputPoints
            OpExecutionMode %main OutputVertices 2; OpExecutionMode %main OutputPrimitivesEXT 1""",
    )


INVALID = {
    "sets 3 vertices, but 'main' declares at most 2": mesh("%u3 %u1"),
    "sets 2 primitives, but 'main' declares at most 1": mesh("%u2 %u2"),
    "operand 2, %": module("%x = OpFAdd %float %f %u0"),
    "the result must be an integer scalar": module("%x = OpIAdd %float %u0 %u0"),
    "is used before its definition": module("%x = OpFNegate %float %x"),
    "is an OpTypeFloat, not a value": module("%x = OpFNegate %float %float"),
    "does not dominate this use": module(DIAMOND + "%y = OpFNegate %float %x"),
    "its block has 2 predecessors": module(DIAMOND + "%y = OpPhi %float %x %then"),
    "or is named twice": module(DIAMOND + "%y = OpPhi %float %x %then %x %then"),
    "needs an OpSelectionMerge": module(DIAMOND.replace("OpSelectionMerge %end None", "")),
    "has no part 2": module("%x = OpCompositeExtract %float %v2 2"),
    "have no component 4": module("%x = OpVectorShuffle %vec2 %v2 %v2 0 4"),
    "has 4 components, but 3 are given": module("%x = OpCompositeConstruct %vec4 %v2 %f"),
    "variables must come first": module(
        "%x = OpFNegate %float %f; %y = OpVariable %local Function"
    ),
    "vector of 3 components": module("%x = OpExtInst %vec2 %glsl Cross %v2 %v2"),
    "was already declared": module(types="%again = OpTypeFloat 32"),
    "needs the capability Float64": module(types="%double = OpTypeFloat 64"),
    "needs the extension SPV_KHR_ray_query": module(capabilities="OpCapability RayQueryKHR"),
    "only fragments can be discarded": module(
        "%x = OpFunctionCall %void %g",
        functions="%g = OpFunction %void None %fn; %l = OpLabel; OpKill; OpFunctionEnd",
    ),
    "None-04634": module(
        "%x = OpFunctionCall %void %g",
        functions="""%g = OpFunction %void None %fn; %l = OpLabel
            %y = OpFunctionCall %void %g; OpReturn; OpFunctionEnd""",
    ),
    "None-10685": module(modes=""),
    "one mode that gives the origin": module(stage="Fragment", modes=""),
    "does not list it": module("OpStore %w %u0", **{**SHARED, "interface": ""}),
    "MemorySemantics-10870": module("%x = OpAtomicIAdd %uint %w %u2 %u2 %u1", **SHARED),
    "None-04636": module("OpControlBarrier %u1 %u2 %u0"),
    "at least 2 components": module(
        "%t = OpLoad %both %r; %x = OpImageSampleExplicitLod %vec4 %t %f Lod %f", **TEXTURE
    ),
    "an implicit level of detail needs": module(
        "%t = OpLoad %both %r; %x = OpImageSampleImplicitLod %vec4 %t %v2", **TEXTURE
    ),
    "UniformConstant-06677": module(**{**TEXTURE, "decorations": ""}),
    "Binding is applied more than once": module(
        **{**TEXTURE, "decorations": BOUND + "; OpDecorate %r Binding 1"}
    ),
    "straddles a 16-byte boundary": buffer(12),
    "Uniform-06925": buffer(8, "%x = OpAccessChain %part %r %u0; OpStore %x %f"),
    "OpEntryPoint-08721": module(
        interface="%a %b",
        decorations="OpDecorate %a Location 1; OpDecorate %b Location 1; OpDecorate %b Component 1",
        types=INPUTS,
        **FRAGMENT,
    ),
    "Position-Position-04321": module(
        "OpStore %a %f",
        stage="Vertex",
        modes="",
        interface="%a",
        decorations="OpDecorate %a BuiltIn Position",
        types="%p = OpTypePointer Output %float; %a = OpVariable %p Output",
    ),
    "Location-04917": module(interface="%a", types=INPUTS, **FRAGMENT),
    "FragCoord-FragCoord-04212": module(
        interface="%a", decorations="OpDecorate %a BuiltIn FragCoord", types=INPUTS, **FRAGMENT
    ),
}

VALID = {
    "relaxed vector": buffer(4),
    "mesh counts at their limits": mesh("%u2 %u1"),
    "components": module(
        interface="%a %b",
        decorations="OpDecorate %a Location 1; OpDecorate %b Location 1; OpDecorate %b Component 2",
        types=INPUTS,
        **FRAGMENT,
    ),
    "unreachable use": module(DIAMOND + "OpReturn; %dead = OpLabel; %y = OpFNegate %float %x"),
    "decoration group": module(
        **{
            **TEXTURE,
            "decorations": BOUND.replace("%r", "%g")
            + "; %g = OpDecorationGroup; OpGroupDecorate %g %r",
        }
    ),
    "variable pointers": module(
        "%x = OpSelect %p %yes %w %w; OpStore %x %u0",
        capabilities="OpCapability VariablePointers",
        **SHARED,
    ),
    "untyped pointers": module(
        "%x = OpUntypedAccessChainKHR %p %s %r %u0; %y = OpLoad %uint %x",
        capabilities='OpCapability UntypedPointersKHR; OpExtension "SPV_KHR_untyped_pointers"',
        interface="%r",
        decorations=f"{BOUND}; OpDecorate %s Block; OpMemberDecorate %s 0 Offset 0",
        types="""%s = OpTypeStruct %float; %p = OpTypeUntypedPointerKHR StorageBuffer
            %r = OpUntypedVariableKHR %p StorageBuffer %s""",
    ),
    "linked list": module(
        capabilities="OpCapability PhysicalStorageBufferAddresses",
        model="PhysicalStorageBuffer64 GLSL450",
        decorations="OpDecorate %s Block; OpMemberDecorate %s 0 Offset 0",
        types="""OpTypeForwardPointer %p PhysicalStorageBuffer; %s = OpTypeStruct %p
            %p = OpTypePointer PhysicalStorageBuffer %s""",
    ),
    "cooperative matrix": module(
        "%x = OpCompositeConstruct %m %f; %y = OpFAdd %m %x %x; %z = OpFNegate %m %y",
        capabilities="""OpCapability CooperativeMatrixKHR; OpCapability VulkanMemoryModel
            OpExtension "SPV_KHR_cooperative_matrix" """,
        model="Logical Vulkan",
        types="%m = OpTypeCooperativeMatrixKHR %float %u3 %u2 %u2 %u2",
    ),
    "replicated long vector": module(
        "%x = OpCompositeConstructReplicateEXT %long %f; %y = OpFMul %long %x %x",
        capabilities="""OpCapability LongVectorEXT; OpCapability ReplicatedCompositesEXT
            OpExtension "SPV_EXT_long_vector"; OpExtension "SPV_EXT_replicated_composites" """,
        types="%long = OpTypeVector %float 300",
    ),
}


class Rules(harness.TestCase):
    def reports(self, cases, status):
        """Each case's name with the report on it."""
        for index, text in enumerate(cases.values()):
            self.write(f"text/{index:03}.spvasm", text)
        result = self.spvkit(
            "val", "--target-env", "vulkan1.3", "--format=json", "text", status=status
        )
        reports = [json.loads(line) for line in result.text.splitlines()]
        self.assertEqual(len(reports), len(cases))
        return zip(cases, reports)

    def test_invalid(self):
        for expected, report in self.reports(INVALID, status=1):
            with self.subTest(expected):
                first = next(d for d in report["diagnostics"] if d["severity"] == "error")
                self.assertIn(expected, f"{first['message']} {first['vuid']}")

    def test_valid(self):
        for name, report in self.reports(VALID, status=0):
            with self.subTest(name):
                self.assertEqual(report["diagnostics"], [])

    def test_spirv_val_agrees_on_each_case(self):
        harness.require_pinned_tools()
        for name, text in {**INVALID, **VALID}.items():
            with self.subTest(name):
                complaint = harness.complaint(harness.assemble(text), "--target-env", "vulkan1.3")
                self.assertEqual(bool(complaint), name in INVALID, complaint)

    def test_layout_flags(self):
        self.write("a.spvasm", buffer(12))
        for flag, status in [
            ("--relax-block-layout", 1),
            ("--scalar-block-layout", 0),
            ("--skip-block-layout", 0),
        ]:
            self.spvkit("val", "--target-env", "vulkan1.3", flag, "a.spvasm", status=status)

    def test_all_errors_up_to_a_cap(self):
        for count, expected in [(3, 3), (50, 20)]:
            self.write(
                "a.spvasm", module(";".join(f"%x{i} = OpFNegate %float %u0" for i in range(count)))
            )
            errors = self.spvkit("val", "a.spvasm", status=1).stderr
            self.assertEqual(errors.count(": error: "), expected)
            self.assertEqual("stopping after" in errors, count > expected)

    def test_report_names_the_place(self):
        text = module(
            "OpLine %file 7 3; %x = OpFNegate %float %u0",
            decorations='%file = OpString "a\\".comp"; OpName %main "main"',
        )
        self.write("a.spvasm", text)
        report = json.loads(self.spvkit("val", "--format", "json", "a.spvasm", status=1).text)
        (error,) = report["diagnostics"]
        self.assertEqual((report["version"], report["valid"]), (1, False))
        self.assertEqual(
            [error[key] for key in ("function", "file", "line", "column")],
            ["main", 'a".comp', 7, 3],
        )
        self.assertIn("OpFNegate", error["instruction"])

    def shown(self, body="", **parts):
        self.write("a.spvasm", module(body, **parts))
        report = json.loads(self.spvkit("val", "--format", "json", "a.spvasm", status=1).text)
        return report["diagnostics"][0]["instruction"]

    def test_an_instruction_is_spelled_as_in_a_listing(self):
        types = "%short = OpTypeInt 16 1; %c = OpConstant %short !0xFFFF0000"
        shown = self.shown(capabilities="OpCapability Int16", types=types)
        self.assertRegex(shown, r"^%\d+ = OpConstant %\d+ !4294901760$")
        self.assertRegex(self.shown("OpStore %f %f Volatile|Aligned 4"), r" Volatile\|Aligned 4$")
        self.assertRegex(self.shown("%x = OpCompositeConstruct %vec2" + 90 * " %f"), r"\d \.\.\.$")

    def test_an_undefined_operand_is_named_after_a_defined_one(self):
        self.write("a.spvasm", module("%900 = OpFNegate %float %f; %x = OpFAdd %float %900 %777"))
        error = self.spvkit("val", "a.spvasm", status=1).stderr
        self.assertIn("uses %777, which is not defined", error)

    def test_what_a_group_applies_is_checked(self):
        # spirv-val misses this one until the group is flattened.
        text = module(
            decorations="OpDecorate %group DescriptorSet 0; %group = OpDecorationGroup;"
            "OpGroupMemberDecorate %group %pair 0",
            types="%pair = OpTypeStruct %uint %uint",
        )
        error = self.spvkit("val", self.write("a.spvasm", text), status=1).stderr
        self.assertIn("DescriptorSet cannot decorate a struct member", error)

    def test_a_group_may_repeat_a_decoration_but_not_contradict_it(self):
        # spirv-val misses these too until the group is flattened.
        for grouped, applied, message in [
            ("Binding", "OpGroupDecorate %group %r", "Binding is applied with different"),
            ("Offset", "OpGroupMemberDecorate %group %s 0", "to member 0 with different"),
        ]:
            for value, status in [(0, 0), (16, 1)]:
                with self.subTest(grouped, value=value):
                    group = f"OpDecorate %group {grouped} {value}\n%group = OpDecorationGroup"
                    text = buffer(16).replace("%void =", f"{group}\n{applied}\n%void =")
                    result = self.spvkit("val", self.write("a.spvasm", text), status=status)
                    self.assertEqual(message in result.stderr, bool(status))

    def test_skipping_keeps_the_essentials(self):
        self.write("rule.spvasm", INVALID["needs the capability Float64"])
        self.write("essential.spvasm", INVALID["has no part 2"])
        self.spvkit("opt", "rule.spvasm", "-o", "out.spv", status=1)
        self.spvkit("opt", "--skip-validation", "essential.spvasm", "-o", "out.spv", status=1)
        self.assertNotIn("out.spv", self.files())
        self.spvkit("opt", "--skip-validation", "rule.spvasm", "-o", "out.spv")

    def test_unknown_words_stop_only_val(self):
        self.write("a.spvasm", module("!0x0001FFF0"))
        self.assertIn("not in the grammar", self.spvkit("val", "a.spvasm", status=1).stderr)
        self.spvkit("opt", "a.spvasm", "-o", "out.spv")

    def test_khronos_validator(self):
        # Jobs other than `val` take this for granted, though it needs a feature of the device.
        self.write("a.spvasm", module(modes="OpExecutionModeId %main LocalSizeId %u1 %u1 %u1"))
        self.write("b.spvasm", module())
        env = harness.with_pinned_libraries()
        self.spvkit("as", "--target-env", "spv1.5", "a.spvasm", "-o", "a.spv")
        target = ["--target-env", "vulkan1.2", "--khronos-validator", "a.spv"]
        self.spvkit("val", *target, "--allow-localsizeid", env=env)
        self.spvkit(
            "opt", "-O", "--khronos-validator", "--werror", "b.spvasm", "-o", "out.spv", env=env
        )
        errors = self.spvkit("opt", *target, "-o", "out.spv", status=1, env=env).stderr
        self.assertIn("libSPIRV-Tools says", errors)

    def test_limits(self):
        def types(depth):
            return module(
                types="%t0 = OpTypeStruct %float;"
                + ";".join(f"%t{i} = OpTypeStruct %t{i - 1}" for i in range(1, depth))
            )

        def selections(depth):
            down = [
                f"OpSelectionMerge %m{i} None; OpSwitch %u0 %h{i}; %h{i} = OpLabel"
                for i in range(depth)
            ]
            up = [f"OpBranch %m{i}; %m{i} = OpLabel" for i in reversed(range(depth))]
            return module(";".join(down + up))

        for make, limit in [(types, 255), (selections, 1023)]:
            self.spvkit("val", self.write("a.spvasm", make(limit)))
            errors = self.spvkit("val", self.write("a.spvasm", make(limit + 1)), status=1).stderr
            self.assertIn(f"the limit of {limit}", errors)
