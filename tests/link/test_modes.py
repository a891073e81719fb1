"""An entry point gains the execution modes that a library's code needs."""

import re

from link import linking
from link.linking import glsl, library, program

FLAGS = ["--override", "work"]
BUFFER = "layout(binding = 0) buffer B { float o; double wide; };"
INTERLOCK = "OpBeginInvocationInterlockEXT\nOpEndInvocationInterlockEXT"


def use(*extensions):
    return "".join(f"#extension GL_{name} : require\n" for name in extensions)


def main(head="", stage="frag", calls="work();"):
    source = f"{head}\nvoid work() {{}} void more() {{}} void main() {{ {calls} }}"
    return glsl(source, stage=stage, env="vulkan1.3")


def code(head, body, stage="frag", name="work"):
    return glsl(f"{head}\nvoid {name}() {{ {body} }}", "--no-link", stage=stage, env="vulkan1.3")


def group(kind, size="local_size_x = 2, local_size_y = 2"):
    mode = f"{use('KHR_compute_shader_derivatives')} layout(derivative_group_{kind}KHR) in;"
    return f"{mode if kind else ''} layout({size}) in;"


def rounding(kind, width=32):
    capability, mode = {"RTE": (4467, 4462), "RTZ": (4468, 4463)}[kind]
    return f"""{use("EXT_spirv_intrinsics")} spirv_execution_mode(
        extensions = ["SPV_KHR_float_controls"], capabilities = [{capability}], {mode}, {width});"""


def interlocks(*kinds):
    capabilities = "".join(f"OpCapability FragmentShader{kind}InterlockEXT\n" for kind in kinds)
    return f'{capabilities}OpExtension "SPV_EXT_fragment_shader_interlock"'


class Modes(linking.TestCase):
    def modes(self, parts, flags=FLAGS):
        found = re.findall(r"OpExecutionMode(?:Id)? \S+ (.*)", self.linked_text(parts, *flags))
        return [mode for mode in found if not mode.startswith(("Origin", "LocalSize"))]

    def test_what_a_fragment_library_uses(self):
        for head, body, expected in [
            ("", "gl_FragDepth = 1;", ["DepthReplacing"]),
            (
                use("ARB_shader_stencil_export"),
                "gl_FragStencilRefARB = 1;",
                ["StencilRefReplacingEXT"],
            ),
            (
                use("ARB_post_depth_coverage") + "layout(post_depth_coverage) in;",
                "if (gl_SampleMaskIn[0] == 1) discard;",
                ["EarlyFragmentTests", "PostDepthCoverage"],
            ),
            (BUFFER, "o = dFdx(o);", []),
        ]:
            with self.subTest(body):
                self.assertEqual(self.modes([main(), code(head, body)]), expected)

    def test_only_code_that_is_reached_counts(self):
        depth = "void depth() { gl_FragDepth = 1; }"
        self.assertEqual(self.modes([main(), code(depth, "")]), [])
        parts = [main(), main(calls=""), code(depth, "depth();")]
        flags = [*FLAGS, "--rename-entry", "b.spv:main=other"]
        self.assertEqual(self.modes(parts, flags), ["DepthReplacing"])

    def test_transform_feedback(self):
        head = "layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out float o;"
        self.assertEqual(self.modes([main(stage="vert"), code(head, "o = 1;", "vert")]), ["Xfb"])

    def test_reconvergence(self):
        head = use("EXT_maximal_reconvergence")
        part = glsl(head + "void work() [[maximally_reconverges]] {}", "--no-link")
        self.assertEqual(self.modes([main(), part]), ["MaximallyReconvergesKHR"])

    def test_derivative_groups(self):
        def derives(kind, name="work"):
            return code(group(kind) + BUFFER, "o = dFdx(o);", "comp", name)

        plain = main(group(""), "comp")
        self.assertEqual(self.modes([plain, derives("quads")]), ["DerivativeGroupQuadsKHR"])
        self.assertEqual(self.modes([plain, derives("linear")]), ["DerivativeGroupLinearKHR"])
        linear, fragment = main(group("linear"), "comp"), code(BUFFER, "o = dFdx(o);")
        self.assertEqual(self.modes([linear, fragment]), ["DerivativeGroupLinearKHR"])
        for parts, message in [
            ([plain, fragment], "'work' needs a derivative group, but its module does not tell"),
            ([linear, derives("quads")], "'main' of a.spv has DerivativeGroupLinearKHR"),
            ([main(group("", "local_size_x = 4"), "comp"), derives("quads")], "is 4 by 1 by 1"),
        ]:
            self.assert_link_fails(parts, message, flags=FLAGS)
        parts = [main(group(""), "comp", "work(); more();"), derives("quads")]
        self.assert_link_fails(
            [*parts, derives("linear", "more")], "for another library", flags=["--override", "*"]
        )

    def test_interlocks(self):
        def locked(kind):
            mode = f"OpExecutionMode %main {kind}InterlockUnorderedEXT"
            return program(modes=mode, needs=interlocks(kind))

        pixel = library(body=INTERLOCK, needs=interlocks("Pixel"))
        either = library(body=INTERLOCK, needs=interlocks("Pixel", "Sample"))
        self.assertEqual(self.modes([program(), pixel], []), ["PixelInterlockOrderedEXT"])
        self.assertEqual(self.modes([locked("Pixel"), either], []), ["PixelInterlockUnorderedEXT"])
        self.assert_link_fails([program(), either], "needs an interlock mode")
        self.assert_link_fails([locked("Sample"), pixel], "has SampleInterlockUnorderedEXT")

    def test_float_modes(self):
        narrow = code(rounding("RTZ") + BUFFER, "o *= 3;")
        mixed = code(rounding("RTZ") + BUFFER, "o *= 3; wide *= 3;")
        self.assertEqual(self.modes([main(), narrow]), ["RoundingModeRTZ 32"])
        self.assertEqual(self.modes([main(rounding("RTZ")), mixed]), ["RoundingModeRTZ 32"])
        self.assertEqual(self.modes([main(rounding("RTZ", 64)), narrow]), ["RoundingModeRTZ 64"])
        self.assert_link_fails([main(), mixed], "RoundingModeRTZ for some width", flags=FLAGS)
        self.assert_link_fails([main(rounding("RTE")), narrow], "has RoundingModeRTE", flags=FLAGS)

    def test_quad_control_must_be_in_the_program(self):
        head = use("EXT_shader_quad_control") + "layout(full_quads) in;"
        self.assert_link_fails([main(), code(head, "")], "RequireFullQuadsKHR or", flags=FLAGS)
        self.assertEqual(self.modes([main(head), code(head, "")]), ["RequireFullQuadsKHR"])
