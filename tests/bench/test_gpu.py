"""bench/gpu: that it groups modules, sees a difference in GPU code, and says what it leaves out."""

import re
import sys
import unittest

from harness import BUILD, ROOT, TestCase, compile_glsl, driver_variables, require_pinned_tools, run

VERTEX = """#version 450
layout(location = 0) in vec4 place;
layout(location = 0) out vec4 shade;
void main() { gl_Position = shade = place; }"""
FRAGMENT = """#version 450
layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 color;
void main() { color = %s; }"""
PATCH = "#version 450\nlayout(vertices = 3) out;\nvoid main() {}"


class GpuBenchmark(TestCase):
    def setUp(self):
        super().setUp()
        require_pinned_tools()
        driver_variables("radv-null")
        if not (BUILD / "bench_gpu_compile").exists():
            raise unittest.SkipTest("needs Vulkan's headers and loader")

    def corpus(self, name, color):
        self.write(f"{name}/sub/pair.vert.spv", compile_glsl(VERTEX, stage="vert"))
        self.write(f"{name}/sub/pair.frag.spv", compile_glsl(FRAGMENT % color, stage="frag"))
        self.write(f"{name}/lone.frag.spv", compile_glsl(FRAGMENT % "shade", stage="frag"))
        self.write(f"{name}/half.tesc.spv", compile_glsl(PATCH, stage="tesc"))

    def bench(self, script, *arguments):
        command = [sys.executable, ROOT / "bench/gpu" / script, BUILD, *arguments]
        return run(*command, "--cache", "cache", cwd=self.folder).text

    def test_costlier_code_is_reported_against_a_folder_and_a_saved_run(self):
        self.corpus("cheap", "shade")
        self.corpus("costly", "sin(shade) * exp(shade.yzwx) / sqrt(shade)")
        first = self.bench("optimizer.py", "cheap", "--save", "saved.json", "--time", "1")
        self.assertIn("spvkit -O against spirv-opt -O: 2 compared", first)
        self.assertIn("1  one tessellation stage lacks the other (such as half)", first)
        self.assertRegex(first, r"compile ms +[1-9]")
        self.assertRegex(first, r"spvkit -Os against the input: 4 compared\n.*\n  bytes")

        text = self.bench("folders.py", "cheap", "costly", "--against", "saved.json", "--dump", "d")
        self.assertEqual(text.count("in instructions, cycles or VGPRs: 1 (50.0%)"), 2, text)
        self.assertEqual(re.findall(r"worst cycles: .* (\S+)", text), ["sub/pair"] * 2)
        self.assertIn("v_sin_f32", (self.folder / "d/costly/sub/pair.txt").read_text())
        self.assertNotIn("v_sin_f32", (self.folder / "d/cheap/sub/pair.txt").read_text())
