"""Pairs of shaders written as one source, in which `<<a|b>>` marks where A and B part."""

import functools
import re
from pathlib import Path

import harness

HEADER = "#version 460\n"
CHOICE = re.compile(r"<<(.*?)\|(.*?)>>", re.DOTALL)


@functools.cache
def _compile(source, stage):
    return harness.compile_glsl(HEADER + source, stage=stage)


def write_pair(folder, name, **stages):
    """Compiles both sides, and returns them as verify's two arguments."""
    sides = []
    for side, letter in enumerate("ab", 1):
        paths = [Path(folder, f"{name}.{letter}.{stage}.spv") for stage in stages]
        for path, (stage, source) in zip(paths, stages.items()):
            path.write_bytes(_compile(CHOICE.sub(rf"\{side}", source), stage))
        sides.append(",".join(map(str, paths)))
    return sides


def compute(body, declarations="", element="uint"):
    """A compute shader that can read and write `data[i]`."""
    return f"""{declarations}
        layout(local_size_x = 8) in;
        layout(binding = 0) buffer Data {{ {element} data[]; }};
        void main() {{ uint i = gl_GlobalInvocationID.x; {body} }}"""


def fragment(body, declarations=""):
    """A fragment shader that can read `uv` and write `color`."""
    return f"""{declarations}
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 color;
        void main() {{ {body} }}"""


@functools.cache
def environment(driver=None):
    """Skips the test where there is no device."""
    return {**harness.with_pinned_libraries(driver), "MESA_SHADER_CACHE_DISABLE": "true"}


def verify(*arguments, **options):
    options.setdefault("env", environment())
    options.setdefault("timeout", 4 * harness.TIMEOUT)
    return harness.verify(*arguments, **options)
