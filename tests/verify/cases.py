"""Pairs that are known to be equal or not, of every stage and kind of resource."""

from pairs import compute, cooperative, float_mode, fragment

CASES = {}


def case(name, expected, **stages):
    """`expected` is a regular expression for the start of the report."""
    assert name not in CASES, name
    CASES[name] = expected, stages


# Numbers
case(
    "integers_are_exact",
    r"different: 1 value differs in round 1\n"
    r"  storage buffer 'Data' \(set 0, binding 0\), byte 20, at \.data\[5\]: A 1005, B 1006\n"
    r"  to repeat",
    comp=compute("data[i] = 1000 + i <<|+ uint(i == 5)>>;"),
)
case(
    "integers_have_their_full_width",
    "different",
    comp=compute("data[i] = <<data[i] / 2|int(data[i]) / 2>>;"),
)
case(
    "floats_within_the_tolerance",
    "equal",
    comp=compute("data[i] *= <<3.0|3.00003>>;", element="float"),
)
case(
    "floats_beyond_the_tolerance",
    r"different.*\n.*at \.data\[0\]\.y: A \d\.\d+, B \d\.\d+",
    comp=compute("data[i].y *= <<3.0|3.003>>;", element="vec2"),
)
case(
    "a_nan_in_b_counts",
    r"different.*\n.*B NaN",
    comp=compute("data[i] = <<1.0|sqrt(-1.0 - abs(data[i]))>>;", element="float"),
)

# What A leaves open
case(
    "a_nan_in_a_is_excused",
    "equal.*where A has a NaN",
    comp=compute("data[i] = sqrt(<<data[i]|abs(data[i])>>);", element="float"),
)
case(
    "amplified_rounding_is_excused",
    "equal.*that rounding",
    comp=compute(
        "float x = data[i].x * <<7.3|7.300001>>; data[i] = vec4(fract(x * 4e4), 1, 2, 3);",
        element="vec4",
    ),
)
case(
    "amplified_rounding_hides_nothing_beside_it",
    r"different.*\n.*\.w: A 3, B 4",
    comp=compute(
        "float x = data[i].x * <<7.3|7.300001>>;data[i] = vec4(fract(x * 4e4), 1, 2, <<3|4>>);",
        element="vec4",
    ),
)
case(
    "a_mix_may_be_computed_from_the_difference",
    "equal",
    comp=compute(
        "float x = data[i].x * 3e4, y = data[i].y, a = step(-1e30, data[i].z);"
        "<<float z = mix(x, y, a)|precise float z = x + a * (y - x)>>; data[i] = vec4(z, 1, 2, 3);",
        element="vec4",
    ),
)
case(
    "an_undefined_value_is_excused",
    "equal.*undefined value",
    comp=compute("uint x<<|= 77>>; data[i] = uvec4(x, i, 50, 60);", element="uvec4"),
)
case(
    "nothing_but_undefined_values",
    "undecided: too little is well defined",
    comp=compute("uint x<<|= 77>>; data[i] = x + 1000;"),
)
case("nothing_written", "undecided: A wrote nothing", comp=compute("data[i] += 0;"))
case(
    "not_reproducible",
    "undecided: A differs from itself",
    comp=compute(
        "data[i] = clockRealtime2x32EXT().x;", "#extension GL_EXT_shader_realtime_clock : require"
    ),
)

case(
    "unwritten_shared_memory_is_excused",
    "equal.*undefined value|undecided: A differs from itself",
    comp=compute(
        "data[i] = uvec4(<<tile[i % 8].y|77>>, i, 50, 60);",
        "struct Pair { uint x, y; }; shared Pair tile[8];",
        "uvec4",
    ),
)

