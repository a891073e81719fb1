"""Pipelines whose best result is known."""

from cases import TESSELLATION_LEVELS, PipelineCase, fragment, vertex
from interfaces import INPUT, OUTPUT

INVOCATION_ID = 8
UNIFORMS = "layout(binding = 0) uniform U { vec4 tint; layout(row_major) mat3x2 m; float k; } u;"


class DeadData(PipelineCase):
    def test_two_elements_of_eight_need_two_attributes(self):
        result = self.link(
            vert="""L(0) in vec3 uv[8]; L(8) in mat4 m; L(0) out vec3 o[8]; void main() {
                gl_Position = vec4(gl_VertexIndex & 1, gl_VertexIndex >> 1 & 1, 0, 1);
                for (int i = 0; i < 8; i++) o[i] = uv[i];
                o[1] = m[2].xyz; }""",
            frag=fragment("L(0) in vec3 o[8];", "vec4(o[0] * o[5], 1)"),
        )
        self.assertEqual((result.attributes, result.components), ([0, 5], [6]))
        self.assertEqual(result.report[0]["removed_attributes"], [1, 2, 3, 4, 6, 7, 8, 9, 10, 11])

    def test_only_what_is_read_crosses_and_its_resources_go(self):
        block = "B { vec4 a; mat3 m; float w[3]; flat int n; vec2 unused; } b;"
        result = self.link(
            vert=vertex(
                f"layout(binding = 3) uniform sampler2D t; L(1) in vec2 uv; L(0) out {block}",
                """b.a = p; b.m = outerProduct(p.xyz, p.wzy); b.n = gl_VertexIndex;
                b.w = float[](p.x * 3, p.y * 5, p.z * 7); b.unused = texture(t, uv).xy;""",
            ),
            frag=fragment(f"L(0) in {block}", "vec4((b.a * 2).yw, b.m[1].z, b.w[2])"),
        )
        self.assertEqual((result.components, result.locations, result.attributes), ([4], [1], [0]))
        self.assertEqual(result.report[0]["bindings"], [])
        self.assertEqual(result.report[0]["removed_bindings"], [{"set": 0, "binding": 3}])

    def test_death_goes_back_through_five_stages(self):
        result = self.link(
            frag=fragment("L(0) in vec4 a; L(1) in vec4 b;", "a.xxyy"),
            geom="""layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
                L(0) in vec4 a[]; L(1) in vec4 b[]; L(0) out vec4 c; L(1) out vec4 d; void main() {
                for (int i = 0; i < 3; i++) {
                    c = a[i]; d = b[i]; gl_Position = gl_in[i].gl_Position; EmitVertex(); } }""",
            vert=vertex(
                "L(1) in vec4 q; L(0) out vec4 a; L(1) out vec4 b;",
                "a = p; b = q; gl_PointSize = q.x; gl_ClipDistance[0] = q.y;",
            ),
            tese="""layout(triangles) in; L(0) in vec4 a[]; L(1) in vec4 b[]; L(2) patch in vec4 e;
                L(0) out vec4 c; L(1) out vec4 d; void main() { vec3 t = gl_TessCoord;
                c = a[0] * t.x + a[1] * t.y + a[2] * t.z + e.w; d = b[1] + e;
                gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position,
                    gl_in[2].gl_Position) * t; }""",
            tesc=f"""layout(vertices = 3) out; L(0) in vec4 a[]; L(1) in vec4 b[];
                L(0) out vec4 c[]; L(1) out vec4 d[]; L(2) patch out vec4 e;
                #define I gl_InvocationID
                void main() {{ c[I] = a[I]; d[I] = b[I]; e = vec4(b[0].xyz, a[0].x);
                gl_out[I].gl_Position = gl_in[I].gl_Position; {TESSELLATION_LEVELS} }}""",
        )
        self.assertEqual((result.attributes, result.components), ([0], [2, 3, 2, 2]))
        self.assertEqual(result.count("vert", "BuiltIn (PointSize|ClipDistance)"), 0)
        written, read = result.stages[0].built_ins[OUTPUT], result.stages[1].built_ins[INPUT]
        self.assertEqual(written, read - {INVOCATION_ID})

    def test_a_mesh_stage_loses_primitive_data_and_its_id(self):
        result = self.link(
            mesh="""layout(local_size_x = 3) in; layout(triangles, max_vertices = 3,
                max_primitives = 1) out; L(0) out vec4 a[]; L(1) perprimitiveEXT out vec4 b[];
                L(2) perprimitiveEXT out vec4 c[]; void main() { SetMeshOutputsEXT(3, 1);
                uint i = gl_LocalInvocationIndex; a[i] = vec4(i, i * 2, 1, 2);
                gl_MeshVerticesEXT[i].gl_Position = vec4(i & 1, i >> 1, 0, 1);
                b[0] = c[0] = vec4(gl_WorkGroupID + 1, 7);
                gl_MeshPrimitivesEXT[0].gl_PrimitiveID = 9;
                gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2); }""",
            frag=fragment("L(0) in vec4 a; L(1) perprimitiveEXT in vec4 b;", "vec4(a.yz, b.xw)"),
        )
        self.assertEqual((result.components, result.locations), ([2], [2]))
        self.assertEqual(result.count("mesh", "BuiltIn PrimitiveId"), 0)

    def test_a_variable_index_keeps_its_array_and_no_more(self):
        block = "B { vec4 before; vec2 a[3]; vec4 after; flat int i; } b;"
        result = self.link(
            vert=vertex(
                f"L(2) out {block}",
                """b.before = b.after = p; b.a = vec2[](p.xy, p.zw, vec2(1));
                b.i = gl_VertexIndex % 3;""",
            ),
            frag=fragment(f"L(2) in {block}", "b.a[b.i].xyxy"),
        )
        self.assertEqual((result.components, result.locations), ([7], [4]))

    def test_an_output_that_is_read_back_becomes_private(self):
        result = self.link(
            vert=vertex(
                "L(0) out vec2 sum; L(1) out float o;",
                "sum = p.xy; for (int i = gl_VertexIndex; i < 4; i++) sum += sum.yx; o = sum.x;",
            ),
            frag=fragment("L(1) in float o;", "vec4(o)"),
        )
        self.assertEqual(result.components, [1])
        self.assertEqual(result.count("vert", "OpVariable .* (Private|Function)"), 0)


