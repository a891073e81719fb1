"""The rules of the newest extensions, with spirv-val's verdict on each case."""

import json

import harness
from validate.test_rules import FRAGMENT, SHARED, TEXTURE, module


def declare(extension, *capabilities):
    return "".join(f"OpCapability {c};" for c in capabilities) + f'OpExtension "SPV_{extension}"'


def function(name, result, *parameters):
    """The type and the body of a function."""
    listed = "".join(f"%{name}{i} = OpFunctionParameter {p};" for i, p in enumerate(parameters))
    return (
        f"%{name}_type = OpTypeFunction {result} {' '.join(parameters)};",
        f"""%{name} = OpFunction {result} None %{name}_type; {listed} %{name}_entry = OpLabel
        %{name}_value = OpUndef {result}; OpReturnValue %{name}_value; OpFunctionEnd;""",
    )


def matrices(body, conversions="EXT", callee=("", ""), decorations=""):
    """%c is a 16 by 8 accumulator, %a is A of that size, and %b is B of 8 by 16."""
    return module(
        body,
        capabilities=f"""OpCapability CooperativeMatrixKHR; OpCapability VulkanMemoryModel
            OpCapability CooperativeMatrixConversions{conversions}; OpCapability Float16
            OpCapability CooperativeMatrixReductionsEXT; OpCapability TensorAddressingNV
            OpCapability CooperativeMatrixPerElementOperationsEXT
            OpCapability CooperativeMatrixGetCoordinateEXT
            OpCapability CooperativeMatrixTensorAddressingNV
            OpCapability CooperativeMatrixDecodeVectorNV
            OpCapability PhysicalStorageBufferAddresses
            OpExtension "SPV_KHR_cooperative_matrix"; OpExtension "SPV_NV_cooperative_matrix2"
            OpExtension "SPV_EXT_cooperative_matrix_maintenance1"
            OpExtension "SPV_NV_tensor_addressing"
            OpExtension "SPV_NV_cooperative_matrix_decode_vector" """,
        model="PhysicalStorageBuffer64 Vulkan",
        decorations=decorations,
        types=f"""%u8 = OpConstant %uint 8; %u16 = OpConstant %uint 16; %half = OpTypeFloat 16
            %uvec2 = OpTypeVector %uint 2; %vec3 = OpTypeVector %float 3
            %place = OpTypeArray %uint %u2; %address = OpTypePointer PhysicalStorageBuffer %float
            %Layout = OpTypeTensorLayoutNV %u2 %u0
            %C = OpTypeCooperativeMatrixKHR %float %u3 %u16 %u8 %u2; %c = OpUndef %C
            %A = OpTypeCooperativeMatrixKHR %float %u3 %u16 %u8 %u0; %a = OpUndef %A
            %B = OpTypeCooperativeMatrixKHR %float %u3 %u8 %u16 %u1
            %WideA = OpTypeCooperativeMatrixKHR %float %u3 %u8 %u16 %u0
            %HalfC = OpTypeCooperativeMatrixKHR %half %u3 %u16 %u8 %u2
            %Narrow = OpTypeCooperativeMatrixKHR %float %u3 %u16 %u2 %u2
            {callee[0]}""",
        functions=callee[1],
    )


def reduction(mask, component="%float"):
    return matrices(
        f"%x = OpCooperativeMatrixReduceEXT %Narrow %c {mask} %g",
        callee=function("g", "%float", "%float", component),
    )


def per_element(*extra):
    return matrices(
        "%x = OpCooperativeMatrixPerElementOpEXT %C %c %g %c",
        callee=function("g", "%float", "%uint", "%uint", "%float", *extra),
    )


def decode(operands="DecodeFunc|DecodeVectorFunc %g %h", vector="%vec4", place="%place"):
    scalar = function("g", "%float", "%address", "%place", "%place")
    many = function("h", vector, "%address", place, "%place")
    return matrices(
        f"""%l = OpCreateTensorLayoutNV %Layout; %p = OpUndef %address
        %x = OpCooperativeMatrixLoadTensorNV %C %p %c %l Aligned 4 {operands}""",
        callee=(scalar[0] + many[0], scalar[1] + many[1]),
    )


