"""The pinned glslang and glslc, unchanged, in a folder that has our libraries for Khronos'."""

import os
import re
import shutil
import unittest

import harness
from harness import BUILD, ROOT, TOOLS

SOURCES = ROOT / "tests/shaders"
PLUGINS = BUILD / "examples/plugins"
COMPILERS = ["glslc", "glslang"]
WAYS = [(compiler, recipe) for compiler in COMPILERS for recipe in ("-O", "-Os")]
VERIFIED = ["histogram.comp", "prefix_sum.comp", "mobile.frag", "post.frag", "skinning.vert"]

SHADER = """#version 450
    layout(binding = 0) buffer B { double wide; float x, y; };
    void main() { wide *= wide; x = pow(x, y); }"""

DIVERGENT = """#version 450
    layout(location = 0) in float x;
    layout(location = 0) out float y;
    void main() {
        y = dFdx(x);
        if (x > 0.0) y /= dFdy(x);
    }"""


def environment_of(source):
    named = re.search(r"^// target: (\S+)", source.read_text(), re.MULTILINE)
    return named[1] if named else "vulkan1.0"


class Compilers(harness.TestCase):
    def setUp(self):
        super().setUp()
        pinned = TOOLS / "shaderc"
        if not (pinned / "bin/glslc").exists():
            raise unittest.SkipTest("needs the pinned shaderc")
        (self.folder / "bin").mkdir()
        (self.folder / "lib").mkdir()
        for name in COMPILERS:
            shutil.copy(pinned / "bin" / name, self.folder / "bin")
        theirs = [path for path in pinned.glob("lib/*.so*") if "SPIRV-Tools" not in path.name]
        for library in [*theirs, *BUILD.glob("spirv-tools/*.so")]:
            (self.folder / "lib" / library.name).symlink_to(library)

    def compile(self, compiler, source, output, *flags, words="", **options):
        target = environment_of(source)
        if compiler == "glslc":
            flags = (f"--target-env={target}", *flags)
        else:
            flags = ("--quiet", "--spirv-val", "--target-env", target, *flags)
        environment = {**os.environ, "SPVKIT_OPTIONS": words}
        command = [self.folder / "bin" / compiler, *flags, source.name, "-o", output]
        return harness.run(*command, cwd=source.parent, env=environment, **options)

    def test_results_are_valid_and_equal(self):
        pairs = []
        for number, plain in enumerate(harness.shaders()):
            source = SOURCES / plain.stem
            # The rest take turns, to keep this quick.
            for compiler, recipe in WAYS if source.name in VERIFIED else [WAYS[number % 4]]:
                output = self.folder / f"{source.name}.{compiler}{recipe}.spv"
                result = self.compile(compiler, source, output, recipe)
                self.assertEqual(result.stderr, "")
                harness.validate(output, "--scalar-block-layout", env=environment_of(source))
                flags = ["--strip-debug", recipe] if compiler == "glslc" else [recipe]
                direct = harness.spvkit("opt", *flags, plain, "-o", "-").stdout
                self.assertEqual(output.stat().st_size, len(direct), output.name)
                pairs.append((plain, output))
        for plain, output in pairs:
            if plain.stem in VERIFIED:
                harness.verify(plain, output)

    def test_a_plugin_runs_inside(self):
        source, output = self.write("shader.comp", SHADER), self.folder / "out.spv"
        words = f"--plugin '{PLUGINS}/safe-pow.so' --insert safe-pow@after-ssa"
        words += f" --plugin '{PLUGINS}/perf-lint.so'"
        for compiler in COMPILERS:
            with self.subTest(compiler):
                result = self.compile(compiler, source, output, "-Os", "-g", words=words)
                self.assertRegex(result.stderr, "shader.comp:3:.*double precision")
                self.assertEqual(result.stderr.count("double precision"), 1)
                self.assertIn("FAbs", harness.disassemble(output))

    def test_a_plugin_has_analyses_and_injects_code_inside(self):
        source, output = self.write("shader.frag", DIVERGENT), self.folder / "out.spv"
        words = f"--plugin '{PLUGINS}/divergent-derivatives.so' --plugin '{PLUGINS}/nan-trap.so'"
        for place in ("", " --insert nan-trap@end"):
            said = self.compile("glslc", source, output, "-O", "-g", words=words + place).stderr
            self.assertEqual(re.findall(r"shader.frag:(\d+):.*a derivative", said), ["6"])
            harness.validate(output, env="vulkan1.0")
            self.assertIn("OpAtomicIAdd", harness.disassemble(output))
            self.assertNotIn("OpFunctionCall", harness.disassemble(output))

    def test_glslc_can_keep_the_names_for_reflection(self):
        source, output = self.write("shader.comp", SHADER), self.folder / "out.spv"
        words = "--replace-pass strip-debug=strip-debug=keep-reflection --move-bindings=B=1:2"
        self.compile("glslc", source, output, "-O", words=words)
        listing = harness.disassemble(output)
        self.assertRegex(listing, '(?s)"wide".*Binding 2')
        self.assertNotIn("OpSource", listing)

    def test_a_mistake_fails_the_compile(self):
        source, output = self.write("shader.comp", SHADER), self.folder / "out.spv"
        for compiler in COMPILERS:
            result = self.compile(compiler, source, output, "-Os", words="--unrol", status=1)
            self.assertIn("SPVKIT_OPTIONS: unknown option '--unrol'", result.stderr)
            self.assertFalse(output.exists())

    def test_glslc_disassembles_and_assembles(self):
        source, text = self.write("shader.comp", SHADER), self.folder / "shader.spvasm"
        self.compile("glslc", source, self.folder / "direct.spv", "-O")
        self.compile("glslc", source, text, "-O", "-S")
        self.compile("glslc", text, self.folder / "again.spv", "-c")
        listings = [harness.disassemble(self.folder / n) for n in ("direct.spv", "again.spv")]
        self.assertEqual(*(re.findall(r"\bOp\w+", listing) for listing in listings))
