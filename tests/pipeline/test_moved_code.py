"""What moves into a later stage must be in reach there, and mean what it meant."""

import re

from cases import PipelineCase, compile_stage, fragment, vertex

import harness

PUSHED = "layout(push_constant) uniform P { vec4 low; vec4 middle; vec4 high; float list[4]; };"
UNIFORMS = "layout(binding = 0) uniform U { float x, y; int n, d; } u;"


class PushConstants(PipelineCase):
    def link_pushed(self, value, use, *options):
        """Returns how many scalars still cross, and the paths that the fragment stage loads."""
        result = self.link(
            *options,
            vert=vertex(f"{PUSHED} L(0) flat out vec4 c;", f"c = {value};"),
            frag=fragment(f"{PUSHED} L(0) flat in vec4 c;", f"(c + gl_FragCoord) * ({use})"),
        )
        chains = re.findall(r"OpAccessChain %_ptr_PushConstant\S+ \S+ (.*)", result.text("frag"))
        return result.components[0], {re.sub(r"%u?int_", "", chain) for chain in chains}

    def test_the_range_grows_at_neither_end(self):
        self.assertEqual(self.link_pushed("low", "middle"), (4, {"1"}))
        self.assertEqual(self.link_pushed("high", "middle"), (4, {"1"}))
        self.assertEqual(self.link_pushed("middle + high", "middle"), (4, {"1"}))

    def test_what_lies_within_the_range_moves(self):
        self.assertEqual(self.link_pushed("middle", "low + high"), (0, {"0", "1", "2"}))

    def test_a_vector_that_the_range_cuts_is_read_by_lane(self):
        self.assertEqual(self.link_pushed("middle", "low.x + middle.y"), (2, {"0 0", "1 0", "1 1"}))

    def test_the_range_counts_the_bytes_of_narrow_and_row_major_members(self):
        def crossing(members, value, use):
            block = f"layout(push_constant) uniform P {{ {members} }};"
            return self.link(
                runs=False,
                vert=vertex(f"{block} L(0) flat out float c;", f"c = {value};"),
                frag=fragment(f"{block} L(0) flat in float c;", f"vec4(c * {use})"),
            ).components[0]

        self.assertEqual(crossing("f16vec2 h; float x;", "x", "float(h.y)"), 1)
        self.assertEqual(crossing("layout(row_major) mat2 m;", "m[1][0]", "length(m[0])"), 0)
        self.assertEqual(crossing("layout(row_major) mat2 m;", "m[1][1]", "length(m[0])"), 1)

    def test_a_variable_index_vouches_for_no_element(self):
        crossing, _ = self.link_pushed("vec4(list[3])", "list[int(gl_FragCoord.x) & 1]")
        self.assertEqual(crossing, 1)

    def test_the_range_grows_on_request(self):
        self.assertEqual(self.link_pushed("low", "middle", "--move-uniforms"), (0, {"0", "1"}))


class Meaning(PipelineCase):
    VERTEX = vertex(f"{UNIFORMS} L(0) flat out float c;", "c = u.x * u.y;")
    FRAGMENT = fragment(f"{UNIFORMS} L(0) flat in float c;", "vec4(c, u.y, 0, 1)")

    def crossing(self, body, declarations=""):
        vert = vertex(f"{UNIFORMS} {declarations} L(0) flat out float c;", body)
        return self.link(runs=False, vert=vert, frag=self.FRAGMENT).components[0]

    def test_a_division_moves_only_if_it_always_ran(self):
        """The position needs the loads too, so only the guard can hold the division back."""
        loads = "int n = u.n, d = u.d; gl_Position.z = n + d;"
        self.assertEqual(self.crossing(f"{loads} c = n / d;"), 0)
        self.assertEqual(self.crossing(f"{loads} if (d != 0) c = n / d;"), 1)
        self.assertEqual(self.crossing(f"{loads} if (d != 0) c = n % d;"), 1)
        self.assertEqual(self.crossing(f"{loads} if (d != 0) c = n * d;"), 0)
        self.assertEqual(self.crossing(f"{loads} if (d != 0) c = n / 3;"), 0)

    def test_a_load_moves_only_if_its_descriptor_was_sure_to_be_bound(self):
        bound = "layout(push_constant) uniform P { int count; };"
        self.assertEqual(self.crossing("if (count > 0) c = u.x;", bound), 1)
        self.assertEqual(self.crossing("for (int i = 0; i < count; i++) c = u.x;", bound), 1)
        self.assertEqual(self.crossing("if (count == 0) return; c = u.x;", bound), 1)

    def test_a_push_constant_is_always_there(self):
        result = self.link(
            runs=False,
            vert=vertex(f"{PUSHED} L(0) flat out vec4 c;", "if (p.x > 0) c = middle;"),
            frag=fragment(f"{PUSHED} L(0) flat in vec4 c;", "c * low * high"),
        )
        self.assertEqual(result.components, [0])

    def test_precise_arithmetic_stays(self):
        self.assertEqual(self.crossing("c = u.x * u.y;"), 0)
        self.assertEqual(self.crossing("precise float t = u.x * u.y; c = t;"), 1)
        self.assertEqual(self.crossing("c = u.x * u.y;", "invariant gl_Position;"), 1)

    def test_arithmetic_on_a_specialization_constant_stays(self):
        constant = "layout(constant_id = 0) const float s = 2;"
        self.assertEqual(self.crossing("c = u.x * s;", constant), 1)

    @staticmethod
    def with_mode(stage, source, mode):
        text = harness.disassemble(compile_stage(stage, source))
        declared = f"OpCapability {mode}\n{text}"
        return re.sub(r"OpEntryPoint.*", rf"\g<0>\nOpExecutionMode %main {mode} 32", declared)

    def test_arithmetic_does_not_cross_into_or_out_of_a_float_mode(self):
        plain = {"vert": self.VERTEX, "frag": self.FRAGMENT}
        for mode in ("RoundingModeRTZ", "DenormFlushToZero", "SignedZeroInfNanPreserve"):
            for stage, source in plain.items():
                with self.subTest(mode=mode, stage=stage):
                    stages = plain | {stage: self.with_mode(stage, source, mode)}
                    self.assertEqual(self.link(runs=False, **stages).components, [1])

    def test_nor_between_the_entry_points_of_one_module(self):
        vert = self.with_mode("vert", self.VERTEX, "DenormFlushToZero")
        paths = self.compile(vert=vert, frag=self.FRAGMENT)
        both = harness.run(harness.tool("spirv-link"), *paths, "-o", "-").stdout
        result = self.link(runs=False, both=harness.disassemble(both))
        self.assertEqual(result.components, [1])

    def test_a_member_is_not_read_at_a_lower_precision(self):
        def crossing(earlier, later):
            block = "layout(binding = 0) uniform U {{ {} float x; float y; }} u;"
            return self.link(
                vert=vertex(block.format(earlier) + "L(0) flat out float c;", "c = u.x;"),
                frag=fragment(block.format(later) + "L(0) flat in float c;", "vec4(c * u.y)"),
            ).components[0]

        self.assertEqual(crossing("highp", "mediump"), 1)
        self.assertEqual(crossing("mediump", "mediump"), 0)
        self.assertEqual(crossing("mediump", "highp"), 0)
