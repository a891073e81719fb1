"""Pairs of shaders written as one source, in which `<<a|b>>` marks where A and B part."""

import functools
import re
from pathlib import Path

import harness

HEADER = "#version 460\n"
CHOICE = re.compile(r"<<(.*?)\|(.*?)>>", re.DOTALL)


@functools.cache
def _compile(source, stage):
    if source.startswith("OpCapability"):
        return harness.assemble(source, env="vulkan1.3")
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


def float_mode(capability, mode, width):
    """Declarations that give a shader an execution mode of SPV_KHR_float_controls."""
    return f"""#extension GL_EXT_spirv_intrinsics : require
        spirv_execution_mode(extensions = ["SPV_KHR_float_controls"],
                             capabilities = [{capability}], {mode}, {width});"""


def cooperative(side, factor):
    """A compute shader that multiplies square cooperative matrices."""
    return compute(
        f"""Matrix(gl_MatrixUseA) a = Matrix(gl_MatrixUseA)(data[0]);
        Matrix(gl_MatrixUseB) b = Matrix(gl_MatrixUseB)({factor});
        Matrix(gl_MatrixUseAccumulator) c = Matrix(gl_MatrixUseAccumulator)(0);
        coopMatStore(coopMatMulAdd(a, b, c), data, (gl_WorkGroupID.x + 1) * 64, 8,
                     gl_CooperativeMatrixLayoutRowMajor);""",
        f"""#extension GL_KHR_cooperative_matrix : require
        #extension GL_KHR_memory_scope_semantics : require
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        #define Matrix(use) coopmat<float16_t, gl_ScopeSubgroup, {side}, {side}, use>""",
        "float16_t",
    )


@functools.cache
def environment(driver=None):
    """Skips the test where there is no device."""
    return {**harness.with_pinned_libraries(driver), "MESA_SHADER_CACHE_DISABLE": "true"}


def verify(*arguments, **options):
    options.setdefault("env", environment())
    options.setdefault("timeout", 4 * harness.TIMEOUT)
    return harness.verify(*arguments, **options)
