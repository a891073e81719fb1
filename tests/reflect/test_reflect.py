"""`spvkit reflect`."""

import json
import re

import harness

RESOURCES = """#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x_id = 7, local_size_y = 2) in;
layout(constant_id = 1) const int COUNT = -3;
layout(constant_id = 2) const float GAIN = 0.1;
layout(constant_id = 3) const bool FAST = true;
layout(constant_id = 4) const uint LIGHTS = 5;
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; float value; };
struct Light { vec3 color; float range; };
layout(set = 1, binding = 2) uniform Scene {
    layout(row_major) mat2x3 shear;
    Light lights[LIGHTS * 2];
} scene;
layout(binding = 0) buffer Target { uint total; float values[]; } target;
layout(binding = 1) buffer Source { float values[]; } sources[];
layout(binding = 2, r32ui) uniform uimage2DArray counts[2][3];
layout(binding = 3) uniform texture2D shadows;
layout(binding = 4) uniform samplerShadow how;
layout(binding = 5) uniform samplerBuffer idle;
layout(push_constant) uniform Push { layout(offset = 16) Node head; uint slot; };
float shade(texture2D image) { return textureLod(sampler2DShadow(image, how), vec3(0), 0); }
void main() {
    head.next.value = FAST ? GAIN * COUNT : scene.lights[0].range;
    target.values[slot] = sources[slot].values[0] + shade(shadows);
    imageAtomicAdd(counts[1][2], ivec3(0), 1);
}
"""
CONTROL = """#version 460
layout(vertices = 4) out;
layout(location = 1, component = 2) in vec2 uv[];
layout(location = 2) in Block { flat int id; layout(location = 6) dvec4 wide; } blocks[];
layout(location = 3) patch out mat3 frames[2];
void main() { frames[0][0].xy = uv[0]; gl_out[gl_InvocationID].gl_Position = vec4(blocks[0].id); }
"""


def reflect(module, *flags):
    return json.loads(harness.spvkit("reflect", *flags, "-", stdin=module).stdout)


def by_name(items):
    return {item["name"]: item for item in items}