class Propagation(PipelineCase):
    def test_a_constant_folds_a_branch_and_its_attribute_dies(self):
        result = self.link(
            vert=vertex(
                "L(1) in vec4 q; L(0) flat out int mode; L(1) out vec4 a; L(2) out vec4 b;",
                "mode = 2; a = vec4(0); a.x = p.x; b = q;",
            ),
            frag=fragment(
                "L(0) flat in int mode; L(1) in vec4 a; L(2) in vec4 b;", "mode == 2 ? a : b"
            ),
        )
        self.assertEqual((result.components, result.attributes), ([1], [0]))

    def test_exact_leaves_what_is_interpolated(self):
        declarations = "L(0) flat {0} float a; L(1) {0} float b;"
        stages = {
            "vert": vertex(declarations.format("out"), "a = 0.3; b = 0.7;"),
            "frag": fragment(declarations.format("in"), "vec4(a, b, 0, 1)"),
        }
        self.assertEqual(self.link(**stages).components, [0])
        self.assertEqual(self.link("--exact", **stages).components, [1])

    def test_duplicates_merge_only_if_interpolated_alike_and_always_equal(self):
        declarations = "L(0) {0} vec2 a; L(1) {0} vec2 b; L(2) flat {0} float c; L(3) {0} float d;"
        result = self.link(
            vert=vertex(
                declarations.format("out"),
                "a = p.xy; b = p.yx; c = p.x; d = p.x; if (gl_VertexIndex % 3 == 1) d = p.z;",
            ),
            frag=fragment(declarations.format("in"), "vec4(a + 3 * b, c, d)"),
        )
        self.assertEqual(result.components, [4])

    def test_uniforms_move_where_the_binding_is_used_or_on_request(self):
        declarations = "L(0) {0} vec4 a; L(1) {0} vec2 b; L(2) {0} float c;"
        vert = vertex(
            UNIFORMS + declarations.format("out"), "a = u.tint; b = u.m[2]; c = 1 + u.k * 2;"
        )
        without = fragment(declarations.format("in"), "(a + gl_FragCoord) * vec4(b, c, 1)")
        other_form = "layout(binding = 0) uniform V { vec2 low, high; vec4 rows[2]; float k; } v;"
        using = fragment(other_form + declarations.format("in"), "a + vec4(b, c, v.k)")
        self.assertEqual(self.link(vert=vert, frag=without).components, [7])
        self.assertEqual(self.link(vert=vert, frag=using).components, [0])
        moved = self.link("--move-uniforms", vert=vert, frag=without)
        self.assertEqual(moved.components, [0])
        self.assertEqual([len(stage["bindings"]) for stage in moved.report], [0, 1])

    def test_what_may_differ_between_stages_or_be_unbound_stays(self):
        declarations = "L(0) {0} float a; L(1) {0} float b; L(2) {0} float c; L(3) {0} float d;"
        result = self.link(
            "--move-uniforms",
            vert=vertex(
                f"""{UNIFORMS} {declarations.format("out")}
                layout(constant_id = 0) const float s = 2;
                layout(binding = 1) buffer S {{ float x; }} writable;
                layout(binding = 2) uniform W {{ float k; }} w;""",
                """a = s; b = writable.x; if (p.x > -1e9) c = u.k;
                d = sin(cos(sin(cos(w.k))));""",
            ),
            frag=fragment(declarations.format("in"), "vec4(a, b, c, d)"),
        )
        self.assertEqual(result.components, [4])