# Inputs that have to be searched for
SIZES = "layout(push_constant) uniform P { uint count, stride, unused; };"
case(
    "a_loop_that_only_a_large_count_enters",
    r"different(.*\n)+  with push.count=\d{3,} push.stride=\d+ push.unused=\d+\n",
    comp=compute(
        "data[i] = 1000; for (uint k = 0; k < count / 256; k++) data[i] += stride + <<1|2>>;", SIZES
    ),
)
case(
    "a_step_of_zero_is_not_waited_for",
    r"equal: \d+ values in \d+ rounds, which took 3 of A's 3 branches$",
    comp=compute("for (uint k = 0; k < count; k += stride) data[i] += <<k + 1|1 + k>>;", SIZES),
)
case(
    "a_division_by_zero_is_avoided",
    r"equal: \d+ values in \d+ rounds, which took 1 of A's 1 branches$",
    comp=compute("data[i + count] = <<i / stride|stride == 0 ? 77 : i / stride>>;", SIZES),
)
case(
    "a_difference_that_only_an_undefined_input_shows",
    "undecided: they differ only on inputs with which A divides by zero",
    comp=compute("data[i + count] = 5; if (stride == 0) data[i] = <<i / stride|77>>;", SIZES),
)
case(
    "an_address_that_strays_is_not_followed",
    r"equal: \d+ values in \d+ rounds, which took 1 of A's 1 branches$",
    comp=compute(
        "target.values[(count - 2) * 1000000 + i] = <<stride + 1|1 + stride>>;",
        """#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Words { uint values[]; };
        layout(push_constant) uniform P { Words target; uint count, stride; };""",
    ),
)
case(
    "a_guard_that_seeded_values_never_pass",
    "different",
    comp=compute("if (count >> 9 == 1) data[i] = <<1000|1001>>;", SIZES),
)
case(
    "a_workgroup_gets_the_width_that_was_meant",
    r"different.*\n.*A 1016, B 2016(.*\n)+  defaults that were changed to suit A: 4=16\n",
    comp="""layout(local_size_x_id = 4) in; layout(constant_id = 4) const uint WIDTH = 16;
        layout(binding = 0) buffer Data { uint data[]; };
        void main() { data[gl_GlobalInvocationID.x] = <<1000|2000>> + gl_WorkGroupSize.x; }""",
)
case(
    "a_tile_that_is_too_small_by_default",
    r"different(.*\n)+  defaults that were changed to suit A: 1=8\n",
    comp=compute(
        """data[i] = 1000;
        if (count > 0) {
            tile[i % 8] = i; barrier();
            for (uint k = 0; k < count; k++) if (k < 8) data[i] += tile[k] * <<1|2>>;
        }""",
        SIZES + "layout(constant_id = 1) const uint TILE = 4; shared uint tile[TILE];",
    ),
)

# Resources
case(
    "a_buffer_typed_differently",
    "equal",
    comp="""layout(local_size_x = 8) in;
        <<struct Item { vec2 position; float scale; uint count; };
        layout(set = 9, binding = 700) buffer Items { Item items[]; };
        void main() {
            uint i = gl_GlobalInvocationID.x;
            items[i].scale *= items[i].position.y;
            items[i].count += 3;
        }|layout(set = 9, binding = 700) buffer Words { uint words[]; };
        void main() {
            uint i = 4 * gl_GlobalInvocationID.x;
            float scale = uintBitsToFloat(words[i + 2]) * uintBitsToFloat(words[i + 1]);
            words[i + 2] = floatBitsToUint(scale);
            words[i + 3] += 3;
        }>>""",
)
case(
    "a_binding_dropped",
    "equal",
    comp=compute(
        "<<uint idle = unused.x;|>> data[i] += used.x + 1;",
        """<<layout(binding = 1) uniform U { uint x; } unused;|>>
        layout(binding = 2) uniform V { uint x; } used;""",
    ),
)
case(
    "a_count_in_a_uniform_ends",
    "different",
    comp=compute(
        "for (uint a = 0; a < n; a++) for (uint b = 0; b < n; b++) data[i] += <<a|b * b>>;",
        "layout(push_constant) uniform P { uint n; };",
    ),
)
case(
    "a_mode_that_one_value_selects",
    "different",
    comp=compute(
        "data[i] = 1000; if (int(mode) == 37 && height > 1080) data[i] += <<1|2>>;",
        "layout(push_constant) uniform P { float mode, height; };",
    ),
)
case(
    "descriptors_of_an_array_differ",
    "different",
    comp=compute("data[i] = u[<<0|1>>].x;", "layout(binding = 1) uniform U { uint x; } u[2];"),
)
case(
    "a_specialization_constant_folded",
    r"different(.*\n)+  specialization constants were not at their defaults",
    comp=compute("data[i] = <<N|5>>;", "layout(constant_id = 3) const uint N = 5;"),
)
case(
    "texel_buffers",
    r"different.*\n  storage texel buffer 'target' \(set 0, binding 2\), texel 0, R",
    comp=compute(
        "imageStore(target, int(i), texelFetch(source, int(i) <<|+ 1>>));",
        """layout(binding = 1) uniform samplerBuffer source;
        layout(binding = 2, rgba16f) uniform imageBuffer target;""",
    ),
)
case(
    "a_storage_image",
    r"different.*\n  storage image 'image' .*, pixel \(0, 1\) of layer 2, A",
    comp=compute(
        "imageStore(image, ivec3(i, 1, 2), vec4(0, 0, 0, <<0.5|0.6>>));",
        "layout(binding = 1, rgba8) uniform writeonly image3D image;",
    ),
)
case(
    "memory_behind_an_address",
    r"different.*\n  memory addressed by byte 8 of push constants, byte 0, at \.values\[0\]",
    comp=compute(
        "target.values[i] = source.values[i] * <<2|3>>;",
        """#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Floats { float values[]; };
        layout(push_constant) uniform P { Floats source, target; };""",
    ),
)
case(
    "a_ray_query",
    "different",
    comp=compute(
        """rayQueryEXT query;
        rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, 0xFF,
                              vec3(0), <<0|1>>, data[i], 9);
        while (rayQueryProceedEXT(query)) {}
        data[i].x = rayQueryGetIntersectionTEXT(query, true);""",
        """#extension GL_EXT_ray_query : require
        layout(binding = 1) uniform accelerationStructureEXT scene;""",
        "vec3",
    ),
)

