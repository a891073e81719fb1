"""Work that changes stage, and inputs that become flat: what must happen, and what must not."""

import re

from cases import POSITION, TESSELLATION_LEVELS, PipelineCase, fragment, vertex

UNIFORMS = "layout(binding = 0) uniform U { vec4 k; mat4 m; float d; int n; } u;"
USES_UNIFORMS = "gl_Position.z *= u.k.w * 0.001;"


class MoveCase(PipelineCase):
    def pair(self, varyings, stores, color, *options, extra="", runs=True):
        """`varyings` is such as "vec4 a; flat int i". Both stages use the block `u`."""
        items = [item.split() for item in varyings.split(";")]

        def declare(storage):
            return UNIFORMS + "".join(
                f"L({n}) {' '.join(words[:-2])} {storage} {words[-2]} {words[-1]};"
                for n, words in enumerate(items)
            )

        return self.link(
            *options,
            runs=runs,
            vert=vertex(f"L(1) in vec4 q; {declare('out')}", f"{USES_UNIFORMS} {stores}"),
            frag=fragment(declare("in") + extra, color),
        )

    @staticmethod
    def inputs(result):
        """How many components are interpolated, and how many are flat."""
        slots = result.report[-1]["inputs"]
        flat = sum(slot["components"] for slot in slots if slot.get("flat"))
        return sum(slot["components"] for slot in slots) - flat, flat


class Upstream(MoveCase):
    def test_sums_and_flat_products_move_and_a_multiple_goes(self):
        case = (
            "vec4 a; vec4 b; flat ivec4 i; flat ivec4 j; vec4 d; vec4 e",
            "a = p * p; b = q * q; i = ivec4(p * 10); j = ivec4(q * 7); d = q; e = q * 2;",
            "(a + b) + vec4(i * j) + d * e",
        )
        result = self.pair(*case)
        self.assertEqual((result.locations, self.inputs(result)), ([3], (8, 4)))
        self.assertEqual(self.pair(*case, "--exact", runs=False).locations, [6])
        self.assertEqual(self.pair(*case, "--keep-locations", runs=False).locations, [5])

    def test_affine_work_on_uniforms_moves(self):
        result = self.pair("vec4 a; vec4 b", "a = p; b = q;", "u.m * mix(a, b, u.k.x) - u.k / 3")
        self.assertEqual((result.components, result.report[1]["bindings"]), ([4], []))

    def test_what_interpolation_would_change_stays(self):
        """Each pair of inputs would be one if its expression moved."""
        cases = [
            ("", "", "{} * {}"),
            ("", "", "max({}, {})"),
            ("", "noperspective", "{} + {}"),
            ("", "centroid", "{} + {}"),
            ("", "flat", "{} + {}"),
            ("", "flat", "{} * {}"),
            ("mediump", "mediump", "{} + {}"),
            ("", "", "({} + {} / u.d)"),
            ("", "", "({} + {} * exp(u.d))"),
            ("", "", "({} + {} * 1e30)"),
            ("", "", "({} + {} * s)"),
            ("", "", "exactly({}, {})"),
            ("", "", "(interpolateAtCentroid({}) + {})"),
            ("", "", "floor({} + {})"),
            ("", "", "sqrt({} - {})"),
            ("", "", "(1 / abs({} - {}))"),
            ("", "", "dFdx({} + {})"),
            ("", "", "({} + {} + 12582912.0 - 12582912.0)"),
            ("", "", "(fma({}, 3, 49152.5) - 49152 + {})"),
            ("", "", "({} + {} + u.d - u.d)"),
            ("flat", "flat", "fract(sin({} * 12.9 + {}) * 437.5)"),
        ]
        varyings, stores, terms = [], [], []
        for n, (first, second, form) in enumerate(cases):
            varyings += [f"{first} vec2 v{n}" if first == second else f"{first} float v{n}"]
            value = f"sin(p.xy * {n + 2})"
            if first == second:
                stores.append(f"v{n} = {value};")
                terms.append(form.format(f"v{n}.x", f"v{n}.y"))
            else:
                varyings.append(f"{second} float w{n}")
                stores.append(f"v{n} = {value}.x; w{n} = {value}.y;")
                terms.append(form.format(f"v{n}", f"w{n}"))
        extra = """layout(constant_id = 0) const float s = 2;
            float exactly(float x, float y) { precise float sum = x + y; return sum; }"""
        color = "vec4(" + " + ".join(f"gl_FragCoord.x * ({term})" for term in terms) + ")"
        result = self.pair(";".join(varyings), "".join(stores), color, extra=extra, runs=False)
        self.assertEqual(result.components, [2 * len(cases)])

    def test_no_more_is_passed_than_before(self):
        result = self.pair("vec4 a", "a = p;", "(u.m * a) * a.wzyx")
        self.assertEqual((result.components, result.count("frag", "OpMatrixTimesVector")), ([4], 1))

    def test_a_division_does_not_run_for_vertices_that_never_ran_it(self):
        result = self.pair(
            "flat ivec4 i",
            "i = ivec4(p * 9);",
            "vec4(i.y != 0 ? i.x / i.y : 0, i.z / 3 + i.w, 0, 1)",
        )
        self.assertEqual((result.components, result.count("vert", "OpSDiv")), ([3], 1))

    def test_an_output_that_is_left_undefined_is_still_selected_away(self):
        result = self.pair(
            "vec2 a; vec2 b",
            "if (u.d > 0.5) { a = p.xy; b = q.xy; }",
            "mix(vec2(5), a + b, bvec2(u.d > 0.5)).xyxy",
        )
        self.assertEqual(result.components, [2])

    def test_a_stage_gains_a_binding_only_on_request(self):
        stages = {
            "vert": vertex("L(0) out vec4 a;", "a = p;"),
            "frag": fragment(f"{UNIFORMS} L(0) in vec4 a;", "vec4(dot(a, u.k))"),
        }
        self.assertEqual(self.link(runs=False, **stages).components, [4])
        result = self.link("--move-uniforms", **stages)
        self.assertEqual(result.components, [1])
        self.assertEqual(result.report[0]["gained_bindings"], [{"set": 0, "binding": 0}])

    def test_a_load_that_a_discard_may_skip_stays(self):
        def link(first):
            source = f"""{UNIFORMS} L(0) in vec4 a; L(0) out vec4 color;
                layout(push_constant) uniform P {{ int is_bound; }};
                void main() {{ {first} color = vec4(dot(a, u.k)); }}"""
            vert = vertex("L(0) out vec4 a;", "a = p;")
            return self.link("--move-uniforms", runs=False, vert=vert, frag=source).components

        self.assertEqual(link(""), [1])
        self.assertEqual(link("if (is_bound == 0) terminateInvocation;"), [4])

    def test_nothing_moves_beside_an_invariant_position(self):
        result = self.link(
            runs=False,
            vert=vertex("invariant gl_Position; L(0) out vec4 a;", "a = p;"),
            frag=fragment("L(0) in vec4 a;", "vec4(a.x + a.y + a.z + a.w)"),
        )
        self.assertEqual(result.components, [4])

    def test_a_spare_flat_lane_takes_uniform_work_that_steers_nothing(self):
        result = self.pair(
            "flat float f",
            "f = p.x;",
            "shade(f * gl_FragCoord.x + exp2(u.d), log2(u.k.x))",
            extra="vec4 shade(float x, float n) { while (n-- > 0) x = sin(x); return vec4(x); }",
            runs=False,
        )
        self.assertEqual(result.locations, [1])
        self.assertEqual(re.findall("Exp2|Log2", result.text("frag")), ["Log2"])


