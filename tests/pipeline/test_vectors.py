"""Packing gives each location one whole vector, which every shading language can declare."""

import re

import interfaces
from cases import TESSELLATION_LEVELS, PipelineCase, fragment, vertex


def pair(declarations, stores, color):
    """`declarations` has {0} for the direction."""
    return {
        "vert": vertex(declarations.format("out"), stores),
        "frag": fragment(declarations.format("in"), color),
    }


def vectors(words):
    """The length of the vector in each location, and whether it is relaxed."""
    return sorted((word.lanes, "relaxed" in word.flags) for word in words if not word.component)


class Vectors(PipelineCase):
    def test_two_pairs_become_one_vector_with_one_store_and_one_load(self):
        stages = pair(
            "L(0) {0} vec2 uv; L(1) {0} vec2 tint;", "uv = p.xy * 3; tint = p.zw;", "vec4(tint, uv)"
        )
        result = self.link(**stages)
        self.assertEqual(vectors(result.stages[1].inputs), [(4, False)])
        self.assertEqual(result.count("vert", "OpStore %uv_tint "), 1)
        self.assertEqual(result.count("vert", "OpAccessChain .* %uv_tint "), 0)
        self.assertEqual(result.count("frag", "OpLoad %v4float %uv_tint"), 1)

    def test_the_lanes_that_are_left_close_up(self):
        result = self.link(**pair("L(0) {0} vec4 a;", "a = p;", "a.ywyw"))
        self.assertEqual(vectors(result.stages[1].inputs), [(2, False)])
        self.assertEqual(result.report[1]["inputs"][0]["name"], "a_yw")

    def test_they_close_up_beside_an_array_that_forbids_packing(self):
        size = "layout(constant_id = 0) const int N = 2;"
        declarations = size + "L(0) {0} vec4 a; L(1) {0} float rest[N];"
        result = self.link(**pair(declarations, "a = p; rest[0] = p.x;", "a.zwzw * rest[0]"))
        self.assertEqual(vectors(result.stages[1].inputs), [(1, False), (1, False), (2, False)])

    def test_the_inputs_own_components_go(self):
        declarations = "L(0) {0} vec2 a; layout(location = 0, component = 3) {0} float b;"
        result = self.link(**pair(declarations, "a = p.xy; b = p.z;", "vec4(a, b, 1)"))
        self.assertFalse(interfaces.has_components(result.paths.values()))
        self.assertEqual(vectors(result.stages[1].inputs), [(3, False)])

    def test_stores_on_different_paths_leave_each_others_lanes_alone(self):
        stores = """a = p.xy; b = p.z; if (gl_VertexIndex % 3 == 1) a = p.wz * 2;
            if (gl_VertexIndex % 2 == 1) b = a.y + b;"""
        result = self.link(**pair("L(0) {0} vec2 a; L(1) {0} float b;", stores, "vec4(a, b, 1)"))
        self.assertEqual(result.locations, [1])

    def test_a_vector_with_a_variable_index_has_a_location_to_itself(self):
        declarations = "L(0) {0} vec3 a; L(1) {0} float b;"
        stores = "a = p.xyz; a[gl_VertexIndex % 3] = 7; b = p.w;"
        result = self.link(**pair(declarations, stores, "vec4(a, b)"))
        self.assertEqual(result.components, [4])

    def test_invocations_that_share_a_vector_touch_only_their_own_lanes(self):
        result = self.link(
            vert=vertex("L(0) out vec4 a;", "a = p;"),
            tesc=f"""layout(vertices = 3) out; L(0) in vec4 a[];
                L(0) patch out vec2 first; L(1) patch out float second; L(2) patch out float third;
                #define I gl_InvocationID
                void main() {{ if (I == 0) first = a[0].xy; barrier();
                if (I == 1) second = first.x * first.y; if (I == 2) third = a[2].z;
                {TESSELLATION_LEVELS} }}""",
            tese="""layout(triangles) in; L(1) patch in float second; L(2) patch in float third;
                L(0) out vec2 c; void main() { c = vec2(second, third);
                gl_Position = vec4(gl_TessCoord.xy, 0, 1); }""",
            frag=fragment("L(0) in vec2 c;", "c.xyxy"),
        )
        self.assertEqual(vectors(result.stages[2].inputs), [(4, False)])
        (shared,) = re.findall(r"OpDecorate (%first\w+) Location", result.text("tesc"))
        self.assertEqual(result.count("tesc", rf"Op(Store|Load \S+) {shared}\b"), 0)

    def test_each_emitted_vertex_gets_the_lanes_stored_before_it(self):
        result = self.link(
            vert=vertex("L(0) out vec4 a;", "a = p;"),
            geom="""layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
                L(0) in vec4 a[]; L(0) out vec2 b; L(1) out float c;
                #define EMIT(i) gl_Position = gl_in[i].gl_Position; EmitVertex();
                void main() { b = a[0].xy; c = a[0].z; b = a[0].yw; EMIT(0)
                c = a[1].x; b = a[1].yz; EMIT(1) b = a[2].xy; c = a[2].w; EMIT(2) }""",
            frag=fragment("L(0) in vec2 b; L(1) in float c;", "vec4(b, c, 1)"),
        )
        self.assertEqual(result.locations, [1, 1])


