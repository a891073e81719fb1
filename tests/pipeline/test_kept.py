"""What looks dead or movable and is not."""

import json
import re

from cases import TESSELLATION_LEVELS, PipelineCase, fragment, vertex

PLAIN = fragment("", "vec4(1)")
INDICES_OUT = """
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %vertex %a_out %b_out
    OpDecorate %vertex BuiltIn VertexIndex
    OpDecorate %a_out Location 0
    OpDecorate %b_out Location 1
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %input = OpTypePointer Input %int
    %output = OpTypePointer Output %int
    %vertex = OpVariable %input Input
    %a_out = OpVariable %output Output
    %b_out = OpVariable %output Output
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %index = OpLoad %int %vertex
    %other = OpIMul %int %index %index
    {stores}
    OpStore %b_out %index
    OpReturn
    OpFunctionEnd"""
INDICES_IN = """
    OpCapability Shader
    OpCapability ShaderNonUniform
    OpCapability UniformBufferArrayNonUniformIndexing
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %a %b %color %buffers
    OpExecutionMode %main OriginUpperLeft
    OpName %buffers "buffers"
    OpDecorate %a Location 0
    OpDecorate %a Flat
    OpDecorate %b Location 1
    OpDecorate %b Flat
    OpDecorate %color Location 0
    OpDecorate %buffers DescriptorSet 0
    OpDecorate %buffers Binding 0
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %index NonUniform
    OpDecorate %pointer NonUniform
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %zero = OpConstant %int 0
    %four = OpConstant %int 4
    %block = OpTypeStruct %int
    %blocks = OpTypeArray %block %four
    %input = OpTypePointer Input %int
    %output = OpTypePointer Output %int
    %uniform_int = OpTypePointer Uniform %int
    %uniform_blocks = OpTypePointer Uniform %blocks
    %a = OpVariable %input Input
    %b = OpVariable %input Input
    %color = OpVariable %output Output
    %buffers = OpVariable %uniform_blocks Uniform
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %index = OpLoad %int %b
    %pointer = OpAccessChain %uniform_int %buffers %index %zero
    %value = OpLoad %int %pointer
    %term = OpLoad %int %a
    %sum = OpIAdd %int %value %term
    OpStore %color %sum
    OpReturn
    OpFunctionEnd"""