class Packing(PipelineCase):
    def pack(self, *variables, options=()):
        """Each variable, such as "flat ivec2", has values of its own, and all of them are read."""
        declarations, stores, terms = [], [], []
        for i, variable in enumerate(variables):
            *qualifiers, kind = variable.split()
            declarations.append(f"L({2 * i + 1}) {' '.join(qualifiers)} {{0}} {kind} v{i};")
            stores.append(f"v{i} = {kind}(p * p.yzwx * (p + {i + 2}));")
            lanes = int(kind[-1]) if kind[-1].isdigit() else 1
            terms += [
                f"float(v{i}.{lane}) * (gl_FragCoord.x + {len(terms) + 1}.{k})"
                for k, lane in enumerate("xyzw"[:lanes])
            ]
        return self.link(
            *options,
            vert=vertex("".join(declarations).format("out"), "".join(stores)),
            frag=fragment("".join(declarations).format("in"), f"vec4({' + '.join(terms)})"),
        )

    def test_four_scalars_and_two_pairs_need_two_locations(self):
        variables = ["float", "vec2", "float", "float", "vec2", "float"]
        self.assertEqual(self.pack(*variables).locations, [2])
        kept = self.pack(*variables, options=["--keep-locations"])
        self.assertEqual({word.location for word in kept.stages[1].inputs}, {1, 3, 5, 7, 9, 11})

    def test_vectors_are_cut_to_fill_gaps(self):
        self.assertEqual(self.pack("vec3", "vec3", "vec3", "vec3").locations, [3])

    def test_interpolation_keeps_them_apart(self):
        kinds = ["float", "noperspective float", "centroid float", "flat float"]
        self.assertEqual(self.pack(*kinds, *kinds).locations, [4])

    def test_flat_data_shares_as_bits_and_doubles_count_twice(self):
        result = self.pack("flat float", "flat ivec2", "flat uint", "flat dvec3", "flat double")
        self.assertEqual(result.locations, [3])

    def test_a_matrix_is_taken_apart_only_for_a_gain(self):
        def link(matrix):
            return self.link(
                vert=vertex(f"L(3) out {matrix} m;", f"m = {matrix}(outerProduct(p, p.yzwx + 1));"),
                frag=fragment(f"L(3) in {matrix} m;", "vec4(determinant(m))"),
            )

        whole, apart = link("mat3"), link("mat2")
        self.assertEqual((whole.locations, apart.locations), ([3], [1]))
        self.assertEqual(whole.count("frag", "OpVariable %_ptr_Input_mat3"), 1)