# What random programs are made of
NON_UNIFORM = "#extension GL_EXT_nonuniform_qualifier : require\n"
case(
    "buffers_picked_by_each_invocation",
    r"different.*\n  storage buffer 'many' \(set 0, binding 1, descriptor 1\)",
    comp=compute(
        "many[nonuniformEXT(i % 3)].x[i] += <<1|1 + i % 3 % 2>>;",
        NON_UNIFORM + "layout(binding = 1) buffer Many { uint x[]; } many[3];",
    ),
)
case(
    "textures_and_samplers_of_unbounded_arrays",
    "different",
    frag=fragment(
        """int k = int(gl_FragCoord.x) % <<3|2>>;
        color = texture(nonuniformEXT(sampler2D(images[k], how[pick])), uv);""",
        NON_UNIFORM
        + """layout(binding = 0) uniform texture2D images[];
        layout(binding = 1) uniform sampler how[2];
        layout(push_constant) uniform P { uint pick; };""",
    ),
)
case(
    "atomics_on_an_array_of_images",
    r"different.*\n  storage image 'images' \(set 0, binding 1, descriptor 1\), pixel \(1, 0\)",
    comp=compute(
        "imageAtomicAdd(images[nonuniformEXT(i % 2)], ivec2(i % 4, 0), <<1|1 + i % 2>>);",
        NON_UNIFORM + "layout(binding = 1, r32ui) uniform uimage2D images[2];",
    ),
)
case(
    "atomics_on_a_texel_buffer_from_a_fragment",
    "different",
    frag=fragment(
        "imageAtomicAdd(counts, 3, <<1|2>>); color = vec4(1);",
        "layout(binding = 1, r32i) uniform iimageBuffer counts;",
    ),
)
case(
    "wide_and_float_atomics",
    "different",
    comp=compute(
        "atomicAdd(data[0], <<1|2>>); atomicAdd(sum, 1.0); atomicMax(most, uint64_t(i));",
        """#extension GL_EXT_shader_atomic_float : require
        #extension GL_EXT_shader_atomic_int64 : require
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(binding = 1) buffer Totals { uint64_t most; }; shared float sum;""",
    ),
)
case(
    "images_without_a_format",
    "different",
    comp=compute(
        "imageStore(target, ivec2(i % 32, i / 32), imageLoad(source, <<int(i)|0>>));",
        """#extension GL_EXT_shader_image_load_formatted : require
        layout(binding = 1) uniform readonly image1D source;
        layout(binding = 2) uniform writeonly image2D target;""",
    ),
)
case(
    "cubes_layers_and_samples",
    "different",
    frag=fragment(
        """color = texture(cubes, vec4(uv, 1, 1)) + texelFetch(samples, ivec2(1), 2)
            + texture(layers, vec3(uv, <<1|2>>)) + textureGather(whole, uv);""",
        """layout(binding = 0) uniform samplerCubeArray cubes;
        layout(binding = 1) uniform sampler2DMS samples;
        layout(binding = 2) uniform sampler2DArray layers;
        layout(binding = 3) uniform usampler2D whole;""",
    ),
)
case(
    "a_demoted_invocation_still_serves_its_quad",
    "different",
    frag=fragment(
        """bool is_odd = int(gl_FragCoord.x) % 2 == 1; float x = uv.x;
        if (is_odd) { demote; x += <<1|2>>; }
        color = vec4(subgroupQuadSwapHorizontal(x));""",
        """#extension GL_EXT_demote_to_helper_invocation : require
        #extension GL_KHR_shader_subgroup_quad : require""",
    ),
)
case(
    "maximal_reconvergence",
    "different",
    comp="""#extension GL_EXT_maximal_reconvergence : require
        #extension GL_KHR_shader_subgroup_arithmetic : require
        layout(local_size_x = 8) in; layout(binding = 0) buffer Data { uint data[]; };
        void main() [[maximally_reconverges]] {
            uint i = gl_GlobalInvocationID.x, <<sum = 0|sum = subgroupAdd(i)>>;
            if (i % 2 == 0) data[i] = <<subgroupAdd(i)|sum>>;
        }""",
)
case(
    "narrow_types_in_subgroups",
    "different",
    comp=compute(
        "data[i] = subgroupAdd(uint8_t(i)) + subgroupBroadcast(i, gl_WorkGroupID.x % <<2|3>>);",
        """#extension GL_EXT_shader_explicit_arithmetic_types : require
        #extension GL_EXT_shader_subgroup_extended_types_int8 : require
        #extension GL_KHR_shader_subgroup_arithmetic : require
        #extension GL_KHR_shader_subgroup_ballot : require""",
    ),
)
case(
    "a_store_through_a_variable_pointer",
    r"different.*\n  storage buffer \(set 0, binding 1\), byte 0",
    comp="""OpCapability Shader
        OpCapability VariablePointers
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %one %other
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %block Block
        OpMemberDecorate %block 0 Offset 0
        OpDecorate %one DescriptorSet 0
        OpDecorate %one Binding 0
        OpDecorate %other DescriptorSet 0
        OpDecorate %other Binding 1
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %bool = OpTypeBool
        %word = OpTypeInt 32 0
        %zero = OpConstant %word 0
        %stored = OpConstant %word <<5000|5001>>
        %block = OpTypeStruct %word
        %block_pointer = OpTypePointer StorageBuffer %block
        %word_pointer = OpTypePointer StorageBuffer %word
        %one = OpVariable %block_pointer StorageBuffer
        %other = OpVariable %block_pointer StorageBuffer
        %main = OpFunction %void None %action
        %entry = OpLabel
        %first = OpAccessChain %word_pointer %one %zero
        %second = OpAccessChain %word_pointer %other %zero
        %switch = OpLoad %word %first
        %is_zero = OpIEqual %bool %switch %zero
        %either = OpSelect %word_pointer %is_zero %first %second
        OpStore %either %stored
        OpReturn
        OpFunctionEnd""",
)
case(
    "shared_blocks_that_overlap",
    "different",
    comp=compute(
        "words[i % 8] = i; barrier(); data[i] = pairs[i % 4].<<x|y>>;",
        """#extension GL_EXT_shared_memory_block : require
        shared Words { uint words[6000]; }; shared Pairs { uvec2 pairs[3000]; };""",
    ),
)
case(
    "shared_memory_that_starts_as_zero",
    "different",
    comp=compute(
        "data[i] = zeros[i % 8] + <<1000|1001>>;",
        "#extension GL_EXT_null_initializer : require\nshared uint zeros[8] = {};",
    ),
)
case(
    "layouts_that_need_a_feature",
    "different",
    comp=compute(
        "data[i] = points[i].x + weights[<<0|1>>];",
        """#extension GL_EXT_scalar_block_layout : require
        layout(binding = 1, scalar) buffer Points { vec3 points[]; };
        layout(binding = 2, std430) uniform Weights { float weights[2]; };""",
        "float",
    ),
)
case(
    "a_float_mode_that_the_device_has",
    "different",
    comp=compute("data[i] *= <<2|3>>;", float_mode(4466, 4461, 32), "float"),
)
case(
    "cooperative_matrices",
    "different",
    comp=cooperative(8, "<<2|3>>"),
)