class OtherProducers(MoveCase):
    SUM = fragment("L(0) in vec4 a; L(1) in vec4 b;", "a - b")

    def test_work_goes_back_through_geometry_and_tessellation(self):
        result = self.link(
            vert=vertex("L(0) out vec4 a; L(1) out vec4 b;", "a = p; b = p * p;"),
            tesc=f"""layout(vertices = 3) out; L(0) in vec4 a[]; L(1) in vec4 b[];
                L(0) out vec4 c[]; L(1) out vec4 d[];
                #define I gl_InvocationID
                void main() {{ c[I] = a[I]; d[I] = b[I];
                gl_out[I].gl_Position = gl_in[I].gl_Position; {TESSELLATION_LEVELS} }}""",
            tese="""layout(triangles) in; L(0) in vec4 a[]; L(1) in vec4 b[];
                L(0) out vec4 c; L(1) out vec4 d; void main() { vec3 t = gl_TessCoord;
                c = mat3x4(a[0] * b[0], a[1] * b[1], a[2] * b[2]) * t; d = c * c;
                gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position,
                    gl_in[2].gl_Position) * t; }""",
            geom="""layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
                L(0) in vec4 a[]; L(1) in vec4 b[]; L(0) out vec4 c; L(1) out vec4 d; void main() {
                for (int i = 0; i < 3; i++) {
                    c = a[i]; d = b[i]; gl_Position = gl_in[i].gl_Position; EmitVertex(); } }""",
            frag=self.SUM,
        )
        self.assertEqual(result.components, [4, 4, 4, 4])

    def test_a_mesh_stage_takes_work_where_it_makes_its_vertices_and_primitives(self):
        def link(store):
            return self.link(
                mesh=f"""layout(local_size_x = 3) in; layout(triangles, max_vertices = 3,
                    max_primitives = 1) out; L(0) out vec2 a[]; L(1) perprimitiveEXT out vec2 b[];
                    void main() {{ SetMeshOutputsEXT(3, 1); uint i = gl_LocalInvocationIndex;
                    gl_MeshVerticesEXT[i].gl_Position = vec4(i & 1, i >> 1, 0, 1); {store}
                    if (i == 0) {{ b[0] = vec2(gl_WorkGroupID.xy + 2);
                    gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2); }} }}""",
                frag=fragment(
                    "L(0) in vec2 a; L(1) perprimitiveEXT in vec2 b;",
                    "vec4(a.x + a.y, b.x * b.y, 0, 1)",
                ),
            ).components

        self.assertEqual(link("a[i] = vec2(i, i * i);"), [2])
        self.assertEqual(link("a[i].x = i; a[2 - i].y = i * i;"), [3])


