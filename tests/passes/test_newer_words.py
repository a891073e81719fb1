"""What words that the grammar lacks cost, and what the newest ones mean to linking."""

import json

import harness

TEMPLATE = """OpCapability Shader; OpCapability Float64; {capabilities}
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %w
{modes}
OpName %w "w"; OpName %g "g"
{decorations}
%void = OpTypeVoid; %fn = OpTypeFunction %void; %uint = OpTypeInt 32 0; %bool = OpTypeBool
%u1 = OpConstant %uint 1; %u2 = OpConstant %uint 2
%p = OpTypePointer Workgroup %uint; %w = OpVariable %p Workgroup
%g = OpFunction %void None %fn; %start = OpLabel; {body}; OpReturn; OpFunctionEnd
%main = OpFunction %void None %fn; %entry = OpLabel
%sum = OpIAdd %uint %u1 %u2; OpStore %w %sum; %call = OpFunctionCall %void %g
OpReturn; OpFunctionEnd"""
DEFAULTS = dict.fromkeys(["capabilities", "decorations", "body"], "")
DEFAULTS["modes"] = "OpExecutionMode %main LocalSize 1 1 1"
LOOP = """OpBranch %loop; %loop = OpLabel; %x = OpLoad %uint %w Volatile
    %more = OpULessThan %bool %x %u2; OpLoopMerge %end %loop !0x40000000 !1
    OpBranchConditional %more %loop %end; %end = OpLabel"""

LIBRARY = """OpCapability Shader; OpCapability {capability}; OpExtension "SPV_AMD_weak_linkage"
OpMemoryModel Logical GLSL450; {entry}; OpDecorate %w Location 0
OpDecorate %get LinkageAttributes "get" {linkage}
%void = OpTypeVoid; %fn = OpTypeFunction %void; %uint = OpTypeInt 32 0
%getter = OpTypeFunction %uint; %value = OpConstant %uint {value}
%p = OpTypePointer Output %uint; %w = OpVariable %p Output
%get = OpFunction %uint None %getter; %start = OpLabel; OpReturnValue %value; OpFunctionEnd
%main = OpFunction %void None %fn; %entry = OpLabel
%got = OpFunctionCall %uint %get; OpStore %w %got; OpReturn; OpFunctionEnd"""


class NewerWords(harness.TestCase):
    def optimize(self, *flags, **parts):
        """The listing of the result, and the warnings."""
        self.write("a.spvasm", TEMPLATE.format(**DEFAULTS | parts).replace(";", "\n"))
        target = ("--target-env", "vulkan1.3")
        self.spvkit("val", *target, "a.spvasm", status=1)
        result = self.spvkit("opt", *target, "-O", *flags, "a.spvasm", "-o", "out.spv")
        return self.spvkit("dis", "out.spv").text, result.stderr

    def test_words_that_bring_no_ids_freeze_nothing(self):
        for kept, parts in {
            "OpCapability !9999": {"capabilities": 'OpCapability !9999; OpExtension "SPV_X_y"'},
            "!9999 !1 !2": {"decorations": "OpDecorate %w !9999 !1 !2"},
            "!9999 !97": {"decorations": 'OpDecorateString %w !9999 "a"'},
            "!9999 !4": {"modes": "OpExecutionMode %main !9999 !4"},
            "!1073741824 !1": {"body": LOOP},
            "!1073741826 !4": {"body": "OpStore %w %u1 !0x40000002 !4"},
        }.items():
            with self.subTest(kept):
                listing, warnings = self.optimize(**parts)
                self.assertEqual(warnings, "")
                self.assertIn(kept, listing)
                self.assertNotIn("OpIAdd", listing)
                self.assertNotIn("OpFunctionCall", listing)

    def test_they_are_taken_at_their_worst(self):
        unused_loads = "%a = OpLoad %uint %w {0}; %b = OpLoad %uint %w {0}"
        for parts in [
            {"body": unused_loads.format("!0x40000000")},
            {"body": unused_loads.format(""), "decorations": "OpDecorate %w !9999"},
        ]:
            listing, _ = self.optimize("--trim-capabilities", **parts)
            self.assertEqual(listing.count("OpLoad"), 2)
            self.assertIn("Float64", listing)

    def test_words_that_may_be_ids_are_fenced_off(self):
        for parts in [
            {"body": "OpStore %w %u1 !0x40000000 %u2"},
            {"decorations": "OpDecorateId %g !9999 %u2"},
        ]:
            listing, warnings = self.optimize(**parts)
            self.assertIn("newer than spvkit's grammar", warnings)
            self.assertIn("OpFunctionCall", listing)

    def test_a_weak_definition_can_be_replaced_after_optimizing(self):
        entry = 'OpEntryPoint Vertex %main "main" %w'
        for name, parts in {
            "weak": {"capability": "WeakLinkageAMD", "linkage": "WeakAMD", "entry": entry},
            "strong": {"capability": "Linkage", "linkage": "Export", "entry": ""},
        }.items():
            text = LIBRARY.format(value=len(name), **parts).replace(";", "\n")
            self.spvkit("opt", "-O", "-", "-o", f"{name}.spv", stdin=text.encode())
        for inputs, value in [(["weak.spv"], 4), (["weak.spv", "strong.spv"], 6)]:
            self.spvkit("link", *inputs, "-O", "-o", "out.spv")
            self.spvkit("val", "--target-env", "vulkan1.3", "out.spv")
            self.assertRegex(self.spvkit("dis", "out.spv").text, rf"OpStore %\w+ %uint_{value}\n")

    def test_reflection_sees_what_a_named_function_uses(self):
        harness.require_pinned_tools()
        source = harness.ROOT / "tests/passes/newest/named_functions_stay_whole.comp"
        report = json.loads(self.spvkit("reflect", "-", stdin=harness.compile_glsl(source)).text)
        used = report["entry_points"][0]["descriptors"]
        self.assertEqual(sorted(entry["access"] for entry in used), ["read", "read_write"])