# Stages on their own
case(
    "a_matrix_as_slang_stores_it_is_near_the_identity",
    "equal",
    comp=compute(
        """float gap = 0;
        for (int k = 0; k < 4; k++) gap = max(gap, distance(view.rows[k], mat4(1)[k]));
        if (gap < 0.6) data[i]++;""",
        "struct Matrix { vec4 rows[4]; }; layout(binding = 1) uniform Camera { Matrix view; };",
    ),
)
case(
    "a_vertex_out_of_view",
    r"different.*\n  vertex 0, location 2, component 1: A",
    vert="""layout(location = 0) in vec4 p; layout(location = 2) out vec2 v;
        void main() { gl_Position = p + vec4(100, 0, 0, 0); v = p.<<xy|xz>>; }""",
)
case(
    "outputs_grouped_differently",
    "equal",
    vert="""layout(location = 0) in vec4 p;
        <<layout(location = 1) out mat2 m;|layout(location = 1) out vec2 c;
        layout(location = 2) out float x; layout(location = 2, component = 1) out float y;>>
        void main() { <<m = mat2(p);|c = p.xy; x = p.z; y = p.w;>> }""",
)
case(
    "levels_of_a_texture_differ",
    r"different.*\n  colour output 0, pixel \(0, 0\), R",
    frag=fragment(
        "color = textureLod(image, uv, <<0|1>>);", "layout(binding = 0) uniform sampler2D image;"
    ),
)
BLOCK = "struct Part { mat2x3 turn; float weights[2]; }; layout(location = 1) %s Block"
BLOCK += "{ vec2 first; Part parts[2]; layout(location = 12, component = 1) float last; }"
case(
    "a_block_of_structs_is_fed",
    "different",
    frag=fragment(
        "color = vec4(parts[1].turn[1], last + parts[<<0|1>>].weights[1]);", BLOCK % "in" + ";"
    ),
)
case(
    "a_block_of_structs_is_recorded",
    r"different.*\n  control point 0, location 9, component 0",
    tesc=BLOCK % "out"
    + """ points[]; layout(vertices = 3) out;
        void main() {
            points[gl_InvocationID].parts[1].weights[1] = <<1|2>>;
            gl_TessLevelOuter = float[](1, 2, 3, 4);
        }""",
)
case(
    "a_block_of_structs_is_captured_or_painted",
    r"different.*\n  .*, location 7, component 2",
    vert=BLOCK % "out"
    + """; layout(location = 0) in vec4 p;
        void main() {
            gl_Position = p;
            parts[0] = parts[1] = Part(mat2x3(1), float[](2, 3));
            parts[1].turn[1].z = p.<<x|y>>;
        }""",
)
case(
    "a_combined_sampler_split",
    "equal",
    frag=fragment(
        "color = texture(<<image|sampler2D(image, how)>>, uv * 3);",
        """layout(binding = 1) uniform <<sampler2D|texture2D>> image;
        <<|layout(binding = 1) uniform sampler how;>>""",
    ),
)
case(
    "a_depth_comparison",
    "different",
    frag=fragment(
        "color = vec4(texture(shadows, vec3(uv, <<0.4|0.5>>)));",
        "layout(binding = 0) uniform sampler2DShadow shadows;",
    ),
)
case(
    "an_input_attachment",
    "different",
    frag=fragment(
        "color = subpassLoad(under).<<rgba|bgra>>;",
        "layout(binding = 0, input_attachment_index = 1) uniform subpassInput under;",
    ),
)
case(
    "a_discard",
    r"different.*\n.*A 1, B not written",
    frag=fragment("<<|if (uv.x > 0.5) discard;>> color = vec4(1);"),
)
case("a_depth", r"different.*\n  depth, pixel", frag=fragment("gl_FragDepth = uv.<<x|y>>;"))
case(
    "a_geometry_shader",
    r"different.*\n  vertex 1, Position\[0\]",
    geom="""layout(lines) in; layout(line_strip, max_vertices = 2) out;
        layout(location = 0) in vec4 shift[];
        void main() {
            gl_Position = gl_in[0].gl_Position; EmitVertex();
            gl_Position = gl_in[1].gl_Position + shift[<<1|0>>]; EmitVertex();
        }""",
)
POINTS = """layout(points) in; layout(points, max_vertices = 1) out;
    void main() { gl_Position = gl_in[0].gl_Position * <<1|2>>; %s EmitVertex(); }"""