class Kept(PipelineCase):
    def test_transform_feedback(self):
        result = self.link(
            vert=vertex(
                """layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out vec3 captured;
                layout(location = 2, xfb_buffer = 0, xfb_offset = 12) out float constant;
                layout(location = 3, xfb_buffer = 0) out vec4 dead; L(5) out vec4 live;""",
                "captured = p.xyz; constant = 2; dead = live = p * 2;",
            ),
            frag=fragment("L(2) in float constant; L(5) in vec4 live;", "live * constant"),
        )
        self.assertEqual({word.location for word in result.stages[0].outputs}, {0, 1, 2})
        self.assertEqual({word.location for word in result.stages[1].inputs}, {1})
        self.assertEqual(result.count("vert", "Offset"), 2)

    def test_outputs_that_tessellation_control_reads_back(self):
        result = self.link(
            vert=vertex("L(0) out vec4 a;", "a = p;"),
            tesc=f"""layout(vertices = 3) out; L(0) in vec4 a[]; L(0) out vec4 shared_[];
                L(1) out float b[];
                #define I gl_InvocationID
                void main() {{ shared_[I] = a[I]; barrier(); b[I] = shared_[(I + 1) % 3].y;
                {TESSELLATION_LEVELS} }}""",
            tese="""layout(triangles) in; L(1) in float b[]; L(0) out float c; void main() {
                c = dot(vec3(b[0], b[1], b[2]), gl_TessCoord);
                gl_Position = vec4(gl_TessCoord.xy, 0, 1); }""",
            frag=fragment("L(0) in float c;", "vec4(c)"),
        )
        self.assertEqual(result.components, [1, 2, 1])
        self.assertEqual(result.count("tesc", "OpControlBarrier"), 1)

    def test_side_effects_and_what_fixed_function_reads(self):
        result = self.link(
            vert=vertex(
                "layout(binding = 0) buffer S { uint n; } s; L(0) flat out uint dead;",
                "dead = atomicOr(s.n, 4); gl_PointSize = p.x; gl_ClipDistance[0] = p.y + 9;",
            ),
            frag=PLAIN,
        )
        self.assertEqual((result.components, result.count("vert", "OpAtomicOr")), ([0], 1))
        self.assertEqual(result.count("vert", "OpStore"), 3)

    def test_nothing_is_folded_into_an_invariant_output(self):
        result = self.link(
            vert=vertex("L(0) out float angle;", "angle = 0.7;"),
            geom="""layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
                L(0) in float angle[]; L(4) invariant out vec4 o; void main() {
                for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position;
                    o = gl_Position * sin(angle[i]); EmitVertex(); } }""",
            frag=fragment("L(4) in vec4 o;", "o.xyxy"),
        )
        self.assertEqual(result.components, [1, 2])
        self.assertEqual(result.count("geom", "Invariant"), 1)

    def test_sample_shading(self):
        reading = fragment("L(0) sample in vec4 a;", "a")
        constant = self.link(vert=vertex("L(0) out vec4 a;", "a = vec4(1);"), frag=reading)
        self.assertEqual([word.flags for word in constant.stages[1].inputs], [{"sample"}])
        missing = self.link("--fill-missing", runs=False, vert=vertex("", ""), frag=reading)
        self.assertEqual((missing.components, missing.count("frag", "BuiltIn SampleId")), ([0], 1))

    def test_interpolation_functions_follow_their_inputs(self):
        result = self.link(
            vert=vertex(
                "L(0) out vec4 a; L(1) out vec4 b;", "a = p; b = vec4(p.x, 2, p.z * 3, 0);"
            ),
            frag=fragment(
                "L(0) in vec4 a; L(1) in vec4 b;",
                "vec4(interpolateAtOffset(b, vec2(0.25)).xyz, interpolateAtSample(a.x, 0))",
            ),
        )
        self.assertEqual((result.components, result.locations), ([2], [1]))

    def test_a_stage_that_is_not_given_reads_everything(self):
        alone = self.link(
            runs=False, vert=vertex("L(1) in vec4 q; L(3) out vec4 a;", "a = vec4(1);")
        )
        self.assertEqual((alone.attributes, alone.colors), ([], [3]))

    def test_types_that_may_only_be_stored_and_raw_vertex_values(self):
        result = self.link(
            runs=False,
            vert=vertex(
                "L(0) out f16vec2 a; L(1) out f16vec2 b[2]; L(3) out vec4 c; L(4) out float d;",
                "a = f16vec2(p.xy); b[0] = f16vec2(p.zw); b[1] = f16vec2(p.wx); c = p; d = p.x;",
            ),
            frag=fragment(
                """L(0) in f16vec2 a; L(1) in f16vec2 b[2]; L(3) pervertexEXT in vec4 c[];
                L(4) in float d;""",
                "vec4(vec2(a) + vec2(b[1]), c[1].x, d)",
            ),
        )
        self.assertEqual((result.components, result.locations), ([6], [4]))

    def test_sample_shading_from_an_array_of_blocks(self):
        block = "B { sample vec4 a; vec2 b; } blocks[2];"
        result = self.link(
            vert=vertex(f"L(0) out {block}", "blocks[0].a = blocks[1].a = p; blocks[1].b = p.xy;"),
            frag=fragment(f"L(0) in {block}", "blocks[1].b.xyxy"),
        )
        self.assertIn({"sample"}, [word.flags for word in result.stages[1].inputs])

    def test_what_a_geometry_stage_passes_through(self):
        """The fragment stage reads location 1, which the geometry stage has no output for."""
        for passed in (
            "layout(location = 1, passthrough) in vec4 a[];",
            "layout(location = 1, passthrough) in B { vec4 a; } b[];",
        ):
            result = self.link(
                "--fill-missing",
                runs=False,
                vert=vertex(
                    "L(0) out vec4 dead; L(1) out vec4 a; L(4) out vec4 read;",
                    "dead = p * 2; a = p; read = p * 3;",
                ),
                geom=f"""layout(triangles) in; {passed} L(4) in vec4 read[]; L(5) out float own;
                    layout(passthrough) in gl_PerVertex {{ vec4 gl_Position; }} gl_in[];
                    void main() {{ gl_Layer = 1; own = read[0].y; }}""",
                frag=fragment("L(1) in vec4 a; L(5) in float own;", "a.xyxy * own"),
            )
            for words in (result.stages[0].outputs, result.stages[2].inputs):
                self.assertEqual([word.location for word in sorted(words)], [0, 1, 1, 1, 1])
            self.assertEqual(result.count("geom", "PassthroughNV\n"), 3)
            self.assertEqual(result.count("vert", "OpStore"), 3)

    def test_an_input_with_a_decoration_that_cells_do_not_record(self):
        result = self.link(
            runs=False,
            vert=vertex("L(2) out vec4 a; L(3) out float b;", "a = vec4(1); b = p.x;"),
            frag=fragment(
                "L(2) __explicitInterpAMD in vec4 a; L(3) in float b;",
                "vec4(interpolateAtVertexAMD(a, 1).x, b, 0, 1)",
            ),
        )
        self.assertEqual(
            [word.location for word in sorted(result.stages[1].inputs)], [0, 2, 2, 2, 2]
        )

    def test_arrays_that_operations_on_specialization_constants_size(self):
        for length in ("(ivec2(N, 2) * 2).x", "ivec3(1, N, 2).zyx.y + 3", "N > 2 ? 6 : 2"):
            size = f"layout(constant_id = 0) const int N = 3; const int SIZE = {length};"
            stages = {
                "vert": vertex(size + "L(0) out float a[SIZE];", "a[0] = p.x;"),
                "frag": fragment(size + "L(0) in float a[SIZE];", "vec4(a[0])"),
            }
            inputs = self.compile(**stages)
            report = self.spvkit("pipeline", *inputs, "--out-dir=out", "--report=-").text
            self.assertEqual(len(json.loads(report)["stages"][1]["inputs"]), 6)
            self.assertEqual(self.link("--spec=0=3", **stages).components, [1])

    def test_an_index_stays_non_uniform(self):
        """The decoration is on the load itself, which packing and propagation both replace."""
        for stores in ("OpStore %a_out %other", "OpStore %a_out %index"):
            result = self.link(runs=False, vert=INDICES_OUT.format(stores=stores), frag=INDICES_IN)
            self.assertEqual(result.locations, [1])
            text = result.text("frag")
            index = re.search(r"OpAccessChain \S+ %buffers (%\w+)", text)[1]
            self.assertIn(f"OpDecorate {index} NonUniform", text)