class Precisions(PipelineCase):
    STORES = "a = p.xy * 3; b = p.zw * 5;"

    def test_mediump_does_not_share_with_highp(self):
        declarations = "L(0) {0} highp vec2 a; L(1) {0} mediump vec2 b;"
        result = self.link(**pair(declarations, self.STORES, "vec4(a, b)"))
        for words in (result.stages[0].outputs, result.stages[1].inputs):
            self.assertEqual(vectors(words), [(2, False), (2, True)])

    def test_each_side_keeps_its_own_precision(self):
        vert = vertex("L(0) out vec2 a; L(1) out vec2 b;", self.STORES)
        for precision, inputs in (("mediump", [(4, True)]), ("highp", [(2, False), (2, True)])):
            declarations = f"L(0) in {precision} vec2 a; L(1) in mediump vec2 b;"
            result = self.link(vert=vert, frag=fragment(declarations, "vec4(a, b)"))
            self.assertEqual(vectors(result.stages[1].inputs), inputs)
            self.assertEqual(result.count("vert", "RelaxedPrecision"), 0)

    def test_relaxed_data_does_not_travel_as_bits(self):
        declarations = "L(0) flat {0} mediump vec2 a; L(1) flat {0} mediump ivec2 b;"
        result = self.link(**pair(declarations, "a = p.xy; b = ivec2(p.zw);", "vec4(a, b)"))
        self.assertEqual(vectors(result.stages[1].inputs), [(2, True), (2, True)])

    def test_the_precision_of_a_member_at_any_depth_counts(self):
        declarations = (
            "struct S {{ mediump vec2 low; highp float high; }}; L(0) {0} B {{ S s[2]; }};"
        )
        stores = "s[0] = S(p.xy, p.z); s[1] = S(p.wz * 3, p.x * 5);"
        color = "vec4(s[0].low + 2 * s[1].low, s[0].high, s[1].high)"
        result = self.link(**pair(declarations, stores, color))
        self.assertEqual(vectors(result.stages[1].inputs), [(2, False), (4, True)])

    def test_invariant_outputs_keep_to_themselves(self):
        result = self.link(
            vert=vertex("L(0) invariant out vec2 a; L(1) out vec2 b;", self.STORES),
            frag=fragment("L(0) in vec2 a; L(1) in vec2 b;", "vec4(a, b)"),
        )
        invariant = [word for word in result.stages[0].outputs if "invariant" in word.flags]
        self.assertEqual((result.locations, len(invariant)), ([2], 2))
