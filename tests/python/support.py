"""What the tests of the Python package share. They need it installed; see docs/python.md."""

import functools
import os
import unittest.mock

import harness
import spvkit

DEMO = harness.ROOT / "examples/demo"
FADE = (DEMO / "fade.frag.spv").read_bytes()
VERTEX = (DEMO / "pbr.vert.spv").read_bytes()
FRAGMENT = (DEMO / "pbr.frag.spv").read_bytes()
DXIL = harness.ROOT / "tests/hlsl/stages/lit_ps.dxil"

COMPUTE = """
#version 450
layout(local_size_x = 4) in;
layout(constant_id = 1) const int offset = -3;
layout(constant_id = 2) const float scale = 1.0;
layout(constant_id = 3) const bool negate = false;
layout(set = 0, binding = 2) buffer Data { vec3 tint; float values[]; } data;
layout(push_constant) uniform Push { uint count; } push;

float square(float x) { return pow(x, 2.0); }

void main()
{
    uint i = gl_GlobalInvocationID.x;
    float sum = float(offset);
    for (int k = 0; k < 3; k++)
        for (uint j = 0; j < push.count % 4; j++)
            sum += square(float(j + 1));
    if (i < 2)
        sum *= scale;
    data.values[i] = negate ? -sum : sum;
}
"""


@functools.cache
def glsl(source, *flags, stage="comp"):
    return harness.compile_glsl(source.lstrip(), *flags, stage=stage)


def compute():
    return glsl(COMPUTE, "-g")


def run(function, module=None, *before, **options):
    """Runs a function as a pass, and checks that it ran and that spirv-val takes the result."""
    calls = []

    def under_test(module):
        calls.append(module)
        function(module)

    result = spvkit.optimize(module or compute(), *before, under_test, **options)
    assert len(calls) == 1
    harness.validate(result)
    return result


def function_named(module, name):
    return next(each for each in module.functions if each.name.startswith(name))


def variable_named(module, name):
    return next(each for each in module.variables if each.name == name)


class TestCase(harness.TestCase):
    def program(self, command, *arguments):
        """What the program writes."""
        return self.spvkit(command, *arguments, "-o", "-").stdout

    def use_lavapipe(self):
        patch = unittest.mock.patch.dict(os.environ, harness.with_pinned_libraries())
        patch.start()
        self.addCleanup(patch.stop)

    def plugin(self, source):
        """The path of a plugin that is compiled from C: a string or a Path."""
        path, include = self.folder / "plugin.so", harness.ROOT / "include"
        harness.run("cc", "-shared", "-fPIC", "-I", include, self.write("p.c", source), "-o", path)
        return path
