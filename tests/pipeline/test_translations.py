"""SPIRV-Cross takes what -O, -Os and `pipeline` make, wherever it takes the input."""

import translations
from cases import PipelineCase, compile_stage, fragment, vertex

import harness

LIGHT = "struct Light { vec4 unused; vec4 color; };"
PIPELINES = {
    "precisions": (
        vertex("L(0) out highp vec2 uv; L(1) out mediump vec2 tint;", "uv = p.xy; tint = p.zw;"),
        fragment("L(0) in highp vec2 uv; L(1) in mediump vec2 tint;", "vec4(uv, tint)"),
    ),
    "lanes": (
        vertex("L(0) out vec4 a; L(1) out mat2 m;", "a = p; m = mat2(p * p.wzyx);"),
        fragment("L(0) in vec4 a; L(1) in mat2 m;", "vec4(m * a.yw, 0, 1)"),
    ),
    "bits": (
        vertex("L(0) flat out int n; L(1) flat out vec3 f;", "n = gl_VertexIndex; f = p.xyz;"),
        fragment("L(0) flat in int n; L(1) flat in vec3 f;", "vec4(f, n)"),
    ),
    "block": (
        vertex("L(0) out B { vec3 a; vec2 b; float c; } o;", "o.a = p.xyz; o.c = p.w * 2;"),
        fragment("L(0) in B { vec3 a; vec2 b; float c; } i;", "vec4(i.a, i.c)"),
    ),
    "member_holes": (
        vertex(
            LIGHT + "layout(binding = 0) uniform U { Light light; }; L(0) out vec4 a;",
            "a = p * light.unused;",
        ),
        fragment(
            LIGHT + "layout(binding = 0) uniform U { Light light; }; L(0) in vec4 a;",
            "a * light.color",
        ),
    ),
    "pushed_holes": (
        vertex(
            "layout(push_constant) uniform P { vec4 a, b; } k; L(0) out vec4 c;", "c = k.a * p;"
        ),
        fragment("layout(push_constant) uniform P { vec4 a, b; } k; L(0) in vec4 c;", "c * k.b"),
    ),
}
CHECKS = [*translations.LANGUAGES, "GLSL link"]


class Translations(PipelineCase):
    def check(self, folder):
        """Returns the least number of results that any job had for any check."""
        checker = translations.Checker(self.folder, cache=self.kept)
        checker.check_folder(folder)
        self.assertEqual(checker.faults, [])
        return min(checker.checked[job, check] for job in translations.JOBS for check in CHECKS)

    def test_the_projects_shaders(self):
        self.assertGreaterEqual(self.check(harness.shaders()[0].parent), 5)

    def test_what_packing_and_unread_members_can_break(self):
        for name, sources in PIPELINES.items():
            for stage, source in zip(("vert", "frag"), sources):
                self.write(f"in/{name}.{stage}.spv", compile_stage(stage, source))
        self.assertEqual(self.check(self.folder / "in"), len(PIPELINES))

    def test_the_checks_can_fail(self):
        plain = fragment("L(0) in vec2 a; L(1) in vec2 b;", "vec4(a, b)")
        shared = plain.replace("L(1)", "layout(location = 0, component = 2)")
        before = self.write("before.spv", compile_stage("frag", plain))
        after = self.write("after.spv", compile_stage("frag", shared))
        checker = translations.Checker(self.folder, cache=self.kept)
        checker.compare_translations("job", "name", before, after)
        complaints = {check: complaint for _, check, _, complaint in checker.faults}
        self.assertRegex(complaints["ESSL"], "not supported")
        self.assertEqual(complaints["HLSL"], "TEXCOORD0 is used 2 times")

        other = vertex("L(0) out vec2 b; L(1) out vec2 a;", "a = b = p.xy;")
        self.assertIn("ERROR", checker.link([*self.compile(vert=other), before]))
