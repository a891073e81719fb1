"""What an engine tells `pipeline` of its state, and the layout that it gets back."""

import json

from cases import PipelineCase, fragment, vertex

SURFACE = vertex(
    """L(1) in vec2 uv; L(2) in vec3 unread; layout(binding = 3) uniform U { vec4 tile; };
    L(0) out vec2 a; L(1) out vec4 b;""",
    "a = uv * tile.xy; b = p; gl_Position += p; gl_ClipDistance[0] = p.x; gl_PointSize = 1;",
)


class NoFragment(PipelineCase):
    def test_only_what_the_rasterizer_reads_is_left(self):
        self.assertEqual(self.link(runs=False, vert=SURFACE).attributes, [0, 1])
        result = self.link("--no-fragment", runs=False, vert=SURFACE)
        self.assertEqual((result.attributes, result.colors), ([0], []))
        self.assertEqual(result.report[0]["removed_bindings"], [{"set": 0, "binding": 3}])
        self.assertEqual(result.count("vert", "OpStore"), 3)

    def test_transform_feedback_still_reads(self):
        captured = "layout(location = 1, xfb_offset = 0) out vec4 b;"
        source = SURFACE.replace("L(1) out vec4 b;", captured)
        self.assertEqual(self.link("--no-fragment", runs=False, vert=source).colors, [1])

    def test_what_dies_at_the_end_dies_in_each_stage(self):
        geom = """layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
            L(0) in vec2 a[]; L(1) in vec4 b[]; L(0) out vec2 c;
            void main() { for (int i = 0; i < 3; i++) {
                gl_Position = b[i]; gl_Layer = 1; gl_PrimitiveID = 2; c = a[i]; EmitVertex(); } }"""
        result = self.link("--no-fragment", runs=False, vert=SURFACE, geom=geom)
        self.assertEqual((result.attributes, result.components, result.colors), ([0], [4], []))
        self.assertEqual(result.count("geom", "BuiltIn Layer"), 1)
        self.assertEqual(result.count("geom", "BuiltIn PrimitiveId"), 0)


class PreservedInterface(PipelineCase):
    FRAGMENT = fragment("L(1) in vec4 b; L(5) in float idle; L(1) out vec4 unwritten;", "b.xyxy")

    def link_preserved(self, *options):
        return self.link(
            "--preserve-interface", *options, runs=False, vert=SURFACE, frag=self.FRAGMENT
        )

    def test_attributes_and_colors_stay_and_the_rest_is_optimized(self):
        result = self.link_preserved()
        self.assertEqual((result.attributes, result.colors), ([0, 1, 2], [0, 1]))
        self.assertEqual(result.components, [2])
        self.assertEqual(result.report[0]["removed_attributes"], [])

    def test_what_is_said_not_to_exist_still_goes(self):
        result = self.link_preserved("--vertex-inputs=0,2", "--color-attachments=0")
        self.assertEqual((result.attributes, result.colors), ([0, 2], [0]))


class Layout(PipelineCase):
    def report(self, *options, **sources):
        command = ["pipeline", *self.compile(**sources), "--out-dir", "out", "--report", "-"]
        return json.loads(self.spvkit(*command, *options).text)

    def test_sets_are_merged_and_sorted(self):
        report = self.report(
            vert=vertex(
                """layout(set = 2, binding = 1) uniform U { vec4 x; } u;
                layout(set = 0, binding = 4) uniform sampler2D heights[2];""",
                "gl_Position = u.x + textureLod(heights[1], p.xy, 0);",
            ),
            frag=fragment(
                """layout(set = 2, binding = 0) readonly buffer B { vec4 y; } b;
                layout(set = 0, binding = 4) uniform texture2D pictures[3];
                layout(set = 0, binding = 4) uniform sampler filtering;
                layout(set = 1, binding = 0) uniform sampler2D unused;""",
                "b.y + texture(sampler2D(pictures[2], filtering), gl_FragCoord.xy)",
            ),
        )
        fields = ("binding", "name", "kind", "count", "stage_mask", "stages")
        self.assertEqual(
            [
                (layout["set"], [tuple(b[field] for field in fields) for b in layout["bindings"]])
                for layout in report["set_layouts"]
            ],
            [
                (0, [(4, "heights", "combined_image_sampler", 3, 17, ["Vertex", "Fragment"])]),
                (
                    2,
                    [
                        (0, "b", "storage_buffer", 1, 16, ["Fragment"]),
                        (1, "u", "uniform_buffer", 1, 1, ["Vertex"]),
                    ],
                ),
            ],
        )

    def test_kinds_that_no_descriptor_serves_together(self):
        report = self.report(
            vert=vertex("layout(binding = 0) uniform U { vec4 x; };", "gl_Position = x;"),
            frag=fragment("layout(binding = 0) readonly buffer B { vec4 y; };", "y"),
        )
        self.assertEqual(report["set_layouts"][0]["bindings"][0]["kind"], "other")

    def test_each_stage_is_in_one_range(self):
        def ranges(early, late):
            block = "layout(push_constant) uniform P {{ {} }};"
            report = self.report(
                vert=vertex(block.format(early), "gl_Position.x = float(x);"),
                frag=fragment(block.format(late), "vec4(float(x))"),
            )
            return [(r["offset"], r["size"], r["stage_mask"]) for r in report["push_ranges"]]

        self.assertEqual(ranges("vec3 x;", "vec3 x;"), [(0, 12, 17)])
        late = "layout(offset = 18) float16_t x;"
        self.assertEqual(ranges("vec4 x;", late), [(0, 16, 1), (16, 4, 16)])

    def test_gains_are_listed(self):
        stages = {
            "vert": vertex(
                """layout(set = 1, binding = 2) uniform U { float x; };
                layout(push_constant) uniform P { float y; }; L(0) flat out vec2 a;""",
                "a = vec2(x, y);",
            ),
            "frag": fragment("L(0) flat in vec2 a;", "a.xyxy"),
        }
        for options, gained in (([], []), (["--move-uniforms"], [{"set": 1, "binding": 2}])):
            last = self.report(*options, **stages)["stages"][1]
            self.assertEqual(last["gained_bindings"], gained)
            self.assertEqual(last["gained_push_constants"], bool(gained))
