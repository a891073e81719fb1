"""The first example plugins, built outside the tree against the first version of the header."""

import re
import shutil
import tempfile
from pathlib import Path

import harness
from harness import ROOT

FROZEN = ROOT / "tests/plugin/abi_v1"
NAMES = ["perf-lint", "safe-pow", "bounds-check", "zero-locals"]

SLOW = """#version 450
layout(binding = 0) uniform sampler2D image;
layout(location = 0) flat in int count;
layout(location = 0) out vec4 color;
vec4 fetch(int i) { return textureLod(image, vec2(i), 0.0); }
void main() {
    float weights[64];
    color = texture(image, vec2(0.5));
    for (int i = 0; i < count; i++) {
        vec4 texel = textureLod(image, color.xy, 0.0) + fetch(i);
        weights[i] = texel.x;
    }
    color.x += weights[3];
    color.y = float(double(count) / 3.0lf);
}"""

STORES = """#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint small[2]; uint after[6]; uint rest[]; };
void main() {
    for (uint i = 0; i < COUNT; i++)
        small[i] = i + 7u;
    rest[after[5] % 4u] = atomicAdd(rest[after[4] % 4u + 4u], 1u);
}"""

POWER = """#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { float x, y; };
void main() { float unset; y = pow(BASE, 2.5) + ZERO; }"""

MIXED = """#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { float values[]; };
float curve(float x) { float y; y = pow(x * x + 1.0, 0.7); return y; }
void main() {
    uint first = gl_GlobalInvocationID.x * 4u;
    for (uint i = first; i < first + 4u && values[i] != 0.0; i++)
        values[i] = curve(values[i]);
}"""


class Examples(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        harness.tool("c++")
        folder = tempfile.TemporaryDirectory(prefix="spvkit-")
        cls.addClassCleanup(folder.cleanup)
        cls.plugins = {}
        headers = shutil.copytree(FROZEN, Path(folder.name, "include"))
        shutil.copy(ROOT / "include/spvkit/spirv.h", headers / "spvkit")
        for name in NAMES:
            source = Path(folder.name, name)
            shutil.copytree(ROOT / "examples/plugins" / name, source)
            harness.run(
                "cmake", "-S", source, "-B", source / "out", f"-DSPVKIT_INCLUDE_DIR={headers}"
            )
            harness.run("cmake", "--build", source / "out")
            cls.plugins[name] = ["--plugin", source / "out" / f"{name}.so"]

    def opt(self, name, module, *flags, status=0):
        command = ["opt", *self.plugins[name], *flags, "-", "-o", "-"]
        result = self.spvkit(*command, stdin=module, status=status)
        if status == 0:
            harness.validate(result.stdout, env="vulkan1.3")
        return result

    def assert_verdict(self, a, b, status):
        files = [self.write("a.spv", a), self.write("b.spv", b)]
        harness.verify(*files, status=status)

    def test_perf_lint_warns_with_source_lines(self):
        module = harness.compile_glsl(SLOW, "-g", stage="frag")
        for flags, called in [(["--perf-lint"], "function that is called"), (["-O"], "in a loop")]:
            warnings = self.opt("perf-lint", module, *flags).stderr
            found = re.findall(r"warning: (.*) \[perf-lint\].* at shader.frag:(\d+)", warnings)
            by_line = {int(line): text for text, line in found}
            expected = {5: called, 10: "sample in a loop", 11: "local array", 14: "double"}
            self.assertEqual(len(found), len(expected), warnings)
            for line, text in expected.items():
                self.assertIn(text, by_line[line])
        self.assertEqual(self.opt("perf-lint", module, "--perf-lint").stdout, module)
        failed = self.opt("perf-lint", module, "--perf-lint", "--werror", status=1)
        self.assertEqual(failed.stdout, b"")

    def test_safe_pow_takes_the_magnitude(self):
        def power(base):
            return harness.compile_glsl(POWER, f"-DBASE={base}", "-DZERO=0.0")

        fixed = self.opt("safe-pow", power("(-1.0-x*x)"), "--safe-pow").stdout
        self.assert_verdict(power("(1.0+x*x)"), fixed, 0)
        self.assertEqual(self.opt("safe-pow", fixed, "--safe-pow").stdout, fixed)

    def test_bounds_check_skips_just_the_stray_stores(self):
        inside, outside = (harness.compile_glsl(STORES, f"-DCOUNT={n}u") for n in (2, 4))
        self.assert_verdict(inside, outside, 1)
        for flags in (
            ["--bounds-check=atomics"],
            ["-O", "--insert=bounds-check=atomics@after-ssa"],
        ):
            guarded = self.opt("bounds-check", outside, *flags).stdout
            self.assertIn("OpPhi", harness.disassemble(guarded))
            self.assert_verdict(inside, guarded, 0)

    def test_zero_locals_defines_what_was_not(self):
        def adding(value):
            return harness.compile_glsl(POWER, "-DBASE=(1.0+x*x)", f"-DZERO={value}")

        fixed = self.opt("zero-locals", adding("unset"), "-O").stdout
        self.assertNotIn("OpUndef", harness.disassemble(fixed))
        self.assert_verdict(adding("0.0"), fixed, 0)

    def test_all_run_at_each_kind_of_position(self):
        shaders = [self.write("mixed.spv", harness.compile_glsl(MIXED))]
        shaders += harness.shaders("post.frag.gVS", "shaders-debug")
        loaded = [word for name in NAMES for word in self.plugins[name]]
        places = ["start", "after-inlining", "after-ssa", "before-cleanup", "end"]
        places += ["before:inline", "after:inline"]
        positions = [[f"--insert={name}@{place}" for name in NAMES] for place in places]
        positions += [[f"--{name}" for name in NAMES]]
        positions += [[f"--replace-pass=dead-code={name}"] for name in NAMES]
        for index, flags in enumerate(positions):
            with self.subTest(flags):
                self.spvkit("opt", *loaded, "-O", *flags, *shaders, "--out-dir", index)
                for name in self.files(str(index)):
                    harness.validate(self.folder / str(index) / name, env="vulkan1.3")
        results = [self.folder / str(index) / shaders[0].name for index in range(len(positions))]
        harness.verify(shaders[0], *results)

    def test_they_run_inside_the_legalization_of_hlsl(self):
        loaded = [word for name in NAMES for word in self.plugins[name]]
        shaders = sorted((ROOT / "tests/hlsl/memory").glob("*.raw.spv"))[::4]
        for place in ("start", "after-inlining", "after-ssa", "before-cleanup"):
            flags = ["--legalize-hlsl", "--scalar-block-layout"]
            flags += [f"--insert={name}@{place}" for name in NAMES]
            self.spvkit("opt", *loaded, *flags, *shaders, "--out-dir", place)
            for shader in shaders:
                harness.validate(self.folder / place / shader.name, "--scalar-block-layout")

    def test_a_batch_gives_the_same_on_any_number_of_threads(self):
        flags = [word for name in NAMES for word in (*self.plugins[name], f"--{name}")]
        shaders = harness.shaders()
        one, many = (
            self.spvkit("opt", *flags, "-O", *shaders, "-j", n, "--out-dir", n) for n in (1, 4)
        )
        self.assertEqual(one.stderr, many.stderr)
        for name in self.files("1"):
            result = (self.folder / "4" / name).read_bytes()
            self.assertTrue((self.folder / "1" / name).read_bytes() == result, name)
            harness.validate(result, env="vulkan1.3")
