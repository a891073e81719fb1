"""What the host addresses by number: specialization constants and OpenGL's uniforms."""

import harness
from link import linking
from link.linking import glsl

FLAGS = ["--override", "*"]
STEPS = "layout(constant_id = 3) const int STEPS = 2;"
GAIN = "layout(constant_id = 3) const float GAIN = 5.0;"


def main(head, value, compile_source=glsl):
    return compile_source(
        f"""{head} layout(location = 0) out float o;
        float f() {{ return 0.0; }} float g() {{ return 0.0; }} void main() {{ o = {value}; }}"""
    )


class SpecializationIds(linking.TestCase):
    def stages(self):
        vertex = glsl(STEPS + "void main() { gl_Position = vec4(STEPS); }", stage="vert")
        return [vertex, main(GAIN, "GAIN")]

    def test_two_stages_may_use_one_id(self):
        self.assertEqual(self.linked_text(self.stages()).count("SpecId 3"), 2)

    def test_a_name_tells_them_apart(self):
        text = self.linked_text(self.stages(), "--spec", "GAIN=2.5")
        self.assertIn("%GAIN = OpConstant %float 2.5", text)
        self.assertIn("%STEPS = OpSpecConstant %int 2", text)

    def test_a_name_that_is_merged_away_still_counts(self):
        other = glsl(GAIN.replace("GAIN", "K") + "float f() { return K; }", "--no-link")
        text = self.linked_text([main(GAIN, "GAIN + f()"), other], *FLAGS, "--spec", "K=2.5")
        self.assertIn("%GAIN = OpConstant %float 2.5", text)

    def test_a_clash_needs_both_to_be_reached(self):
        other = glsl(
            STEPS
            + "float f() { return 1.0; } float g() { float a[STEPS]; a[0] = 1; return a[0]; }",
            "--no-link",
        )
        text = self.linked_text([main(GAIN, "GAIN + f()"), other], *FLAGS)
        self.assertEqual(text.count("SpecId 3"), 1)
        self.assert_link_fails([main(GAIN, "GAIN + g()"), other], "id clash: id 3", flags=FLAGS)

    def test_a_workgroup_size_is_reached(self):
        other = glsl(GAIN + "float f() { return GAIN; }", "--no-link", stage="comp")
        source = "layout(local_size_x_id = 3) in; float f() { return 0; } void main() { f(); }"
        for env in ["vulkan1.0", "vulkan1.3"]:
            parts = [glsl(source, stage="comp", env=env), other]
            self.assert_link_fails(parts, "id clash: id 3", flags=FLAGS)

    def test_a_clash_within_a_library_is_found_later(self):
        parts = [
            glsl(GAIN + "float f() { return GAIN; }", "--no-link"),
            glsl(STEPS + "float g() { return STEPS; }", "--no-link"),
        ]
        both = self.link(parts, "--create-library", env="spv1.0", warning="id clash: id 3")
        self.link([main("", "f()"), both], *FLAGS)
        self.assert_link_fails([main("", "f() + g()"), both], "id clash: id 3", flags=FLAGS)


class OpenGl(linking.TestCase):
    def compile(self, source, *flags):
        path = self.write("shader.frag", f"#version 460\n{source}")
        harness.run(harness.tool("glslang"), "-G", *flags, path, "-o", self.folder / "shader.spv")
        return (self.folder / "shader.spv").read_bytes()

    def parts(self, ours, our_value, theirs, their_value):
        other = self.compile(f"{theirs} float f() {{ return {their_value}; }}", "--no-link")
        return [main(ours, f"{our_value} + f()", self.compile), other]

    def text(self, *sources):
        return self.linked_text(self.parts(*sources), *FLAGS, env="opengl4.5")

    def test_two_programs_share_a_uniform(self):
        part = main("layout(location = 2) uniform vec2 size;", "size.x", self.compile)
        text = self.linked_text([part, part], "--rename-entry", "a.spv:main=a", env="spv1.6")
        self.assertEqual(text.count("Location 2"), 1)

    def test_an_initial_value_stays(self):
        uniform = "layout(location = 2) uniform float k"
        text = self.text(f"{uniform};", "k", f"{uniform} = 3;", "k")
        self.assertEqual(text.count("Location 2"), 1)
        self.assertIn("UniformConstant %float_3", text)

    def test_clashes(self):
        for theirs in [
            "layout(location = 2) uniform int k;",
            "layout(location = 2) uniform float k = 4;",
            "layout(location = 1) uniform float a[2]; \n#define k a[0]\n",
        ]:
            parts = self.parts("layout(location = 2) uniform float k = 3;", "k", theirs, "k")
            self.assert_link_fails(parts, "uniform location 2", flags=FLAGS)

    def test_samplers_in_two_locations_stay_apart(self):
        ours, theirs = (f"layout(location = {n}) uniform sampler2D s;" for n in [4, 5])
        sample = "texture(s, vec2(0)).x"
        self.assertRegex(self.text(ours, sample, theirs, sample), "(?s)Location 4.*Location 5")

    def test_each_kind_of_resource_has_its_own_bindings(self):
        counter = "layout(binding = 0, offset = {}) uniform atomic_uint c;"
        ours = counter.format(0) + "layout(binding = 0) uniform U { float x; };"
        theirs = counter.format(4) + "layout(binding = 0) buffer B { int x; };"
        value = "x + atomicCounter(c)"
        self.assertEqual(self.text(ours, value, theirs, value).count("Binding 0"), 4)