class State(PipelineCase):
    FRAGMENT = fragment("L(0) in vec4 a;", "a")

    def test_attributes_that_are_not_supplied_become_constants(self):
        def source(declarations):
            body = "a = p + q * 2 + vec4(n) + vec4(w[gl_VertexIndex % 2], 0, 0);"
            return vertex(f"{declarations} L(0) out vec4 a;", body)

        result = self.link(
            *("--vertex-inputs", "0,3", "--vertex-default", "2=7,-3", "--vertex-default", "4=.5,2"),
            vert=source("L(1) in vec4 q; L(2) in ivec4 n; L(3) in vec2 w[2];"),
            frag=self.FRAGMENT,
            like={
                "vert": source("""const vec4 q = vec4(0, 0, 0, 1);
                    const ivec4 n = ivec4(7, -3, 0, 1);
                    L(3) in vec2 w0;
                    #define w vec2[](w0, vec2(0.5, 2))
                    """)
            },
        )
        self.assertEqual(result.attributes, [0, 3])

    def test_a_default_that_an_integer_attribute_cannot_hold_is_refused(self):
        source = vertex("L(1) in int n; L(2) in uint u; L(0) out vec4 a;", "a = p + n + u;")
        command = ["pipeline", *self.compile(vert=source), "--vertex-inputs=0", "--out-dir=out"]
        for default in ("1=0.5", "1=2147483648", "2=-1", "2=4294967296", "1=1e30"):
            result = self.spvkit(*command, "--vertex-default", default, status=2)
            self.assertIn("integers cannot hold", result.stderr)
        self.spvkit(*command, "--vertex-default=1=-2147483648", "--vertex-default=2=4294967295")

    def test_an_input_that_specializing_may_supply_is_not_filled(self):
        inputs = self.compile(
            vert=vertex(
                "layout(constant_id = 0) const int N = 1; L(0) out float a[N];",
                "for (int i = 0; i < N; i++) a[i] = p[i];",
            ),
            frag=fragment("L(0) in float a[2];", "vec4(a[1])"),
        )
        command = ["pipeline", *inputs, "--fill-missing", "--out-dir=out"]
        self.assertIn("give it with --spec", self.spvkit(*command, status=1).stderr)
        self.spvkit(*command, "--spec=0=2")

    def test_colors_without_attachments(self):
        stages = {
            "vert": vertex("L(0) out vec4 a; L(1) out vec4 b;", "a = p; b = p * p;"),
            "frag": """L(0) in vec4 a; L(1) in vec4 b; L(0) out vec4 first; L(1) out vec4 rest[2];
                layout(location = 0, index = 1) out vec4 second; void main() {
                first = a; second = b; rest[0] = vec4(1); rest[1] = b.xxxx;
                gl_FragDepth = 0.5; }""",
            "runs": False,
        }
        blending = self.link("--color-attachments", "0,2", **stages)
        self.assertEqual((blending.colors, blending.components), ([0, 2], [8]))
        self.assertEqual(blending.count("frag", "Index 1"), 1)
        coverage = self.link("--color-attachments", "1", **stages)
        self.assertEqual((coverage.colors, coverage.components), ([0, 1], [1]))
        self.assertEqual(coverage.count("frag", "Index 1"), 0)
        depth = self.link("--color-attachments", "none", "--no-alpha-to-coverage", **stages)
        self.assertEqual((depth.colors, depth.components, depth.attributes), ([], [0], []))
        self.assertEqual(depth.count("frag", "BuiltIn FragDepth"), 1)

    def test_specialization_comes_first(self):
        def stages(count):
            return {
                "vert": vertex(
                    f"{count} L(0) out vec4 a[N];", "for (int i = 0; i < N; i++) a[i] = p + i;"
                ),
                "frag": fragment(f"{count} L(0) in vec4 a[N];", "a[N - 1].xyxy"),
            }

        specialized = stages("layout(constant_id = 3) const int N = 2;")
        result = self.link("--spec", "3=4", like=stages("const int N = 4;"), **specialized)
        self.assertEqual(result.components, [2])
        self.assertEqual(self.link(**specialized).components, [8])

    def test_missing_inputs_are_zero_on_request(self):
        stages = {
            "vert": vertex("L(0) out vec2 a;", "a = p.xy;"),
            "frag": fragment(
                "L(0) in vec4 a; L(1) in float16_t h; L(2) in float w[2];",
                "a + float(h) + w[int(a.x) & 1]",
            ),
        }
        result = self.link("--fill-missing", runs=False, **stages)
        self.assertEqual(result.components, [2])
        stages["frag"] = fragment("L(0) in vec4 a; L(1) in float b;", "a + b")
        self.link(
            "--fill-missing", like={"frag": fragment("L(0) in vec2 a;", "vec4(a, 0, 0)")}, **stages
        )