case("points_with_a_size", "different", geom=POINTS % "gl_PointSize = 2;")
case("points_without_one_after_those", "different", geom=POINTS % "")
case(
    "a_control_shader",
    r"different.*\n  control point 0, patch location 1, component 0",
    tesc="""layout(vertices = 3) out;
        layout(location = 0) in float v[]; layout(location = 1) patch out float p;
        void main() { p = v[<<1|2>>]; gl_TessLevelOuter = float[](1, 2, 3, 4); }""",
)
case(
    "an_evaluation_shader",
    "different",
    tese="""layout(quads) in; layout(location = 0) patch in vec4 p;
        void main() { gl_Position = gl_in[3].gl_Position + p * gl_TessCoord.<<x|y>>; }""",
)
MESH = """#extension GL_EXT_mesh_shader : require
    struct Payload { uint count; vec2 shift; };
    taskPayloadSharedEXT Payload payload;"""
case(
    "a_mesh_shader",
    r"different.*\n  the picture, pixel .*, location 0, component 0",
    mesh=MESH
    + """layout(local_size_x = 3) in; layout(triangles, max_vertices = 3, max_primitives = 1) out;
        layout(location = 0) out float v[];
        void main() {
            uint i = gl_LocalInvocationIndex;
            SetMeshOutputsEXT(3, 1);
            gl_MeshVerticesEXT[i].gl_Position = vec4(i % 2, i / 2, 0, 1);
            v[i] = payload.shift.<<x|y>>;
            gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
        }""",
)
case(
    "a_task_shader",
    r"different.*\n.*task payload, byte 12: A 7, B 8",
    task=MESH + "void main() { payload.count = <<7|8>>; EmitMeshTasksEXT(2, 1, 1); }",
)