class Reflect(harness.TestCase):
    def assert_has(self, item, **fields):
        self.assertEqual({key: item.get(key) for key in fields}, fields)

    def test_resources(self):
        result = reflect(harness.compile_glsl(RESOURCES))
        self.assert_has(result, version=1, spirv_version="1.6")
        found, structs = by_name(result["descriptors"]), result["structs"]
        self.assert_has(found["scene"], set=1, binding=2, kind="uniform_buffer", size=208)
        self.assert_has(found["target"], kind="storage_buffer", count=1, access="write", size=4)
        self.assert_has(found["sources"], count=None, access="read")
        self.assert_has(
            found["counts"], kind="storage_image", count=6, access="read_write", atomic=True
        )
        self.assert_has(found["counts"]["image"], dimension="2D", arrayed=True, format="R32ui")
        self.assert_has(found["shadows"], kind="sampled_image", access="read", compare=True)
        self.assert_has(found["how"], kind="sampler", compare=True)
        self.assert_has(found["idle"], kind="uniform_texel_buffer", access="none")

        shear, lights = structs[found["scene"]["struct"]]["members"]
        self.assert_has(
            shear, offset=0, size=40, columns=2, rows=3, matrix_stride=16, row_major=True
        )
        self.assert_has(lights, offset=48, array=[{"length": 10, "spec_id": None, "stride": 16}])
        self.assert_has(structs[lights["struct"]], name="Light", size=16)

        (push,) = result["push_constants"]
        self.assert_has(push, offset=16, size=12)
        node = structs[push["struct"]]["members"][0]["pointee"]["struct"]
        self.assertEqual(structs[node]["members"][0]["pointee"]["struct"], node)

        (entry,) = result["entry_points"]
        self.assert_has(
            entry,
            stage="GLCompute",
            workgroup_size=[1, 2, 1],
            workgroup_size_spec_ids=[7, None, None],
        )
        defaults = {constant["id"]: constant["default"] for constant in result["spec_constants"]}
        self.assertEqual(defaults, {1: -3, 2: 0.1, 3: True, 4: 5, 7: 1})

    def test_interface(self):
        (entry,) = reflect(harness.compile_glsl(CONTROL, stage="tesc"))["entry_points"]
        inputs, outputs = by_name(entry["inputs"]), by_name(entry["outputs"])
        self.assertEqual(entry["modes"], [{"name": "OutputVertices", "operands": [4]}])
        self.assert_has(inputs["uv"], location=1, component=2, components=2, arrayed=32, used=True)
        self.assert_has(inputs["id"], block="Block", location=2, type="int32", flat=True)
        self.assert_has(inputs["wide"], location=6, location_count=2, type="float64", used=False)
        self.assert_has(inputs["gl_InvocationID"], built_in="InvocationId", arrayed=None)
        self.assert_has(outputs["frames"], location=3, location_count=6, patch=True, arrayed=None)
        self.assert_has(outputs["gl_Position"], built_in="Position", arrayed=4, used=True)
        self.assert_has(outputs["gl_PointSize"], used=False)

    def test_linkage_and_names_that_are_not_plain(self):
        name = 'we"ird\\\n\x1b\N{SNOWMAN}'
        quoted = re.sub(r'(["\\])', r"\\\1", name)
        result = reflect(
            f"""OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450
            OpDecorate %f LinkageAttributes "{quoted}" Import
            OpDecorate %v LinkageAttributes "level" Export
            %float = OpTypeFloat 32\n%pair = OpTypeVector %float 2
            %signature = OpTypeFunction %float %pair\n%pointer = OpTypePointer Private %float
            %v = OpVariable %pointer Private
            %f = OpFunction %float None %signature\n%p = OpFunctionParameter %pair
            OpFunctionEnd""".encode()
        )
        (imported,), (exported,) = result["imports"], result["exports"]
        self.assert_has(imported, name=name, kind="function", result={"type": "float32"})
        self.assert_has(imported["parameters"][0], type="float32", components=2)
        self.assert_has(exported, name="level", kind="variable", storage_class="Private")

    def test_access_through_locals_before_legalization(self):
        raw = (harness.ROOT / "tests/hlsl/basic/cs_copy.raw.spv").read_bytes()
        found = by_name(reflect(raw, "--before-hlsl-legalization")["descriptors"])
        self.assertEqual((found["In"]["access"], found["Out"]["access"]), ("read", "write"))

    def test_access_through_an_out_parameter(self):
        source = """RWTexture2D<float4> image;
            void pick(out RWTexture2D<float4> t) { t = image; }
            [numthreads(1, 1, 1)]
            void main() { RWTexture2D<float4> t; pick(t); t[uint2(0, 0)] = 1; }"""
        module = harness.compile_glsl(source, "-D", "-Od", "-e", "main")
        (image,) = reflect(module, "--before-hlsl-legalization")["descriptors"]
        self.assertEqual(image["access"], "write")

    def test_entry_points_that_share_functions(self):
        """`pass` loads through its parameter, and `write` stores to the second buffer."""
        head = """OpCapability Shader
            OpCapability VariablePointersStorageBuffer
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %reads "reads" %a
            OpEntryPoint GLCompute %both "both" %b
            OpEntryPoint GLCompute %lists "lists" %b %a
            OpExecutionMode %lists LocalSize 3 1 1
            OpExecutionMode %reads LocalSize 1 1 1
            OpExecutionMode %both LocalSize 2 1 1
            OpDecorate %Block Block
            OpMemberDecorate %Block 0 Offset 0
            OpDecorate %a DescriptorSet 0
            OpDecorate %a Binding 0
            OpDecorate %b DescriptorSet 0
            OpDecorate %b Binding 1
            %void = OpTypeVoid
            %uint = OpTypeInt 32 0
            %zero = OpConstant %uint 0
            %Block = OpTypeStruct %uint
            %whole = OpTypePointer StorageBuffer %Block
            %word = OpTypePointer StorageBuffer %uint
            %a = OpVariable %whole StorageBuffer
            %b = OpVariable %whole StorageBuffer
            %plain = OpTypeFunction %void
            %takes = OpTypeFunction {0} %word
            %pass = OpFunction {0} None %takes
            %p = OpFunctionParameter %word
            %pass_entry = OpLabel
            %loaded = OpLoad %uint %p
            {1}
            OpFunctionEnd
            """
        bodies = {
            "write": "%w = OpAccessChain %word %b %zero\nOpStore %w %zero",
            "reads": "%x = OpAccessChain %word %a %zero\n%x2 = OpFunctionCall {0} %pass %x",
            "both": "%y = OpAccessChain %word %b %zero\n%y2 = OpFunctionCall {0} %pass %y\n"
            "%y3 = OpFunctionCall %void %write",
            "lists": "",
        }
        text = head + "".join(
            f"%{name} = OpFunction %void None %plain\n%{name}_entry = OpLabel\n{body}\n"
            "OpReturn\nOpFunctionEnd\n"
            for name, body in bodies.items()
        )
        for result in (("%void", "OpReturn"), ("%word", "OpReturnValue %p")):
            with self.subTest(result[0]):
                entries = reflect(text.format(*result).encode())["entry_points"]
                self.assertEqual([entry["workgroup_size"][0] for entry in entries], [1, 2, 3])
                self.assertEqual(
                    [{d["index"]: d["access"] for d in entry["descriptors"]} for entry in entries],
                    [{0: "read"}, {1: "read_write"}, {0: "none", 1: "none"}],
                )

    def test_access_by_cooperative_matrices(self):
        module = harness.compile_glsl("""#version 450
            #extension GL_KHR_cooperative_matrix : require
            #extension GL_KHR_memory_scope_semantics : require
            layout(binding = 0) buffer A { float a[]; };
            layout(binding = 1) buffer B { float b[]; };
            void main() {
                coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> m;
                coopMatLoad(m, a, 0, 16, 0);
                coopMatStore(m, b, 0, 16, 0);
            }""")
        found = {item["binding"]: item["access"] for item in reflect(module)["descriptors"]}
        self.assertEqual(found, {0: "read", 1: "write"})

    def test_bindings_agree_with_spirv_cross(self):
        for path in harness.shaders():
            with self.subTest(path.name):
                theirs = json.loads(
                    harness.run(harness.tool("spirv-cross"), path, "--reflect").text
                )
                expected = {
                    (item["set"], item["binding"], item.get("block_size"))
                    for items in theirs.values()
                    for item in items
                    if isinstance(item, dict) and "binding" in item
                }
                found = reflect(path.read_bytes())["descriptors"]
                self.assertEqual({(d["set"], d["binding"], d.get("size")) for d in found}, expected)

    def test_lengths_are_those_that_specializing_gives(self):
        chain = "".join(f"const int c{i + 1} = c{i} + c{i} - c{i};" for i in range(100))
        for declarations, length in [
            ("const ivec2 v = ivec2(c0, 2) * 2; const int N = v.x;", 6),
            ("const ivec3 v = ivec3(1, c0, 5).zyx + 1; const int N = v.x * v.y;", 24),
            (f"{chain} const int N = c100;", 3),
        ]:
            module = harness.compile_glsl(
                f"""#version 460
                layout(constant_id = 0) const int c0 = 3;
                {declarations}
                layout(binding = 0) uniform Table {{ vec4 rows[N]; }};
                layout(binding = 1) buffer Result {{ vec4 result; }};
                void main() {{ result = rows[0]; }}"""
            )
            frozen = self.spvkit("opt", "--spec", "0=3", "-", "-o", "-", stdin=module).stdout
            for side in (module, frozen):
                sizes = {found["binding"]: found["size"] for found in reflect(side)["descriptors"]}
                self.assertEqual(sizes[0], 16 * length)

    def test_a_count_is_not_computed_from_a_bfloat_as_if_it_were_a_half(self):
        text = """OpCapability Shader
            OpMemoryModel Logical GLSL450
            OpDecorate %samplers DescriptorSet 0
            OpDecorate %samplers Binding 0
            %uint = OpTypeInt 32 0
            %float = OpTypeFloat {}
            %four = OpSpecConstant %float 4
            %length = OpSpecConstantOp %uint ConvertFToU %four
            %sampler = OpTypeSampler
            %array = OpTypeArray %sampler %length
            %pointer = OpTypePointer UniformConstant %array
            %samplers = OpVariable %pointer UniformConstant"""
        for operands, count in [("16", 4), ("16 BFloat16KHR", None)]:
            result = reflect(text.format(operands).encode(), "--skip-validation")
            self.assertEqual(result["descriptors"][0]["count"], count)

    def test_bad_input_leaves_no_output(self):
        self.write("bad.spv", harness.compile_glsl(CONTROL, stage="tesc")[:-4])
        self.assertIn(
            "bad.spv: error:", self.spvkit("reflect", "bad.spv", "-o", "r", status=1).stderr
        )
        self.assertFalse((self.folder / "r").exists())