class Downstream(MoveCase):
    PRODUCT = "sin(a) * sin(b) * sin(c) * u.d"

    def crossing(self, stores, color=PRODUCT, varyings="vec4 a; vec4 b; vec4 c"):
        return self.pair(varyings, stores, color).components[0]

    def test_affine_functions_of_an_output_go(self):
        self.assertEqual(self.crossing("a = p * q; b = a * u.k + u.d; c = 1 - a;"), 4)
        self.assertEqual(self.crossing("a = p * 3 + 1; b = p * 2 - 4; c = q;"), 8)
        self.assertEqual(self.crossing("a = p; b = q; c = a - b;"), 8)

    def test_others_stay(self):
        self.assertEqual(self.crossing("a = p; b = p * p; c = p; if (q.x > 0) c = p * 2;"), 12)
        varyings = "vec4 a; noperspective vec4 b; flat vec4 c"
        self.assertEqual(self.crossing("a = p; b = p * 2; c = p + 1;", varyings=varyings), 12)

    def test_a_sum_that_rounds_a_vertex_to_a_grid_stays_there(self):
        for stores in (
            "a = p; b = p + 12582912.0 - 12582912.0; c = p + u.d - u.d;",
            "a = p * 3; b = p + 49152; c = b - 49152;",
        ):
            self.assertEqual(self.crossing(stores), 12)

    def test_a_tiny_term_is_not_absorbed(self):
        result = self.pair("vec4 a; vec4 b", "a = p * 2; b = (1 - p) + 1e-8;", "a * b", runs=False)
        self.assertEqual(sum(result.count(s, "Constant %float 9.9") for s in result.paths), 1)

    def test_only_an_exact_multiple_may_feed_a_floor(self):
        color = "sin(a) * floor(b) * floor(c)"
        self.assertEqual(self.crossing("a = p; b = p * 4; c = p * 3;", color), 8)
        self.assertEqual(self.crossing("a = p; b = (p + 100) * 2 - 200; c = q;", color), 12)

    def test_the_output_that_has_lost_no_bits_is_the_one_that_stays(self):
        result = self.pair("vec4 a; vec4 b", "a = p + 200; b = p * 3;", "a * b")
        self.assertEqual([slot["name"] for slot in result.report[1]["inputs"]], ["b"])


class Flat(MoveCase):
    STEADY = "sin(cos(sin(u.k * (gl_InstanceIndex + 1))))"

    def test_what_is_equal_on_all_vertices_becomes_flat(self):
        case = (
            "vec4 a; centroid vec4 b; vec4 c; sample vec4 d",
            f"""a = {self.STEADY}; if (u.n > 0) b = exp(a); else b = log(a + 2);
            c = a * a; if (p.x > 0) c = exp2(a); d = sqrt(a + 1);""",
            "sin(gl_FragCoord * a) * sin(gl_FragCoord * b) * c * d",
        )
        self.assertEqual(self.inputs(self.pair(*case)), (8, 8))
        self.assertEqual(self.inputs(self.pair(*case, "--exact", runs=False)), (16, 0))

    def test_it_stays_interpolated_where_that_saves_a_location(self):
        result = self.pair(
            "vec2 a; vec4 b; vec2 c",
            f"a = p.xy; b = {self.STEADY}; c = tan(exp(b.xy));",
            "sin(gl_FragCoord * b) * sin(gl_FragCoord * vec4(a, c))",
        )
        self.assertEqual((result.locations, self.inputs(result)), ([2], (4, 4)))

    def test_a_geometry_stage_has_one_value_for_a_primitive_or_one_for_each_vertex(self):
        result = self.link(
            vert=f"L(0) in vec4 p; L(0) out vec4 a; void main() {{ {POSITION} a = p; }}",
            geom="""#extension GL_EXT_control_flow_attributes : require
                layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
                L(0) in vec4 a[]; L(0) out vec4 normal; L(1) out vec4 own; void main() {
                vec4 face = a[0] * a[1] - a[2];
                [[dont_unroll]] for (int i = 0; i < 3; i++) {
                    normal = face; own = a[i]; gl_Position = gl_in[i].gl_Position; EmitVertex(); }
                }""",
            frag=fragment("L(0) in vec4 a; L(1) in vec4 b;", "a * sin(b)"),
        )
        self.assertEqual(self.inputs(result), (4, 4))
