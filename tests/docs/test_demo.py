"""The demo's modules are committed, so that it needs no compiler. They must match their sources."""

import harness
from harness import ROOT


class Demo(harness.TestCase):
    def test_modules_are_current(self):
        harness.require_pinned_tools()
        for source in [ROOT / "examples/demo/fade.frag", *ROOT.glob("tests/shaders/pbr.*")]:
            module = ROOT / f"examples/demo/{source.name}.spv"
            self.assertTrue(
                harness.compile_glsl(source, env="vulkan1.0") == module.read_bytes(),
                f"run: glslang -V {source} -o {module}",
            )