def microscaling(body="", types="", **parts):
    return module(
        body,
        capabilities=declare("EXT_ocp_microscaling_types", "Float4EXT", "BitcastExtractEXT"),
        types=f"%fp4 = OpTypeFloat 4 Float4E2M1EXT; %q = OpConstant %fp4 1.5; {types}",
        **parts,
    )


def split_barrier(arrive, wait, scope="%u2", **parts):
    return module(
        f"OpControlBarrierArriveEXT {scope} %u3 {arrive}; OpControlBarrierWaitEXT %u3 %u3 {wait}",
        capabilities=declare("EXT_split_barrier", "SplitBarrierEXT"),
        types="%acquire = OpConstant %uint 0x102; %release = OpConstant %uint 0x104",
        **parts,
    )


def gather(mode):
    return module(
        f"%t = OpLoad %both %r; %x = OpImageGatherQCOM %vec4 %t %v2 %u0 {mode}",
        capabilities=declare("QCOM_image_processing3", "ImageGatherLinearQCOM"),
        **TEXTURE,
    )


def predicated(body):
    capabilities = declare("INTEL_predicated_io", "PredicatedIOINTEL")
    return module(body, capabilities=capabilities, **SHARED)


def micromaps(operand):
    return module(
        capabilities=declare("KHR_opacity_micromap", "RayTracingOpacityMicromapExecutionModeKHR"),
        modes=f"""OpExecutionMode %main LocalSize 1 1 1
            OpExecutionModeId %main OpacityMicromapIdKHR {operand}""",
    )


def rounded_division(capabilities):
    capabilities = f"OpCapability StorageBuffer16BitAccess; {capabilities}"
    decorations = "OpDecorate %x FPRoundingMode RTZ"
    return module("%x = OpFDiv %float %f %f", capabilities=capabilities, decorations=decorations)


def subgroup_sizes(*sizes):
    modes = [f"SubgroupSize{size}QCOM" for size in sizes] + ["LocalSize 1 1 1"]
    return module(
        capabilities=declare("QCOM_subgroup_size", "SubgroupSizeQCOM"),
        modes=";".join(f"OpExecutionMode %main {mode}" for mode in modes),
    )


def bfloat_product(factor):
    return module(
        f"%x = OpBFloat16MulAddQCOM %float {factor} {factor} %f",
        capabilities="OpCapability BFloat16TypeKHR;"
        + declare("QCOM_bfloat16_muladd", "BFloat16MulAddQCOM")
        + '; OpExtension "SPV_KHR_bfloat16"',
        types="%bf = OpTypeFloat 16 BFloat16KHR; %b = OpConstant %bf 1",
    )


TRANSPOSED = "OpDecorate %x CooperativeMatrixTransposeEXT"
CONVERT = "%x = OpCooperativeMatrixConvertUseEXT"

INVALID = {
    "the use must change": matrices(f"{CONVERT} %C %c"),
    "cannot change the matrix's use": matrices("%x = OpFConvert %HalfC %a", conversions="NV"),
    "the same components": matrices(f"{CONVERT} %HalfC %a"),
    "the same size, transposed": matrices(f"{CONVERT} %A %c", decorations=TRANSPOSED),
    "must be a matrix B": matrices(
        "%x = OpCooperativeMatrixTransposeNV %WideA %c", conversions="NV"
    ),
    "is for a conversion": matrices("%x = OpFNegate %C %c", decorations=TRANSPOSED),
    "reducing columns must keep": reduction("Column"),
    "must halve": reduction("2x2"),
    "by Row, Column, both, or 2x2": reduction("Row|2x2"),
    "must take and return": reduction("Row", "%uint"),
    "must have 4 parameters": per_element(),
    "operand 3 does not fit": per_element("%uint"),
    "vector of 2": matrices("%x = OpCooperativeMatrixGetCoordinateEXT %uint %c %u0"),
    "needs DecodeFunc too": decode("DecodeVectorFunc %h"),
    "must return a component": decode("DecodeFunc %h"),
    "2, 4 or 8 components": decode(vector="%vec3"),
    "coordinates must be arrays": decode(place="%uvec2"),
    "cannot be kept in Workgroup": microscaling(
        types="""%s = OpTypeStruct %fp4; %p = OpTypePointer Workgroup %s
            %w = OpVariable %p Workgroup"""
    ),
    "only be moved and converted": microscaling("%x = OpFOrdEqual %bool %q %q"),
    "OpConvertFToU-12465": microscaling("%x = OpConvertFToU %uint %q"),
    "OpFConvert-12466": microscaling("%x = OpFConvert %fp4 %f"),
    "the base must be wider": microscaling("%x = OpBitcastExtractEXT %uint %u1 %u0"),
    "Base-12469": microscaling("%x = OpBitcastExtractEXT %fp4 %f %u0"),
    "an arrival can only release": split_barrier("%acquire", "%acquire"),
    "a wait can only acquire": split_barrier("%release", "%release"),
    "must be Subgroup or Workgroup": split_barrier("%u0", "%u0", scope="%u1"),
    "SplitBarrierEXT-13552": split_barrier("%u0", "%u0", scope="%u3", **FRAGMENT),
    "needs the capability ImageGatherExtendedModesQCOM": gather("%u1"),
    "must point to type": predicated("%x = OpPredicatedLoadINTEL %float %w %yes %f"),
    "cannot be Volatile": predicated("OpPredicatedStoreINTEL %w %u0 %yes Volatile"),
    "boolean": micromaps("%u1"),
    "needs the capability RoundedDivideSqrtINTEL": rounded_division(""),
}