# Pipelines
TRANSFORM = """layout(binding = 0) uniform Camera { mat4 projection, view, model; };
    layout(location = 0) in vec3 p; layout(location = 1) in vec2 t;
    <<layout(location = 2) in vec4 idle; layout(location = 3) out vec2 a;
    layout(location = 5) out vec2 b;|layout(location = 0) out vec4 both;>>
    void main() {
        gl_Position = projection * view * model * vec4(p, 1);
        <<a = t; b = p.zx;|both = vec4(t, p.zx);>>
    }"""
SHADE = """<<layout(location = 3) in vec2 a; layout(location = 5) in vec2 b;|
    layout(location = %d) in vec4 both;>>
    layout(location = 0) out vec4 color; void main() { color = <<vec4(a, b)|both.%s>>; }"""
case("an_interface_repacked", "equal", vert=TRANSFORM, frag=SHADE % (0, "xyzw"))
case("an_interface_repacked_wrongly", "different", vert=TRANSFORM, frag=SHADE % (0, "xywz"))
case(
    "an_interface_broken",
    "different: the fragment shader of B reads more of location 1 than its vertex shader",
    vert=TRANSFORM,
    frag=SHADE % (1, "xyzw"),
)
COUNTS = "layout(push_constant) uniform P { uint near, far; };"
case(
    "counts_that_another_stage_loops_over",
    "equal",
    vert=COUNTS
    + """layout(location = 0) in vec4 p; layout(location = 0) flat out uint count;
        void main() { gl_Position = p + vec4(0, 0, near & 1, 0); count = far; }""",
    frag=COUNTS
    + """layout(location = 0) flat in uint count; layout(location = 0) out vec4 color;
        void main() {
            color = vec4(1);
            for (uint a = 0; a < count; a++) for (uint b = 0; b < near; b++) color = cos(color);
        }""",
)
case(
    "declared_transform_feedback",
    r"different.*\n  transform feedback buffer 1, byte 8",
    vert="""layout(location = 0) in vec4 p;
        layout(location = 0, xfb_buffer = 1, xfb_offset = 8) out float kept;
        void main() { gl_Position = p; kept = p.<<x|y>>; }""",
    frag="layout(location = 0) out vec4 color; void main() { color = vec4(1); }",
)
