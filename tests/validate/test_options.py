"""spirv-val's options: each changes the verdict where it changes spirv-val's."""

import harness
from validate.test_rules import DIAMOND, SHARED, TEXTURE, module

LARGE = module(
    f"""%x0 = OpVariable %local Function; %x1 = OpVariable %to_outer Function
    %part = OpAccessChain %local %x1 %u0 %u0; {DIAMOND}
    OpSelectionMerge %last None; OpSwitch %u0 %last 1 %last 2 %last; %last = OpLabel""",
    interface="%w",
    types=f"""{SHARED["types"]}; %inner = OpTypeStruct %float %float %float
        %outer = OpTypeStruct %inner; %to_outer = OpTypePointer Function %outer
        %takes = OpTypeFunction %void %float %float""",
)
COUNTS = {
    "struct-members": 3,
    "struct-depth": 2,
    "local-variables": 2,
    "global-variables": 1,
    "switch-branches": 2,
    "function-args": 2,
    "control-flow-nesting-depth": 1,
    "access-chain-indexes": 2,
}
# spirv-val 2026.4 refuses the first of these, and lets through what the others should stop.
UNHEEDED = {"--max-struct-depth", "--max-switch-branches", "--tensor-descriptor-layout"}
FEATURES = {
    "--allow-localsizeid": module(modes="OpExecutionModeId %main LocalSizeId %u1 %u1 %u1"),
    "--allow-offset-texture-operand": module(
        """%t = OpLoad %both %r; %o = OpBitcast %ivec2 %v2
        %x = OpImageSampleExplicitLod %vec4 %t %v2 Lod|Offset %f %o""",
        capabilities="OpCapability ImageGatherExtended",
        **{**TEXTURE, "types": TEXTURE["types"] + "; %ivec2 = OpTypeVector %int 2"},
    ),
    "--allow-vulkan-32-bit-bitwise": module(
        "%x = OpBitReverse %long %one",
        capabilities="OpCapability Int64",
        types="%long = OpTypeInt 64 0; %one = OpConstant %long 1",
    ),
}


def heap(descriptor, offset="OpConstant %uint 16"):
    """Two descriptors side by side."""
    return module(
        "%x = OpUntypedAccessChainKHR %p %pair %heap %u1",
        capabilities="""OpCapability UntypedPointersKHR; OpCapability DescriptorHeapEXT
            OpCapability TensorsARM; OpExtension "SPV_ARM_tensors"
            OpExtension "SPV_KHR_untyped_pointers"; OpExtension "SPV_EXT_descriptor_heap" """,
        interface="%heap",
        decorations="""OpDecorate %heap BuiltIn ResourceHeapEXT
            OpMemberDecorateIdEXT %pair 0 OffsetIdEXT %u0
            OpMemberDecorateIdEXT %pair 1 OffsetIdEXT %offset""",
        types=f"""%offset = {offset}; %d = {descriptor}; %pair = OpTypeStruct %d %d
            %p = OpTypeUntypedPointerKHR UniformConstant
            %heap = OpUntypedVariableKHR %p UniformConstant""",
    )


class Options(harness.TestCase):
    def expect(self, text, *options, message=""):
        """Our verdict, which spirv-val must share."""
        harness.require_pinned_tools()
        self.spvkit("as", "--target-env=spv1.5", self.write("a.spvasm", text), "-o", "a.spv")
        options = ("--target-env", "vulkan1.2", *options)
        result = self.spvkit("val", *options, "a.spv", status=int(bool(message)))
        self.assertIn(message, result.stderr)
        if UNHEEDED.intersection(options):
            return
        complaint = harness.complaint((self.folder / "a.spv").read_bytes(), *options)
        self.assertEqual(bool(complaint), bool(message), complaint)

    def test_limits(self):
        self.expect(LARGE, *(x for k, n in COUNTS.items() for x in (f"--max-{k}", str(n))))
        for name, count in COUNTS.items():
            with self.subTest(name):
                self.expect(LARGE, f"--max-{name}", str(count - 1), message=f"at most {count - 1}")
        self.expect(LARGE, "--max-id-bound", "10", message="at most 10 ids")

    def test_only_val_asks_for_device_features(self):
        for option, text in FEATURES.items():
            with self.subTest(option):
                self.expect(text, message=option)
                self.expect(text, option)
                self.spvkit("opt", "--target-env=vulkan1.2", "--werror", "a.spv", "-o", "out.spv")

    def test_descriptor_layouts(self):
        for kind, descriptor in [
            ("buffer", "OpTypeBufferEXT Uniform"),
            ("image", "OpTypeImage %float 2D 0 0 0 1 Unknown"),
            ("sampler", "OpTypeSampler"),
            ("tensor", "OpTypeTensorARM %float"),
        ]:
            with self.subTest(kind):
                text, option = heap(descriptor), f"--{kind}-descriptor-layout"
                self.expect(text, option, "16:16")
                self.expect(text, option, "32:16", message="overlaps")
                self.expect(text, option, "16:32", message="no multiple of 32")
        self.spvkit("val", "--image-descriptor-layout", "16:12", "a.spv", status=2)

    def test_freezing_refuses_a_layout_that_it_breaks(self):
        text = heap("OpTypeSampler", "OpSpecConstant %uint 2").replace("%d %d", "%d %float")
        self.expect(text)
        freeze = ("opt", "--target-env=vulkan1.2", "--freeze-spec-const", "a.spv", "-o", "out.spv")
        self.assertIn("offset of 2", self.spvkit(*freeze, status=1).stderr)
        self.assertNotIn("out.spv", self.files())