# The extensions' specifications forbid these, and spirv-val does not look or cannot be asked.
INVALID_BY_SPECIFICATION = {
    "does not suit the encoding": microscaling(types="%wide = OpTypeFloat 8 Float4E2M1EXT"),
    "only one mode that gives the subgroup size": subgroup_sizes("Half", "Full"),
    "a 16-bit float": bfloat_product("%f"),
}

VALID = {
    "to A": matrices(f"{CONVERT} %A %c", conversions="NV"),
    "back to an accumulator": matrices("%x = OpFConvert %HalfC %a"),
    "transposed": matrices(f"{CONVERT} %B %c", decorations=TRANSPOSED),
    "reduction": reduction("Row"),
    "per element": per_element("%float"),
    "coordinate": matrices("%x = OpCooperativeMatrixGetCoordinateEXT %uvec2 %c %u0"),
    "decode vector": decode(),
    "extract": microscaling("%x = OpBitcastExtractEXT %fp4 %u1 %u0; %y = OpFConvert %float %x"),
    "split barrier": split_barrier("%release", "%acquire"),
    "gather": gather("%u0"),
    "predicated": predicated("%x = OpPredicatedLoadINTEL %uint %w %yes %u0"),
    "micromaps": micromaps("%yes"),
    "subgroup size": subgroup_sizes("Half"),
    "bfloat16 product": bfloat_product("%b"),
}
# spirv-val takes this only in a kernel.
VALID_BY_SPECIFICATION = {
    "rounded": rounded_division(declare("INTEL_rounded_divide_sqrt", "RoundedDivideSqrtINTEL")),
}
TARGET = ("--target-env", "vulkan1.3")


class Newest(harness.TestCase):
    def messages(self, cases, status):
        for index, text in enumerate(cases.values()):
            self.write(f"text/{index:03}.spvasm", text)
        result = self.spvkit("val", *TARGET, "--format=json", "text", status=status)
        found = [json.loads(line)["diagnostics"] for line in result.text.splitlines()]
        self.assertEqual(len(found), len(cases))
        return zip(cases, [f"{d[0]['message']} {d[0]['vuid']}" if d else "" for d in found])

    def test_invalid(self):
        for expected, message in self.messages(INVALID | INVALID_BY_SPECIFICATION, status=1):
            with self.subTest(expected):
                self.assertIn(expected, message)

    def test_valid(self):
        cases = VALID | VALID_BY_SPECIFICATION
        self.assertEqual(dict(self.messages(cases, status=None)), dict.fromkeys(cases, ""))

    def test_spirv_val_agrees_on_each_case(self):
        harness.require_pinned_tools()
        for name, text in (INVALID | VALID).items():
            with self.subTest(name):
                complaint = harness.complaint(harness.assemble(text), *TARGET)
                self.assertEqual(bool(complaint), name in INVALID, complaint)

    def test_glslang_s_split_barriers(self):
        harness.require_pinned_tools()
        source = """#version 460
            #extension GL_EXT_split_barrier : require
            void main() { controlBarrierArrive(); controlBarrierWait(); }"""
        self.spvkit("val", *TARGET, "-", stdin=harness.compile_glsl(source))
